// match and redux. Each takes the lanes' values, and for each lane the lanes that take part with
// it.
#include "codegen/routines/routine.h"

WARP_ROUTINE(routine_match)
{
    EACH_LANE (lane, active) {
        LaneMask equal = 0;
        for (unsigned other = 0; other < CPU_WARP_LANES; other++)
            equal |= (LaneMask)(in[0][other] == in[0][lane]) << other;
        out[0][lane] = equal & in[1][lane];
    }
}

// Neighbouring lanes mostly have the same members, and then share one reduction.
#define REDUCTION(name, Type, identity, combined)                                    \
    WARP_ROUTINE(routine_reduce_##name)                                              \
    {                                                                                \
        LaneMask members = 0;                                                        \
        Type a = (identity);                                                         \
        EACH_LANE (lane, active) {                                                   \
            if (in[1][lane] != members) {                                            \
                members = in[1][lane];                                               \
                a = (identity);                                                      \
                for (unsigned other = 0; other < CPU_WARP_LANES; other++) {          \
                    Type b = members >> other & 1 ? (Type)in[0][other] : (identity); \
                    a = (combined);                                                  \
                }                                                                    \
            }                                                                        \
            out[0][lane] = (uint32_t)a;                                              \
        }                                                                            \
    }

// clang-format off
REDUCTION(and, uint32_t, UINT32_MAX, a & b)
REDUCTION(or, uint32_t, 0, a | b)
REDUCTION(xor, uint32_t, 0, a ^ b)
REDUCTION(add, uint32_t, 0, a + b)
REDUCTION(smin, int32_t, INT32_MAX, a < b ? a : b)
REDUCTION(smax, int32_t, INT32_MIN, a > b ? a : b)
REDUCTION(umin, uint32_t, UINT32_MAX, a < b ? a : b)
REDUCTION(umax, uint32_t, 0, a > b ? a : b)
// clang-format on
