// Float-to-int saturation, NaN handling, directed rounding, signed zeros and denormals in single
// precision.
#include "../check.h"

#define BITS(x, want) EXPECT(__float_as_uint(x), want)

__global__ void cases()
{
    float nan = opaque(__uint_as_float(0x7fc00000)), one = opaque(1.0f), tiny = opaque(0x1p-30f);
    EXPECT(__float2int_rz(opaque(3e9f)), INT32_MAX);
    EXPECT(__float2int_rz(opaque(-3e9f)), INT32_MIN);
    EXPECT(__float2uint_rz(opaque(-5.0f)), 0);
    EXPECT(__float2uint_rz(opaque(5e9f)), FULL);
    EXPECT(__float2uint_rn(opaque(3e9f)), 3000000000u);
    EXPECT(__float2ll_rz(opaque(1e30f)), INT64_MAX);
    EXPECT(__float2int_rz(nan), 0);
    EXPECT(__float2uint_rn(nan), 0);
    EXPECT(__float2ll_rz(nan), INT64_MIN); // PTX: NaN gives 1 << 63 for a 64-bit result
    EXPECT(__float2int_rn(opaque(2.5f)), 2);
    EXPECT(__float2int_rn(opaque(-3.5f)), -4);
    EXPECT(__float2int_ru(tiny), 1);
    EXPECT(__float2int_rd(-tiny), -1);
    BITS(__int2float_rn(opaque(16777217)), 0x4b800000);
    BITS(__int2float_ru(opaque(16777217)), 0x4b800001);
    BITS(__uint2float_rz(opaque(FULL)), 0x4f7fffff);
    BITS(__ull2float_rn(opaque(0x8000008000000001ull)), 0x5f000001);

    BITS(__fadd_rn(one, tiny), 0x3f800000);
    BITS(__fadd_ru(one, tiny), 0x3f800001);
    BITS(__fadd_rz(one, -tiny), 0x3f7fffff);
    BITS(__fadd_rd(one, -one), 0x80000000);
    BITS(__fadd_ru(one, -one), 0);
    BITS(__fdiv_rn(one, 3), 0x3eaaaaab);
    BITS(__fdiv_rd(one, 3), 0x3eaaaaaa);
    BITS(__frcp_ru(-3 * one), 0xbeaaaaaa);
    BITS(__fsqrt_rd(2 * one), 0x3fb504f3);
    BITS(__fsqrt_ru(2 * one), 0x3fb504f4);
    BITS(__fmul_rz(opaque(3e38f), 2), 0x7f7fffff);
    BITS(__fmul_rn(opaque(3e38f), 2), 0x7f800000);
    float x = opaque(1 + 0x1p-13f), y = opaque(1 - 0x1p-13f);
    BITS(__fmaf_rn(x, y, -1), 0xb2800000);
    BITS(__fadd_rn(__fmul_rn(x, y), -1), 0); // the second is never fused
    BITS(__fmaf_ru(tiny, tiny, one), 0x3f800001);

    float least = opaque(0x1p-149f), flushed;
    BITS(least + least, 2);
    BITS(opaque(0x1p-126f) / opaque(4.0f), 0x200000);
    BITS(sqrtf(2 * least), 0x1a800000);
    BITS(__fmul_rn(least, 0.5f), 0);
    BITS(__fmul_ru(least, 0.25f), 1);
    EXPECT(least > 0, true);
    asm("mul.ftz.f32 %0, %1, %2;" : "=f"(flushed) : "f"(-least), "f"(0x1p100f));
    BITS(flushed, 0x80000000);

    BITS(fminf(nan, one), 0x3f800000);
    BITS(fmaxf(one, nan), 0x3f800000);
    BITS(__saturatef(nan), 0);
    BITS(fminf(opaque(0.0f), opaque(-0.0f)), 0x80000000);
    BITS(fmaxf(opaque(0.0f), opaque(-0.0f)), 0);
    BITS(roundf(opaque(0.49999997f)), 0);
    BITS(roundf(opaque(-2.5f)), 0xc0400000);
    BITS(rintf(opaque(-0.5f)), 0x80000000);
    EXPECT(nan != nan, true);
    EXPECT(nan >= one, false);
    EXPECT(!(nan < one), true);
}

int main()
{
    cases<<<1, 1>>>();
    device_checks();
    return done();
}
