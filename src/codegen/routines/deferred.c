// The kernel's side of abi/deferred.h. `addition` is a constant wherever this is inlined.
#include "abi/deferred.h"

__attribute__((always_inline)) void routine_add_later(CpuDeferred *deferred, uint64_t addition,
                                                      uint64_t address, uint64_t value)
{
    if (addition >= CPU_ADD_FLOAT) {
        __builtin_prefetch((void *)address, 1);
        deferred->addends[deferred->addend_count++] = (CpuAddend){address, addition, value};
        if (__builtin_expect(deferred->addend_count == deferred->addend_limit, false))
            deferred->add_list(deferred);
        return;
    }
    char *sum = deferred->sums + address % CPU_SUM_BYTES;
    if (__builtin_expect(deferred->tags[cpu_sum_line(address)] != cpu_sum_tag(addition, address),
                         false))
        deferred->add_slowly(deferred, addition, address, value);
    else if (addition == CPU_ADD_32)
        *(uint32_t *)sum += value;
    else
        *(uint64_t *)sum += value;
}
