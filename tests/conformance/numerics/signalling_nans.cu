// A signalling NaN loses to a number in a minimum, a maximum or a choice, as a quiet one does.
// Arm's instructions for these give NaN, and LLVM picks them where one operand is a constant.
#include "../check.h"

__global__ void against_constants(const float *singles, const double *doubles, u32 stride)
{
    // One place for the whole warp, then one for each lane.
    const u32 places[] = {0, threadIdx.x * stride};
#pragma unroll
    for (u32 i = 0; i < 2; i++) {
        const volatile float *x = &singles[places[i]];
        const volatile double *y = &doubles[places[i]];
        EXPECT(__float_as_uint(fmaxf(*x, 1)), 0x3f800000);
        EXPECT(__float_as_uint(fminf(*x, 2)), 0x40000000);
        EXPECT(__float_as_uint(__saturatef(*x)), 0);
        EXPECT(__double_as_longlong(fmax(*y, 2.0)), 0x4000000000000000);
        EXPECT(__double_as_longlong(fmin(*y, 2.0)), 0x4000000000000000);
    }
}

int main()
{
    Dev<u32> singles(std::vector<u32>(32, 0x7f800001));
    Dev<u64> doubles(std::vector<u64>(32, 0x7ff0000000000001));
    against_constants<<<1, 32>>>((float *)singles.p, (double *)doubles.p, 1);
    device_checks();
    return done();
}
