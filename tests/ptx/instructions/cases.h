// Test cases, made from the table of instructions. A case is one instruction with its modifiers,
// and the PTX that loads its operands and stores what it gives.
#pragma once

#include "base/vec.h"
#include "operands.h"
#include "ptx/mnemonic.h"

// Operands and results lie in planes: one value for each thread, at its own width.
enum { PLANE_BYTES = 8 * THREADS, BLOCK_THREADS = 256, CELL_BYTES = 16, MAX_PLANES = 8 };

typedef struct Source {
    PtxType type;
    Stream stream;
} Source;

typedef struct Case {
    const char *name; // the instruction as written
    PtxMnemonic mnemonic;
    const char *code;
    Source sources[MAX_PLANES];
    PtxType results[MAX_PLANES];
    unsigned source_count, result_count;
} Case;

typedef VEC(Case) Cases;

// A form with more than `limit` spellings is sampled, such that each of its words still occurs.
Cases make_cases(Arena *arena, unsigned limit);

// A module whose kernel `run(operands, results, cells)` runs the cases in turn. The results' planes
// follow one another, and `cells` is scratch memory of CELL_BYTES for each thread.
const char *make_module(Arena *arena, const Case *cases, unsigned count);

static inline unsigned plane_bits(PtxType type)
{
    return ptx_bits(type) <= 8 ? 32 : ptx_bits(type);
}

static inline size_t source_offset(Source source)
{
    return ((size_t)source.type * STREAM_COUNT + source.stream) * PLANE_BYTES;
}
