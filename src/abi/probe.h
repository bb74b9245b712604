// How a kernel that is compiled for a tool tells it what each warp does. With
//
//     heddle-codegen --probes SETS ...
//
// the code calls a probe at each site of the chosen sets, and makes the accesses that the PTX
// makes, in that order and for those warps.
#pragma once

#include "abi/kernel.h"

#include <string.h>

typedef enum CpuProbeSet {
    CPU_PROBE_ACCESSES = 1 << 0,
    CPU_PROBE_SYNCS = 1 << 1,
    CPU_PROBE_LINES = 1 << 2,
} CpuProbeSet;

// What happens at a site, and the probe's operands.
typedef enum CpuEvent {
    // Accesses, before they are made. The first operand is the address.
    CPU_EVENT_LOAD,   // if `is_guarded`, then the mask of the lanes that use the value
    CPU_EVENT_STORE,  // then each element
    CPU_EVENT_ATOMIC, //
    // Syncs
    CPU_EVENT_OBSERVED,  // after an ordered read whose value is used, if the kernel has fences
    CPU_EVENT_FENCE,     //
    CPU_EVENT_ARRIVE,    // at a barrier: its number, and the threads that it expects or 0
    CPU_EVENT_DEPART,    // from it, if the lanes waited: its number
    CPU_EVENT_WARP_SYNC, // after any *_sync: the lanes that it named, and those that came
    CPU_EVENT_SHUFFLE,   // whose result goes to global memory: its source, and the lanes that came
    CPU_EVENT_COMMIT,    // the asynchronous stores so far become a group
    CPU_EVENT_AWAIT,     // for such groups: how many of the latest may stay incomplete
    CPU_EVENT_SPIN,      // in a loop that may be waiting for another thread: 1 if it gives way now
    // Lines
    CPU_EVENT_LINE, // once for each source line of a basic block
    CPU_EVENT_COUNT,
} CpuEvent;

typedef enum CpuSpace {
    CPU_SPACE_GENERIC, // a real address, here and in the next two
    CPU_SPACE_GLOBAL,
    CPU_SPACE_CONSTANT, // also global memory that is read through the read-only cache
    CPU_SPACE_SHARED,   // an offset, here and below; a local one is the thread's own
    CPU_SPACE_LOCAL,
    CPU_SPACE_PARAM,
} CpuSpace;

typedef enum CpuOriginKind {
    CPU_ORIGIN_PARAMETER, // 64 bits at `offset` in the parameters, which need not be a pointer
    CPU_ORIGIN_SYMBOL,    // the module's variable number `offset`
    CPU_ORIGIN_SHARED,
    CPU_ORIGIN_DYNAMIC_SHARED,
    CPU_ORIGIN_LOCAL,
} CpuOriginKind;

// Something that addresses are computed from.
typedef struct CpuOrigin {
    uint32_t kind; // a CpuOriginKind
    uint32_t offset, size;
    uint32_t name; // in the text
} CpuOrigin;

typedef struct CpuPlace {
    uint32_t file; // in the text; empty if `line` is one of the PTX
    uint32_t line, column;
} CpuPlace;

enum { CPU_MAX_ORIGINS = 4 };

typedef struct CpuSite {
    CpuPlace place;
    CpuPlace user_place; // the same, or for a library's header the program's latest line before it
    uint8_t event;       // a CpuEvent
    bool is_in_library;
    bool is_block_scoped; // an ordered access or a fence
    bool is_aligned;      // a barrier at which the whole block must take the same instruction
    bool waits;           // a barrier at which the lanes do more than arrive

    // Of an access
    uint8_t space; // a CpuSpace
    uint8_t bytes, element_bytes;
    bool is_uniform;      // all lanes have one address; they may also where this is not set
    bool is_ordered;      // volatile or atomic
    bool is_non_coherent; // of global memory, though its space is the constant one
    bool is_async; // a store of cp.async, which a GPU may put off until the thread waits for it
    bool is_volatile, acquires, releases;
    uint8_t origin_count; // the address comes from one of these, if there are any
    uint16_t origins[CPU_MAX_ORIGINS];
    bool has_offsets;   // among them: parameters that are no pointers, but are added to one
    uint32_t last_line; // if not 0, it stands for accesses of several lines, from `place` to here

    // Of the value that an access reads
    bool is_guarded;
    bool is_polled;                       // it may decide what the thread does next
    bool is_guess;                        // an atomic at the same address checks it
    uint64_t used_bytes;                  // a bit for each that is computed with
    uint64_t copied_bytes;                // or that is stored somewhere as it is
    uint16_t record_offset, record_bytes; // its place among what the statement reads around it
} CpuSite;

struct CpuProbeTable {
    const CpuSite *sites;
    const CpuOrigin *origins;
    const char *text; // strings, of which the first is empty
    uint32_t site_count, origin_count;
};

// Whether a source file is a header of the toolkit or of the C++ library.
static inline bool cpu_is_library_file(const char *path)
{
    return strstr(path, "/heddle/toolkit/") || strstr(path, "/include/c++/");
}

// The first operand has 64 bits in every lane, and each other is an array of its own type. What
// inactive lanes hold means nothing.
static inline const uint32_t *cpu_words(const CpuLanes *operands, unsigned index)
{
    return (const uint32_t *)operands[index];
}
