#include "simt/pipeline.h"

#include "simt/probe/probe.h"

#include <string.h>

enum {
    MAX_SIMPLIFY_ROUNDS = 8,
    UNROLL_BUDGET = 1200, // in instructions
};

const char *disable_optimizations(Arena *arena, CompileOptions *options, const char *names)
{
    static const char *const known[] = {
#define X(id, name) name,
        OPTIMIZATIONS(X)
#undef X
    };
    char *rest = arena_strndup(arena, names, strlen(names));
    for (const char *name; (name = strtok_r(rest, ", ", &rest));) {
        uint32_t named = 0;
        for (unsigned i = 0; i < COUNT_OF(known); i++)
            named |= (!strcmp(name, known[i]) || !strcmp(name, "all")) << i;
        if (!named)
            return name;
        options->disabled |= named;
    }
    if (!is_enabled(options, OPTIMIZE_SPECIALIZE))
        options->block = (BlockShape){0};
    return NULL;
}

void request_probes(CompileOptions *options, uint32_t sets)
{
    // The others add, move or merge accesses, or change which lanes form a warp.
    static const Optimization faithful[] = {
        OPTIMIZE_SPECIALIZE, OPTIMIZE_SIMPLIFY,   OPTIMIZE_SPACES,      OPTIMIZE_LINEAR,
        OPTIMIZE_ADDRESSES,  OPTIMIZE_INTERLEAVE, OPTIMIZE_CONVERGENCE, OPTIMIZE_LLVM};
    uint32_t unfaithful = UINT32_MAX;
    for (unsigned i = 0; i < COUNT_OF(faithful); i++)
        unfaithful &= ~(1U << faithful[i]);
    options->probes = sets;
    options->disabled |= sets ? unfaithful : 0;
}

void request_debugging(CompileOptions *options)
{
    request_probes(options, CPU_PROBE_LINES);
    options->disabled |= 1U << OPTIMIZE_LLVM;
}

// Narrowing hides the halves of 64-bit arguments, so it waits a round for them to be rejoined.
static void simplify(IrFunction *kernel, const CompileOptions *options, bool may_edit_graph)
{
    bool changed = is_enabled(options, OPTIMIZE_SIMPLIFY);
    for (int round = 0; changed && round < MAX_SIMPLIFY_ROUNDS; round++) {
        changed = simplify_values(kernel, round > 0) || round == 0;
        changed |= may_edit_graph && simplify_branches(kernel);
    }
    remove_dead_values(kernel);
    verify(kernel, false);
}

// Gives the IR without calls or variables, and with canonical loops.
static void build_ssa(IrFunction *kernel, uint32_t probes)
{
    remove_calls(kernel);
    if (probes & CPU_PROBE_LINES)
        probe_lines(kernel);
    if (!(probes & CPU_PROBE_SYNCS))
        forget_copy_groups(kernel);
    normalize_loops(kernel);
    order_blocks(kernel);
    promote_variables(kernel);
    (probes & CPU_PROBE_ACCESSES ? separate_local_objects : forget_objects)(kernel);
    verify(kernel, false);
    fuse_multiply_adds(kernel);
}

// Brings the analyses up to date after a pass, and tidies what it left.
static void analyze(IrFunction *kernel, const CompileOptions *options, bool may_edit_graph)
{
    if (may_edit_graph) {
        order_blocks(kernel);
        simplify(kernel, options, true);
        close_loops(kernel);
    }
    simplify(kernel, options, false);
    verify(kernel, true);
    infer_shapes(kernel, is_enabled(options, OPTIMIZE_LINEAR));
    if (is_enabled(options, OPTIMIZE_CONVERGENCE)) {
        uint32_t threads = block_threads(options->block);
        trace_groups(kernel, threads && threads % CPU_WARP_LANES == 0 && !kernel->joins_rows);
    }
}

void run_pipeline(IrFunction *kernel, const CompileOptions *options)
{
    build_ssa(kernel, options->probes);
    simplify(kernel, options, true);
    if (is_enabled(options, OPTIMIZE_SPACES))
        infer_spaces(kernel);
    if (options->probes & CPU_PROBE_ACCESSES) {
        simplify(kernel, options, false);
        probe_accesses(kernel, options->probes);
        forget_objects(kernel);
    }
    yield_in_spin_loops(kernel);
    if (options->probes & CPU_PROBE_SYNCS)
        probe_syncs(kernel);
    if (is_enabled(options, OPTIMIZE_COPIES))
        drop_thread_copies(kernel, options->block);
    if (is_enabled(options, OPTIMIZE_ROWS))
        join_rows(kernel, options->block);
    specialize(kernel, options->block);
    simplify(kernel, options, true);
    unsigned budget = UNROLL_BUDGET;
    while (is_enabled(options, OPTIMIZE_UNROLL) && is_enabled(options, OPTIMIZE_SIMPLIFY) &&
           unroll_doubling_loops(kernel, &budget))
        simplify(kernel, options, true);
    lay_out_local_memory(kernel, is_enabled(options, OPTIMIZE_INTERLEAVE));
    analyze(kernel, options, true);

    if (is_enabled(options, OPTIMIZE_CONVERGENCE) && remove_needless_exchanges(kernel))
        analyze(kernel, options, false);
    if (is_enabled(options, OPTIMIZE_READERS) && let_readers_finish(kernel, options->block))
        analyze(kernel, options, false);
    if (is_enabled(options, OPTIMIZE_SPECULATE) && is_enabled(options, OPTIMIZE_LINEAR) &&
        speculate_on_addresses(kernel))
        analyze(kernel, options, true);
    if (is_enabled(options, OPTIMIZE_LANEWISE) && run_irregular_regions_lanewise(kernel))
        analyze(kernel, options, true);
    while (is_enabled(options, OPTIMIZE_FLATTEN) && flatten_short_branches(kernel))
        analyze(kernel, options, true);
    if (is_enabled(options, OPTIMIZE_STREAM) && stream_strided_loops(kernel))
        analyze(kernel, options, false);
    if (is_enabled(options, OPTIMIZE_PREFETCH) && prefetch_tiles(kernel))
        analyze(kernel, options, false);
    if (is_enabled(options, OPTIMIZE_DEFER))
        defer_additions(kernel);
    form_addresses(kernel, is_enabled(options, OPTIMIZE_ADDRESSES));
    analyze(kernel, options, false);
    if (is_enabled(options, OPTIMIZE_COMBINE) && combine_accesses(kernel))
        analyze(kernel, options, false);
    if (is_enabled(options, OPTIMIZE_ROWS))
        choose_walk(kernel, options->block);
    if (is_enabled(options, OPTIMIZE_PREFETCH) && prefetch_columns(kernel, options->block))
        analyze(kernel, options, false);
    if (is_enabled(options, OPTIMIZE_ACCUMULATE))
        group_accumulations(kernel);
}
