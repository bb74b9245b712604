// mbarrier arrivals and partial copies. A block stays on one worker, so neither needs atomics.
#include "abi/mbarrier.h"
#include "codegen/routines/routine.h"

#include <string.h>

// The object, the count, and whether later phases expect that many fewer.
WARP_ROUTINE(routine_mbarrier_arrive)
{
    EACH_LANE (lane, active) {
        uint64_t *object = (uint64_t *)in[0][lane], count = in[1][lane], before = *object;
        uint64_t phase = before >> MBARRIER_PHASE_SHIFT,
                 pending = (before - count) & MBARRIER_COUNT_MASK;
        uint64_t expected =
            ((before >> MBARRIER_EXPECTED_SHIFT) - in[2][lane] * count) & MBARRIER_COUNT_MASK;
        if (!pending) {
            phase ^= 1;
            pending = expected;
        }
        *object = phase << MBARRIER_PHASE_SHIFT | expected << MBARRIER_EXPECTED_SHIFT | pending;
        out[0][lane] = before;
    }
}

// The destination, the source, the bytes to read and the bytes to write.
WARP_ROUTINE(routine_copy_and_fill)
{
    EACH_LANE (lane, active) {
        memset((void *)in[0][lane], 0, in[3][lane]);
        if (in[2][lane])
            memcpy((void *)in[0][lane], (const void *)in[1][lane], in[2][lane]);
    }
}
