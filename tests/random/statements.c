// Chooses among the statements that are safe in the current scope.
#include "generator.h"

enum { MAX_DEPTH = 4 };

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

typedef struct Statement {
    void (*generate)(Generator *g);
    unsigned weight, features;
    Company company;
    bool nests;
} Statement;

static const Statement kinds[] = {
    {assign, 10, 0, ALONE, false},
    {assign_uniform, 1, 0, WHOLE_BLOCK, false},
    {observe_expression, 4, 0, ALONE, false},
    {branch, 7, 0, ALONE, true},
    {loop, 8, LOOPS, ALONE, true},
    {tangle, 3, GOTOS, ALONE, true},
    {jump_table, 1, GOTOS, ALONE, true},
    {jump_out, 6, 0, ALONE, false},
    {exit_early, 3, EXITS, ALONE, false},
    {call, 5, CALLS, ALONE, false},
    {barrier, 8, BARRIERS, WHOLE_BLOCK, false},
    {pass_messages, 5, BARRIERS, WHOLE_BLOCK, false},
    {collective, 12, COLLECTIVES, MEMBERS, false},
    {split_warp, 3, COLLECTIVES, MEMBERS, true},
    {meet_across_branches, 3, COLLECTIVES, MEMBERS, true},
    {load_input, 3, 0, ALONE, false},
    {load_input, 3, MEMORY, ALONE, false},
    {load_across_wrap, 1, MEMORY, ALONE, false},
    {access_own_cell, 12, MEMORY, ALONE, false},
    {access_either_cell, 1, MEMORY, ALONE, false},
    {update_own_cell, 3, ATOMICS, ALONE, false},
    {update_tally, 4, ATOMICS, ALONE, false},
};

void statement(Generator *g)
{
    unsigned total = 0;
    for (unsigned i = 0; i < COUNT_OF(kinds); i++)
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
