// rsqrtf keeps its bound for every fraction and exponent, and has one value for each argument. A
// CPU computes it in a way that depends on its vector unit, and apart for what all lanes share.
#include "../check.h"

__global__ void within_bound(u32 first, u32 step)
{
    float x = __uint_as_float(first + (blockIdx.x * blockDim.x + threadIdx.x) * step);
    float wanted = 1 / sqrt(double(x)), found = rsqrtf(x);
    if (isnan(wanted))
        EXPECT(isnan(found), true);
    else if (isinf(wanted) || wanted == 0)
        EXPECT(__float_as_uint(found), __float_as_uint(wanted));
    else
        EXPECT(abs(__float_as_int(found) - __float_as_int(wanted)) <= 2, true);
}

__global__ void same_in_every_shape(u32 zero)
{
    u32 bits = 0x7f800000 / gridDim.x * blockIdx.x;
    float shared = rsqrtf(__uint_as_float(bits));
    float own = rsqrtf(__uint_as_float(bits ^ (threadIdx.x & zero)));
    EXPECT(__float_as_uint(own), __float_as_uint(shared));
    EXPECT(__float_as_uint(rsqrtf(ldexpf(1, 2 * threadIdx.x))), (127 - threadIdx.x) << 23);
}

int main()
{
    within_bound<<<1 << 16, 256>>>(0x3f800000, 1); // from 1 to 4
    within_bound<<<1 << 12, 256>>>(0, 1 << 12);    // with the zeros and the infinities
    within_bound<<<1 << 8, 256>>>(0, 1);           // the least subnormals
    same_in_every_shape<<<10007, 32>>>(0);
    device_checks();
    return done();
}
