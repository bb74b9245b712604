// Chooses among the statements that are safe in the current scope.
#include "generator.h"

enum { MAX_DEPTH = 4, TILE_SUMS = 6, TILE_STEPS = 4 };

void observe(Generator *g, const char *value)
{
    emit(g, "mad.lo.u32 sum, sum, 1664525, %s;", value);
}

static void assign(Generator *g)
{
    const char *guard = one_in(g, 6) ? emit(g, "@<|!><condition> ") : "";
    static const char *const forms[] = {
        "mov.u32 <a=i0|i1>, <linear>; $a",
        "mov.u32 <a=i0|i1>, <<linear>|<uniform>>; $a",
        "add.u32 <a=i0|i1>, $a, <<?<number>>|<uniform>|<linear>>; $a",
        "mov.u32 <a=v0|v1>, <value>; $a",
        "<mov.u64 w0|add.u64 w0, w0>, <wide>; v0",
        "mov.pred p0, <condition>; v1",
    };
    const char *variable = emit(g, "%s%s", guard, forms[below(g, COUNT_OF(forms))]);
    if (!one_in(g, 3))
        observe(g, variable);
}

static void assign_uniform(Generator *g)
{
    emit(g, "<mov.u32 u0|add.u32 u0, u0>, <uniform>;");
}

static void observe_expression(Generator *g)
{
    observe(g, emit(g, "<<linear>|<linear>|<value>|selp.u32 <a=+r>, 3, 5, <condition>; $a>"));
}

// Many sums that grow side by side, as in a tile of a matrix product.
static void accumulate(Generator *g)
{
    const char *sums[TILE_SUMS], *factors[TILE_STEPS];
    for (unsigned step = 0; step < TILE_STEPS; step++)
        factors[step] = emit(g, "cvt.rn.f32.s32 <+r>, <v0|v1|i0|sum|u0>;");
    for (unsigned step = 0; step < TILE_STEPS; step++) {
        for (unsigned i = 0; i < TILE_SUMS; i++)
            sums[i] = emit(g, "fma.rn.f32 <+r>, %s, 0f3f%u00000, %s;", factors[step], i,
                           step ? sums[i] : factors[i % TILE_STEPS]);
        if (one_in(g, 4))
            statements(g, inner_scope(g, WHOLE_BLOCK));
    }
    for (unsigned i = 0; i < TILE_SUMS; i++)
        observe(g, sums[i]);
}

typedef struct Statement {
    void (*generate)(Generator *g);
    unsigned weight, features;
    Company company;
    bool nests;
    uint32_t first_seed; // a new kind starts past the recorded seeds, which keeps their goldens
} Statement;

static const Statement kinds[] = {
    {assign, 10, 0, ALONE, false, 0},
    {assign_uniform, 1, 0, WHOLE_BLOCK, false, 0},
    {observe_expression, 4, 0, ALONE, false, 0},
    {branch, 7, 0, ALONE, true, 0},
    {loop, 8, LOOPS, ALONE, true, 0},
    {tangle, 3, GOTOS, ALONE, true, 0},
    {jump_table, 1, GOTOS, ALONE, true, 0},
    {jump_out, 6, 0, ALONE, false, 0},
    {exit_early, 3, EXITS, ALONE, false, 0},
    {call, 5, CALLS, ALONE, false, 0},
    {barrier, 8, BARRIERS, WHOLE_BLOCK, false, 0},
    {pass_messages, 5, BARRIERS, WHOLE_BLOCK, false, 0},
    {collective, 12, COLLECTIVES, MEMBERS, false, 0},
    {split_warp, 3, COLLECTIVES, MEMBERS, true, 0},
    {meet_across_branches, 3, COLLECTIVES, MEMBERS, true, 0},
    {load_input, 3, 0, ALONE, false, 0},
    {load_input, 3, MEMORY, ALONE, false, 0},
    {load_across_wrap, 1, MEMORY, ALONE, false, 0},
    {access_own_cell, 12, MEMORY, ALONE, false, 0},
    {access_either_cell, 1, MEMORY, ALONE, false, 0},
    {update_own_cell, 3, ATOMICS, ALONE, false, 0},
    {update_tally, 4, ATOMICS, ALONE, false, 0},
    {access_fields, 12, 0, ALONE, false, SECOND_SERIES},
    {load_near_edge, 12, 0, ALONE, false, SECOND_SERIES},
    {load_by_data, 12, 0, ALONE, false, SECOND_SERIES},
    {load_in_strides, 4, 0, ALONE, true, SECOND_SERIES},
    {accumulate, 1, 0, ALONE, true, SECOND_SERIES},
};

void statement(Generator *g)
{
    unsigned total = 0;
    for (unsigned i = 0; i < COUNT_OF(kinds) && kinds[i].first_seed <= g->seed; i++)
        total += kinds[i].weight;
    const Statement *kind;
    do {
        kind = kinds;
        for (unsigned ticket = below(g, total); ticket >= kind->weight; kind++)
            ticket -= kind->weight;
    } while (kind->features & ~g->features || kind->company > g->scope.company ||
             (kind->nests && g->scope.depth >= MAX_DEPTH));
    kind->generate(g);
}

void statements(Generator *g, Scope scope)
{
    Scope outer = g->scope;
    g->scope = scope;
    for (unsigned count = 1 + below(g, 3); count && g->instructions < g->budget; count--)
        statement(g);
    // Even without a budget, the way that a thread took should show.
    if (g->instructions >= g->budget)
        emit(g, "<mad.lo.u32 sum, sum, 33|add.u32 i0, i0>, <<1..99>|$I>;");
    g->scope = outer;
}
