// Takes a kernel from the IR that PTX is lowered to, to the IR that code is generated from.
#pragma once

#include "simt/passes.h"

// Everything that can be switched off, by its name in HEDDLE_DISABLE. With all of it off, what is
// left is the reference that the tests compare with.
// clang-format off
#define OPTIMIZATIONS(X)                                                                     \
    X(SPECIALIZE, "specialize") /* compile for the block's shape */                          \
    X(SIMPLIFY, "simplify")     /* fold values and branches */                               \
    X(UNROLL, "unroll")         /* unroll loops whose stride doubles or halves */            \
    X(SPACES, "spaces")         /* tell which memory a generic address is in */              \
    X(LINEAR, "linear")         /* keep linear values as scalars */                          \
    X(ADDRESSES, "addresses")   /* take addresses apart */                                   \
    X(INTERLEAVE, "interleave") /* interleave local memory by lane */                        \
    X(CONVERGENCE, "convergence") /* drop masks and exchanges where the warp is one group */ \
    X(SPECULATE, "speculate")   /* test whether clamped or wrapped indices are linear */     \
    X(LANEWISE, "lanewise")     /* run irregular regions as scalar code */                   \
    X(FLATTEN, "flatten")       /* run both arms of short branches */                        \
    X(COMBINE, "combine")       /* join accesses to neighbouring elements */                 \
    X(ACCUMULATE, "accumulate") /* run the FMAs of one sum together */                       \
    X(COPIES, "copies")         /* run one of the threads that do the same */                \
    X(READERS, "readers")       /* let all warps read a result before one overwrites it */   \
    X(ROWS, "rows")             /* run along the rows of neighbouring blocks */              \
    X(STREAM, "stream")         /* run strided loops in step, and prefetch */                \
    X(PREFETCH, "prefetch")     /* ask for the next tile early */                            \
    X(NATIVE, "native")         /* the libraries' own: tasks in place of their kernels */    \
    X(DEFER, "defer")           /* put off atomic additions whose results are unused */      \
    X(LLVM, "llvm")             /* run LLVM's optimiser */
// clang-format on

typedef enum Optimization {
#define X(id, name) OPTIMIZE_##id,
    OPTIMIZATIONS(X)
#undef X
} Optimization;

typedef struct CompileOptions {
    BlockShape block;
    uint32_t disabled; // a bit for each Optimization
    uint32_t probes;   // of CpuProbeSet
} CompileOptions;

static inline bool is_enabled(const CompileOptions *options, Optimization optimization)
{
    return !(options->disabled >> optimization & 1);
}

// Reads names with commas between them, or "all". Returns a name that it does not know, or NULL.
const char *disable_optimizations(Arena *arena, CompileOptions *options, const char *names);

// Compiles for a tool, and switches off what would mislead it.
void request_probes(CompileOptions *options, uint32_t sets);

// Keeps each line where the source has it, and gives it a probe that becomes a debugger's stop.
void request_debugging(CompileOptions *options);

void run_pipeline(IrFunction *kernel, const CompileOptions *options);
