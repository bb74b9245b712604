#include "cpu/kernel/deferred.h"

#include "cpu/memory/memory.h"

#include <math.h>
#include <string.h>

_Static_assert(CPU_SUM_LINES - 1 <= UINT16_MAX, "`open` holds the numbers of lines");

// 0 if it is not known. One array may span several mappings, and two may share their memory.
static uint64_t allocation_of(const CpuLaunch *launch, const CpuTouch *touch)
{
    const void *address;
    memcpy(&address,
           touch->is_variable ? (const void *)&launch->symbols[touch->place]
                              : (const char *)launch->params + touch->place,
           sizeof address);
    Allocation found;
    bool is_known = memory_find(address, &found) && found.kind != MEMORY_VIRTUAL &&
                    found.kind != MEMORY_IMPORTED;
    return is_known ? (uintptr_t)found.start : 0;
}

bool deferred_is_safe(const CpuKernel *kernel, const CpuLaunch *launch)
{
    uint64_t allocations[CPU_MAX_TOUCHES];
    for (uint32_t i = 0; i < kernel->touch_count; i++) {
        if (!(allocations[i] = allocation_of(launch, &kernel->touches[i])))
            return false;
        for (uint32_t j = 0; j < i; j++)
            if (allocations[j] == allocations[i] &&
                kernel->touches[j].addition != kernel->touches[i].addition)
                return false;
    }
    return true;
}

static void add_integer(CpuAddition addition, uint64_t address, uint64_t value)
{
    if (addition == CPU_ADD_32)
        atomic_fetch_add_explicit((_Atomic uint32_t *)address, value, memory_order_relaxed);
    else
        atomic_fetch_add_explicit((_Atomic uint64_t *)address, value, memory_order_relaxed);
}

// The first address to want a line keeps it, so that scattered additions cost little more.
static void add_slowly(CpuDeferred *deferred, CpuAddition addition, uint64_t address,
                       uint64_t value)
{
    uint64_t line = cpu_sum_line(address);
    add_integer(addition, address, value);
    if (deferred->open_count < deferred->open_limit && !deferred->tags[line] &&
        address % cpu_sum_bytes(addition) == 0) {
        deferred->tags[line] = cpu_sum_tag(addition, address);
        deferred->open[deferred->open_count++] = line;
    }
}

static float flushed(float x)
{
    return __builtin_expect(fpclassify(x) == FP_SUBNORMAL, false) ? copysignf(0, x) : x;
}

// These add a run of addends with one address, in their order, as one change of the memory.
static void add_floats(const CpuAddend *first, const CpuAddend *end)
{
    _Atomic float *target = (_Atomic float *)(uintptr_t)first->address;
    float old = atomic_load_explicit(target, memory_order_relaxed), sum, value;
    do {
        sum = flushed(old);
        for (const CpuAddend *addend = first; addend < end; addend++) {
            memcpy(&value, &(uint32_t){addend->value}, sizeof value);
            sum = flushed(sum + flushed(value));
        }
    } while (!atomic_compare_exchange_weak_explicit(target, &old, sum, memory_order_relaxed,
                                                    memory_order_relaxed));
}

static void add_doubles(const CpuAddend *first, const CpuAddend *end)
{
    _Atomic double *target = (_Atomic double *)(uintptr_t)first->address;
    double old = atomic_load_explicit(target, memory_order_relaxed), sum, value;
    do {
        sum = old;
        for (const CpuAddend *addend = first; addend < end; addend++) {
            memcpy(&value, &addend->value, sizeof value);
            sum += value;
        }
    } while (!atomic_compare_exchange_weak_explicit(target, &old, sum, memory_order_relaxed,
                                                    memory_order_relaxed));
}

static void add_list(CpuDeferred *deferred)
{
    const CpuAddend *first = deferred->addends, *end = first + deferred->addend_count;
    deferred->addend_count = 0;
    for (const CpuAddend *next = first; first < end; first = next) {
        while (next < end && next->address == first->address && next->addition == first->addition)
            next++;
        (first->addition == CPU_ADD_FLOAT ? add_floats : add_doubles)(first, next);
    }
}

static void close_line(CpuDeferred *deferred)
{
    size_t line = deferred->open[--deferred->open_count];
    deferred->tags[line] = 0;
    memset(deferred->sums + line * CPU_SUM_LINE_BYTES, 0, CPU_SUM_LINE_BYTES);
}

void deferred_begin(CpuDeferred *deferred, bool may_defer)
{
    while (deferred->open_count) // after a fault
        close_line(deferred);
    deferred->add_slowly = add_slowly;
    deferred->add_list = add_list;
    deferred->addend_count = 0;
    deferred->addend_limit = may_defer ? CPU_MAX_ADDENDS : 1;
    deferred->open_limit = may_defer ? CPU_SUM_LINES : 0;
}

void deferred_finish(CpuDeferred *deferred)
{
    add_list(deferred);
    for (; deferred->open_count; close_line(deferred)) {
        uint64_t tag = deferred->tags[deferred->open[deferred->open_count - 1]];
        CpuAddition addition = tag % CPU_SUM_LINE_BYTES == 4 ? CPU_ADD_32 : CPU_ADD_64;
        uint64_t start = tag - tag % CPU_SUM_LINE_BYTES;
        const char *sums = deferred->sums + start % CPU_SUM_BYTES;
        for (unsigned at = 0; at < CPU_SUM_LINE_BYTES; at += cpu_sum_bytes(addition)) {
            uint64_t sum = addition == CPU_ADD_32 ? *(const uint32_t *)(sums + at)
                                                  : *(const uint64_t *)(sums + at);
            if (sum)
                add_integer(addition, start + at, sum);
        }
    }
}
