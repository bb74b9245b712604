// Lane routines: double precision with a directed rounding, and fns.
#include "codegen/routines/routine.h"

#include <fenv.h>
#include <math.h>

// The place of the nth set bit from `base` on, upward or downward by the sign of n.
uint64_t routine_find_nth_set(uint64_t mask, uint64_t base, uint64_t nth)
{
    int64_t left = (int32_t)nth, step = left < 0 ? -1 : 1;
    if (left == INT32_MIN) // what a GPU gives for the one n that has no opposite
        return 0;
    if (!left)
        return base < 32 && mask >> base & 1 ? base : UINT32_MAX;
    for (uint64_t place = base; place < 32; place += step)
        if (mask >> place & 1 && !(left -= step))
            return place;
    return UINT32_MAX;
}

#pragma STDC FENV_ACCESS ON

typedef union Double {
    uint64_t bits;
    double value;
} Double;

// `rounding` is an IrRounding. A routine that changes the mode must stay a call of its own.
#define DIRECTED(name, result, ...)                                                       \
    __attribute__((noinline)) uint64_t name(uint64_t rounding, __VA_ARGS__)               \
    {                                                                                     \
        static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD}; \
        fesetround(modes[rounding % 4]);                                                  \
        Double rounded = {.value = (result)};                                             \
        fesetround(FE_TONEAREST);                                                         \
        return rounded.bits;                                                              \
    }
#define REAL(bits) ((Double){bits}.value)

// clang-format off
DIRECTED(routine_directed_fma, fma(REAL(x), REAL(y), REAL(z)), uint64_t x, uint64_t y, uint64_t z)
DIRECTED(routine_directed_divide, REAL(x) / REAL(y), uint64_t x, uint64_t y)
DIRECTED(routine_directed_sqrt, sqrt(REAL(x)), uint64_t x)
// clang-format on
