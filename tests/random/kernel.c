// Chooses a kernel's launch and features, and puts its functions together.
#include "generator.h"

enum { MIN_BUDGET = 25, MAX_BUDGET = 110, CALLEE_BUDGET = 35, CALLEE_DEPTH = 2 };

#define CALLEE_PARAMETERS                                                                       \
    "(.param .b32 depth_in, .param .b32 u_in, .param .b32 i_in, .param .b32 v_in, .param .b64 " \
    "input, .param .b64 cell_in)"

static void choose_launch(Generator *g)
{
    static const uint32_t blocks[][3] = {
        {32, 1, 1},  {64, 1, 1}, {64, 1, 1}, {96, 1, 1},  {128, 1, 1}, {256, 1, 1}, {512, 1, 1},
        {16, 16, 1}, {16, 4, 1}, {8, 8, 1},  {32, 4, 1},  {64, 2, 1},  {4, 8, 2},   {2, 2, 16},
        {8, 4, 4},   {1, 64, 1}, {48, 2, 1}, {24, 4, 1},  {96, 2, 1},  {16, 3, 1},  {8, 3, 3},
        {4, 3, 8},   {1, 1, 1},  {33, 1, 1}, {100, 1, 1},
    };
    uint32_t *block = g->kernel.block, *grid = g->kernel.grid;
    memcpy(block, blocks[below(g, COUNT_OF(blocks))], sizeof *blocks);
    if (one_in(g, 6)) {
        block[0] = 1 + below(g, 40);
        block[1] = 1 + below(g, 4);
        block[2] = 1 + below(g, 3);
    }
    grid[0] = 1 + below(g, 4);
    grid[1] = 1 + below(g, 2);
    grid[2] = 1;
    g->threads = block[0] * block[1] * block[2];
    g->blocks = grid[0] * grid[1];
}

// Leaves out what the launch makes zero, as programs do, or now and then does not.
static void number_threads(Generator *g)
{
    const uint32_t *block = g->kernel.block;
    if (g->features & COLUMNS)
        emit(g, "mov.u32 <a=+r>, %%ctaid.x; mov.u32 <b=+r>, %%ntid.x; mov.u32 <c=+r>, %%tid.x; "
                "mad.lo.u32 <d=+r>, $a, $b, $c; rem.u32 x, $d, $b; div.u32 block, $d, $b; "
                "and.b32 lane, $d, 31;");
    else
        emit(g, "mov.u32 x, %%tid.x;");
    emit(g, "mov.u32 y, %%tid.y;%s mov.u32 t, x;",
         g->features & COLUMNS ? "" : " mov.u32 lane, %laneid;");
    if (block[2] > 1 || one_in(g, 8))
        emit(g, "mov.u32 <a=+r>, %%tid.z; mov.u32 <b=+r>, %%ntid.y; mad.lo.u32 <c=+r>, $a, $b, y; "
                "mov.u32 <d=+r>, %%ntid.x; mad.lo.u32 t, $c, $d, x;");
    else if (block[1] > 1)
        emit(g, "mad.lo.u32 t, y, <?%u>, x;", block[0]);
    if (!(g->features & COLUMNS))
        emit(g, "mov.u32 block, %%ctaid.x;");
    if (g->kernel.grid[1] > 1)
        emit(g, "mov.u32 <a=+r>, %%ctaid.y; mad.lo.u32 block, $a, %u, block;", g->kernel.grid[0]);
    emit(g, "mad.lo.u32 gid, block, <?$N>, t; ld.param.u64 in, [input];");
}

static void begin_function(Generator *g, Function *function)
{
    g->function = function;
    g->scope = (Scope){function->company, "-1", "i1", "u0", .repeats = 1};
    g->lines = &function->prologue;
    number_threads(g);
    if (function->is_kernel)
        emit(g,
             "ld.param.u64 out, [output]; mad.wide.u32 result, gid, 4, out; "
             "ld.global.u32 v0, [result]; add.u32 u0, block, <?<number>>; mov.u32 i0, <t|x|gid>;");
    else
        emit(g, "ld.param.u32 depth, [depth_in]; ld.param.u32 u0, [u_in]; "
                "ld.param.u32 i0, [i_in]; ld.param.u32 v0, [v_in]; ld.param.u64 cell, [cell_in];");
    emit(g, "mov.u32 i1, <0|u0|lane|y>; shr.u32 v1, v0, 9; mov.u32 sum, 1; "
            "cvt.u64.u32 w0, <t|gid|v0>; setp.lt.s32 p0, v0, 0; setp.eq.u32 always, 0, 0;");
    g->lines = &function->body;
    g->instructions = 0;
}

static void observe_variables(Generator *g)
{
    static const char *const values[] = {
        "i0",
        "i1",
        "v0",
        "v1",
        "selp.u32 <+r>, u0, 5, p0;",
        "mov.b64 {<a=+r>, <b=+r>}, w0; mad.lo.u32 <+r>, $b, 77, $a;",
    };
    for (unsigned i = 0; i < COUNT_OF(values); i++)
        observe(g, emit(g, "%s", values[i]));
}

static void end_function(Generator *g, const char *heading)
{
    const Function *function = g->function;
    unsigned count = function->registers;
    WORDS_ADD(g->arena, &g->module, heading, "{",
              "    .reg .b32 t, gid, x, y, lane, block, depth, u0, i0, i1, v0, v1, sum;",
              "    .reg .b64 in, out, result, cell, w0;", "    .reg .pred p0, always;",
              FORMAT(g, "    .reg .pred %%p<%u>;\n    .reg .b16 %%h<%u>;", count, count),
              FORMAT(g, "    .reg .b32 %%r<%u>;\n    .reg .b64 %%q<%u>;", count, count));
    words_extend(g->arena, &g->module, function->prologue);
    words_extend(g->arena, &g->module, function->body);
    words_extend(g->arena, &g->module, function->epilogue);
    WORDS_ADD(g->arena, &g->module, "}", "");
}

