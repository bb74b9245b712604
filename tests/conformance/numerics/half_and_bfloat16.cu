// Every half converts exactly, ties round to even, and half and bf16 arithmetic rounds once.
// flags: -arch=sm_80
#include "../check.h"
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__device__ __half H(unsigned short b)
{
    return __ushort_as_half(opaque(b));
}
__device__ __nv_bfloat16 B(unsigned short b)
{
    return __ushort_as_bfloat16(opaque(b));
}
#define HALF(x, want) EXPECT(__half_as_ushort(x), want)
#define BF16(x, want) EXPECT(__bfloat16_as_ushort(x), want)

__global__ void every_half(float *value, int *tie)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    value[i] = __half2float(H(i));
    tie[i] = __half_as_ushort(__float2half_rn((value[i] + __half2float(H(i + 1))) / 2));
}
__global__ void cases()
{
    HALF(__float2half_rn(opaque(65519.0f)), 0x7bff);
    HALF(__float2half_rn(opaque(65520.0f)), 0x7c00);
    HALF(__float2half_rz(opaque(1e9f)), 0x7bff);
    HALF(__float2half_ru(opaque(1e-20f)), 1);
    HALF(__double2half(opaque(1 + 0x1p-11 + 0x1p-40)),
         0x3c01); // rounding through float would give 0x3c00
    HALF(__hadd(H(0x6800), H(0x3c00)), 0x6800);
    HALF(__hadd(H(0x6801), H(0x3c00)), 0x6802);
    HALF(__hmul(H(0x0400), H(0x3800)), 0x0200);
    HALF(__hadd_sat(H(0x3c00), H(0x3c00)), 0x3c00);
    HALF(__hfma(H(0x3e00), H(0x3c03), H(0x0001)), 0x3e05); // a tie broken by the smallest denormal
    HALF(__hmax(H(0x7e00), H(0xbc00)), 0xbc00);
    EXPECT(__hisnan(__hmax_nan(H(0x7e00), H(0xbc00))), true);
    EXPECT(__half2int_rn(H(0x4100)), 2);
    EXPECT(__half2short_rz(H(0x7bff)), 32767);
    __half2 pair = __hfma2(__halves2half2(H(0x4000), H(0x4200)), __floats2half2_rn(4, -1),
                           __float2half2_rn(0.5f));
    EXPECT(as<u32>(pair), 0xc1004840);
    EXPECT(as<u32>(__lowhigh2highlow(pair)), 0x4840c100);
    BF16(__float2bfloat16(opaque(1 + 0x1p-8f)), 0x3f80);
    BF16(__float2bfloat16(opaque(1 + 0x3p-8f)), 0x3f82);
    BF16(__float2bfloat16_rz(opaque(1.999f)), 0x3fff);
    BF16(__float2bfloat16(opaque(3.4e38f)), 0x7f80);
    EXPECT(__hisnan(__float2bfloat16(__uint_as_float(opaque(0x7f800001)))), true);
    BF16(__hadd(B(0x4381), B(0x3f80)), 0x4382);
    BF16(__hmul(B(0x0080), B(0x3f00)), 0x0040);
    BF16(__hfma(B(0x3fc0), B(0x3f83), B(0x0080)), 0x3fc5);
}

int main()
{
    const int n = 0x7c00;
    Dev<float> value(n);
    Dev<int> tie(n);
    every_half<<<n / 256, 256>>>(value, tie);
    SAME(value.host(), table<float>(n, [](int i) {
             return i < 1024 ? ldexpf(i, -24) : ldexpf(1024 + i % 1024, i / 1024 - 25);
         }));
    SAME(tie.host(), table<int>(n, [](int i) { return i + i % 2; }));
    cases<<<1, 1>>>();
    device_checks();
    return done();
}
