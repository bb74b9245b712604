// Atomic additions whose results nobody uses. A locked instruction for each is slow, and far slower
// when cores fight for its cache line. So a worker keeps them to itself until it leaves the launch:
// integers as sums, and floating-point numbers, whose sums depend on their order, as a list.
// simt/defer.c finds the kernels that cannot tell, and codegen/routines/deferred.c is their side.
#pragma once

#include "abi/kernel.h"

enum {
    CPU_SUM_LINE_BYTES = 64,
    CPU_SUM_LINES = 1 << 16,
    CPU_SUM_BYTES = CPU_SUM_LINES * CPU_SUM_LINE_BYTES,
    CPU_MAX_ADDENDS = 512,
};

typedef enum CpuAddition {
    CPU_ADD_32,
    CPU_ADD_64,
    CPU_ADD_FLOAT, // with subnormals flushed
    CPU_ADD_DOUBLE,
    CPU_ADD_NONE,
} CpuAddition;

// An array that a kernel adds to, or touches otherwise after it has added to some.
struct CpuTouch {
    uint32_t place; // the offset of a parameter that points into it, or a variable's index
    uint16_t is_variable;
    uint16_t addition; // a CpuAddition
};

typedef struct CpuAddend {
    uint64_t address : 62, addition : 2;
    uint64_t value;
} CpuAddend;

struct CpuDeferred {
    // Takes an integer whose line of `sums` is not open for it.
    void (*add_slowly)(CpuDeferred *deferred, CpuAddition addition, uint64_t address,
                       uint64_t value);
    void (*add_list)(CpuDeferred *deferred); // and empties it
    uint32_t addend_count, addend_limit;
    uint32_t open_count, open_limit;
    CpuAddend addends[CPU_MAX_ADDENDS];
    uint16_t open[CPU_SUM_LINES];
    uint64_t tags[CPU_SUM_LINES];                          // 0 where the line is not open
    _Alignas(CPU_SUM_LINE_BYTES) char sums[CPU_SUM_BYTES]; // by address, modulo their size
};

static inline uint64_t cpu_sum_line(uint64_t address)
{
    return address / CPU_SUM_LINE_BYTES % CPU_SUM_LINES;
}

static inline unsigned cpu_sum_bytes(CpuAddition addition)
{
    return addition == CPU_ADD_32 ? 4 : 8;
}

// The start of the line plus the width of its sums. A misaligned address gives no open line's tag.
static inline uint64_t cpu_sum_tag(CpuAddition addition, uint64_t address)
{
    uint64_t bytes = cpu_sum_bytes(addition);
    return (address & ~(CPU_SUM_LINE_BYTES - bytes)) + bytes;
}
