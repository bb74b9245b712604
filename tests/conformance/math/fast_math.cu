// Under --use_fast_math, each function that has an intrinsic becomes it, and denormals are flushed.
// The intrinsics stay within their bounds.
// flags: --use_fast_math
#include "../check.h"

#define IDENTICAL(a, b) EXPECT(as<u32>(a), as<u32>(b))
#define WITHIN(got, want, tolerance) EXPECT(fabs((got) - (want)) <= (tolerance), true)

__global__ void sweep()
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = 0.5f + mix(i) * 0x1.8p-32f, angle = 4 * (x - 1.25f), sine, cosine;
    IDENTICAL(sinf(angle), __sinf(opaque(angle)));
    IDENTICAL(std::cos(angle), __cosf(opaque(angle)));
    IDENTICAL(tanf(angle), __tanf(opaque(angle)));
    IDENTICAL(tanhf(angle), __tanhf(opaque(angle)));
    IDENTICAL(expf(angle), __expf(opaque(angle)));
    IDENTICAL(exp10f(angle), __exp10f(opaque(angle)));
    IDENTICAL(logf(x), __logf(opaque(x)));
    IDENTICAL(log2f(x), __log2f(opaque(x)));
    IDENTICAL(log10f(x), __log10f(opaque(x)));
    IDENTICAL(powf(x, angle), __powf(opaque(x), angle));
    IDENTICAL(angle / x, __fdividef(opaque(angle), x));
    sincosf(angle, &sine, &cosine);
    IDENTICAL(sine, __sinf(opaque(angle)));
    IDENTICAL(cosine, __cosf(opaque(angle)));

    double wide = x, wide_angle = angle;
    WITHIN(sine, sin(wide_angle), exp2(-21.41));
    WITHIN(cosine, cos(wide_angle), exp2(-21.19));
    WITHIN(__logf(x), log(wide), exp2(-21.41));
    WITHIN(__log2f(x), log2(wide), 0x1p-22);
    WITHIN(__expf(angle) / exp(wide_angle), 1, (2.5 + floor(fabs(1.173 * angle))) * 0x1p-23);
    WITHIN(__tanhf(angle) / tanh(wide_angle), 1, 0x1p-11);
    WITHIN(sqrtf(x) / sqrt(wide), 1, 0x1p-22);
}

__global__ void denormals()
{
    float least = opaque(0x1p-149f);
    IDENTICAL(__fadd_ru(least, least), 0.0f);
    IDENTICAL(sqrtf(least), 0.0f);
    IDENTICAL(rsqrtf(least), INFINITY);
    IDENTICAL(exp2f(opaque(-130.0f)), 0.0f);
    IDENTICAL(erfcf(opaque(9.5f)), 0.0f);
    IDENTICAL(__fmaf_ieee_rn(least, 2, least), 0x3p-149f);
    EXPECT(as<u64>(sqrt(opaque(0x1p-1074))), as<u64>(0x1p-537));
}

int main()
{
    sweep<<<32, 128>>>();
    denormals<<<1, 1>>>();
    device_checks();
    return done();
}
