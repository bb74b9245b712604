// half, bfloat16 and the floats of 8, 6 and 4 bits give a GPU's bits, on the device and on the
// host.
#include "../recorded.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>

// NOLINTBEGIN(bugprone-macro-parentheses): cases are named by their text, and types are arguments
#define OPERANDS(One, Two)                                                             \
    u32 seed = 8 * cases.input;                                                        \
    auto pick = [](u32 seed) { return as<One>((unsigned short)edgy_bits(seed, 16)); }; \
    One a = pick(seed), b = pick(seed + 1), c = pick(seed + 2);                        \
    Two p = {a, pick(seed + 3)}, q = {b, pick(seed + 4)}, r = {c, pick(seed + 5)};     \
    u64 x = edgy_bits(seed, 64);                                                       \
    u32 i = edgy_bits(seed, 32);                                                       \
    float f = edgy_float(seed, 28);                                                    \
    double d = edgy_double(seed, 140);                                                 \
    d = d == d ? d : 0;                                                                \
    (void)p, (void)q, (void)r, (void)x, (void)i, (void)f

#define ROUNDED(name, x) \
    CASE(name##_rn(x)), CASE(name##_rz(x)), CASE(name##_rd(x)), CASE(name##_ru(x))
#define FORMS(name, a, b) CASE(name(a, b)), CASE(name##_rn(a, b)), CASE(name##_sat(a, b))
#define ARITHMETIC(name) FORMS(name, a, b), FORMS(name##2, p, q)
#define EXTREME(name) \
    CASE(name(a, b)), CASE(name##_nan(a, b)), CASE(name##2(p, q)), CASE(name##2_nan(p, q))
#define COMPARE(name)                                                               \
    CASE(__h##name(a, b)), CASE(__h##name##2(p, q)), CASE(__h##name##2_mask(p, q)), \
        CASE(__hb##name##2(p, q))
#define COMPARISON(name) COMPARE(name), COMPARE(name##u)
#define RELATIONS(a, b) \
    CASE((a == b) + 2 * (a != b) + 4 * (a < b) + 8 * (a <= b) + 16 * (a > b) + 32 * (a >= b))
#define FUSED(name, a, b, c) \
    CASE(name(a, b, c)), CASE(name##_sat(a, b, c)), CASE(name##_relu(a, b, c))
#define BOTH_WAYS(type, name, x) ROUNDED(__##type##2##name, a), ROUNDED(__##name##2##type, x)

#define FAMILY(type, One, Two)                                                                   \
    __host__ __device__ void type##_anywhere(Cases &cases)                                       \
    {                                                                                            \
        OPERANDS(One, Two);                                                                      \
        ROUNDED(__float2##type, f), CASE(__double2##type(d)), CASE(__##type##2float(a));         \
        CASE(__floats2##type##2_rn(f, -f / 4)), CASE(__##type##22float2(p));                     \
        CASE(__lows2##type##2(p, q)), CASE(__highs2##type##2(p, q)), CASE(__lowhigh2highlow(p)); \
        CASE(__low2##type##2(p)), CASE(__high2##type(p)), CASE(__##type##2##type##2(a));         \
        CASE(One(short(i))), CASE(One(int(i))), CASE(One(i)), CASE(One(long(x))), CASE(One(x));  \
        CASE((signed char)(a)), CASE((unsigned char)(a)), CASE(short(a)), CASE(int(a)),          \
            CASE(u32(a)), CASE(s64(a)), CASE(u64(a)), CASE(bool(a));                             \
        ARITHMETIC(__hadd), ARITHMETIC(__hsub), ARITHMETIC(__hmul), EXTREME(__hmin),             \
            EXTREME(__hmax);                                                                     \
        CASE(__hdiv(a, b)), CASE(__h2div(p, q)), CASE(__habs(a)), CASE(__habs2(p)),              \
            CASE(__hneg(a)), CASE(__hneg2(p));                                                   \
        CASE(__hisinf(a)), CASE(__hisnan(a)), CASE(__hisnan2(p));                                \
        COMPARISON(eq), COMPARISON(ne), COMPARISON(lt), COMPARISON(le), COMPARISON(gt),          \
            COMPARISON(ge);                                                                      \
        RELATIONS(a, b), RELATIONS(p, q), CASE(-a), CASE(a - b), CASE(p / q);                    \
        CASE(c++), CASE(c *= a), CASE(--r);                                                      \
    }                                                                                            \
    __device__ void type##_on_device(Cases &cases)                                               \
    {                                                                                            \
        OPERANDS(One, Two);                                                                      \
        BOTH_WAYS(type, short, i), BOTH_WAYS(type, ushort, i), BOTH_WAYS(type, int, i);          \
        BOTH_WAYS(type, uint, i), BOTH_WAYS(type, ll, x), BOTH_WAYS(type, ull, x);               \
        FUSED(__hfma, a, b, c), FUSED(__hfma2, p, q, r), CASE(__hcmadd(p, q, r));                \
        CASE(hceil(a)), CASE(hfloor(a)), CASE(h2rint(p)), CASE(h2trunc(p));                      \
        CASE(__shfl_xor_sync(FULL, a, 5)), CASE(__shfl_up_sync(FULL, p, 3, 8));                  \
        __shared__ Two cells[256];                                                               \
        Two &cell = cells[threadIdx.x];                                                          \
        cell = p;                                                                                \
        CASE(atomicAdd(&cell.y, b)), CASE(atomicAdd(&cell, r)), CASE(cell);                      \
    }

FAMILY(half, __half, __half2)
FAMILY(bfloat16, __nv_bfloat16, __nv_bfloat162)

#define NARROW(name, x, option) \
    CASE(__nv_cvt_##name(x, __NV_NOSAT, option)), CASE(__nv_cvt_##name(x, __NV_SATFINITE, option))
#define FORMAT(format)                                                                  \
    NARROW(float_to_fp8, f, format), NARROW(double_to_fp8, d, format),                  \
        NARROW(halfraw2_to_fp8x2, p, format), NARROW(bfloat16raw_to_fp8, wide, format), \
        CASE(__nv_cvt_fp8x2_to_halfraw2(mix(i), format))
#define POWERS(rounding)                                                     \
    NARROW(float_to_e8m0, f, rounding), NARROW(double_to_e8m0, d, rounding), \
        NARROW(bfloat16raw_to_e8m0, wide, rounding)
#define CLASSES(size, format)                                                                  \
    auto format = as<__nv_##size##_##format>(char(seed / 8));                                  \
    CASE(__nv_##size##_##format(f)), CASE(__nv_##size##_##format(a)),                          \
        CASE(__nv_##size##_##format(int(i))), CASE(__nv_##size##_##format(x));                 \
    CASE(__nv_##size##x2_##format(p)), CASE(__nv_##size##x4_##format(p, q)),                   \
        CASE(float2(as<__nv_##size##x2_##format>((__nv_##size##x2_storage_t)i)));              \
    CASE(float(format)), CASE(__half(format)), CASE(__nv_bfloat16(format)), CASE(int(format)), \
        CASE(u64(format)), CASE(bool(format))

__host__ __device__ void fp8_anywhere(Cases &cases)
{
    OPERANDS(__half, __half2);
    __nv_bfloat16 wide = as<__nv_bfloat16>(a);
    CASE(__half(wide)), CASE(__nv_bfloat16(a));
    FORMAT(__NV_E4M3), FORMAT(__NV_E5M2), POWERS(cudaRoundZero), POWERS(cudaRoundPosInf);
    CLASSES(fp8, e4m3);
    CLASSES(fp8, e5m2);
    CLASSES(fp8, e8m0);
}

#define FINITE(size, format, rounding)                        \
    CASE(__nv_cvt_float_to_##size(f, format, rounding)),      \
        CASE(__nv_cvt_double_to_##size(d, format, rounding)), \
        CASE(__nv_cvt_halfraw2_to_##size##x2(p, format, rounding))
#define FINITE_FORMAT(size, format)                                              \
    FINITE(size, format, cudaRoundNearest), FINITE(size, format, cudaRoundZero), \
        CASE(__nv_cvt_##size##x2_to_halfraw2(mix(i), format))

__host__ __device__ void smaller_anywhere(Cases &cases)
{
    OPERANDS(__half, __half2);
    FINITE_FORMAT(fp6, __NV_E2M3), FINITE_FORMAT(fp6, __NV_E3M2), FINITE_FORMAT(fp4, __NV_E2M1);
    CLASSES(fp6, e2m3);
    CLASSES(fp6, e3m2);
    CLASSES(fp4, e2m1);
}

// NOLINTEND(bugprone-macro-parentheses)

// The mathematical functions, on every number: at most one step from the rounded result.
template <class T> __device__ void expect_near(T got, double want, int line)
{
    int steps = abs(as<short>(got) - as<short>(T(want)));
    device_expect(isnan(want) ? __hisnan(got) : steps <= 1, true, line);
}
#define FUNCTION(name, want) expect_near(name(a), want, __LINE__)

template <class T> __global__ void functions()
{
    T a = as<T>((unsigned short)(blockIdx.x * blockDim.x + threadIdx.x));
    double x = float(a);
    FUNCTION(hrcp, 1 / x);
    FUNCTION(hsqrt, sqrt(x));
    FUNCTION(hrsqrt, 1 / sqrt(x));
    FUNCTION(hexp, exp(x));
    FUNCTION(hexp2, exp2(x));
    FUNCTION(hexp10, exp10(x));
    FUNCTION(hlog, log(x));
    FUNCTION(hlog2, log2(x));
    FUNCTION(hlog10, log10(x));
    FUNCTION(hsin, sin(x));
    FUNCTION(hcos, cos(x));
    FUNCTION(htanh, tanh(x));
}

int main(int argc, char **argv)
{
    Recording recording(argc, argv,
                        {
#include "float16.golden"
                        });
    const int inputs = 8192;
    check_on_host(recording, "half ", inputs, half_anywhere);
    check_on_host(recording, "bfloat16 ", inputs, bfloat16_anywhere);
    check_on_host(recording, "", inputs, fp8_anywhere);
    check_on_host(recording, "", inputs, smaller_anywhere);
    check_on_device<half_anywhere>(recording, "half ", inputs);
    check_on_device<half_on_device>(recording, "half ", inputs);
    check_on_device<bfloat16_anywhere>(recording, "bfloat16 ", inputs);
    check_on_device<bfloat16_on_device>(recording, "bfloat16 ", inputs);
    check_on_device<fp8_anywhere>(recording, "", inputs);
    check_on_device<smaller_anywhere>(recording, "", inputs);
    functions<__half><<<256, 256>>>();
    functions<__nv_bfloat16><<<256, 256>>>();
    device_checks();
    return recording.finish();
}