static void call_with(Generator *g, const Function *callee, const char *depth, const char *cell)
{
    const char *linear = emit(g, "<linear>"), *value = emit(g, "<value>");
    WORDS_ADD(g->arena, g->lines, "    {", "    .param .b32 a0, a1, a2, a3, answer;",
              "    .param .b64 a4, a5;");
    const char *result =
        emit(g,
             "st.param.b32 [a0], %s; st.param.b32 [a1], u0; st.param.b32 [a2], %s; "
             "st.param.b32 [a3], %s; st.param.b64 [a4], in; st.param.b64 [a5], %s; "
             "call (answer), %s, (a0, a1, a2, a3, a4, a5); ld.param.b32 <+r>, [answer];",
             depth, linear, value, cell, callee->name);
    WORDS_ADD(g->arena, g->lines, "    }");
    observe(g, result);
}

static void recurse(Generator *g)
{
    const char *skip = new_name(g, "deepest");
    const char *depth =
        emit(g, "setp.eq.u32 <a=+p>, depth, 0; @$a bra %s; sub.u32 <+r>, depth, 1;", skip);
    call_with(g, g->function, depth, "cell");
    place_label(g, skip);
}

// Its first region is the one cell that its caller lends it.
static const Function *define_callee(Generator *g, unsigned cell_bytes)
{
    Generator caller = *g;
    Function *callee = ARENA_NEW(g->arena, Function);
    callee->name = "callee";
    callee->company = g->scope.company == WHOLE_BLOCK && one_in(g, 2) ? WHOLE_BLOCK : ALONE;
    begin_function(g, callee);
    callee->own[0] =
        (Region){GENERIC, "cell", emit(g, "mov.u32 <+r>, 0;"), cell_bytes, cell_bytes, 1, 1};
    g->callee = callee;
    g->budget = CALLEE_BUDGET;
    g->scope.depth = CALLEE_DEPTH;
    g->scope.repeats = 2 * MAX_SHORT_TRIPS;
    g->scope.targets = &(Target){"return", callee->company, g->scope.members, NULL};
    statements(g, g->scope);
    if (one_in(g, 2))
        recurse(g);
    statements(g, g->scope);

    place_label(g, "return");
    g->lines = &callee->epilogue;
    observe_variables(g);
    emit(g, "st.param.b32 [sum_out], sum; ret;");
    end_function(g, ".func (.param .b32 sum_out) callee" CALLEE_PARAMETERS);
    g->function = caller.function;
    g->lines = caller.lines;
    g->scope = caller.scope;
    g->budget = caller.budget;
    g->instructions = caller.instructions + CALLEE_BUDGET / 2;
    return callee;
}

void call(Generator *g)
{
    if (!g->function->is_kernel || g->scope.repeats > 2 * MAX_SHORT_TRIPS)
        return;
    const Region *lent = own_region(g, 0);
    const Function *callee = g->callee ? g->callee : define_callee(g, lent->cell_bytes);
    if (callee->company > g->scope.company)
        return;
    const char *depth = emit(g, "and.b32 <+r>, %s, 3;",
                             callee->company == ALONE ? "<<value>|<uniform>>" : "<uniform>");
    call_with(g, callee, depth, point_at_own_cell(g, lent));
}

void store_sum(Generator *g)
{
    emit(g, "st.global.u32 [result], sum;");
}

Kernel generate_kernel(Arena *arena, uint32_t seed)
{
    Generator generator = {.arena = arena, .seed = seed, .random = seed}, *g = &generator;
    choose_launch(g);
    g->features = (one_in(g, 4) ? 0 : LOOPS);
    g->features |= (one_in(g, 3) ? 0 : MEMORY);
    g->features |= (one_in(g, 2) ? 0 : COLLECTIVES);
    static const Feature rarer[] = {GOTOS, EXITS, BARRIERS, ATOMICS};
    for (unsigned i = 0; i < COUNT_OF(rarer); i++)
        g->features |= one_in(g, 3) ? rarer[i] : 0;
    g->features |= one_in(g, 6) ? CALLS : 0;
    if (seed >= SECOND_SERIES && one_in(g, 4))
        g->features = (g->features & ~(BARRIERS | COLLECTIVES)) | COLUMNS;
    g->budget = MIN_BUDGET + below(g, MAX_BUDGET - MIN_BUDGET);
    reserve_output(g, g->blocks * g->threads * sizeof(uint32_t));

    WORDS_ADD(arena, &g->module, ".version 7.0", ".target sm_80", ".address_size 64", "");
    Function kernel = {.name = "random", .is_kernel = true, .company = WHOLE_BLOCK};
    begin_function(g, &kernel);
    while (g->instructions < g->budget)
        statement(g);
    g->lines = &kernel.epilogue;
    observe_variables(g);
    store_sum(g);
    emit(g, "ret;");
    end_function(g, FORMAT(g,
                           ".visible .entry random(.param .b64 input, .param .b64 output, "
                           ".param .align 4 .b8 numbers[%zu])",
                           sizeof g->kernel.numbers));
    g->kernel.ptx = words_join(arena, g->module, "\n");
    return g->kernel;
}
