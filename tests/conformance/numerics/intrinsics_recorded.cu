// The integer, SIMD and conversion intrinsics give a GPU's bits, on edge and random operands.
#include "../recorded.h"

#define OPERANDS                                                                    \
    u32 a = edgy_bits(3 * cases.input, 32), b = edgy_bits(3 * cases.input + 1, 32), \
        c = edgy_bits(3 * cases.input + 2, 32)

__device__ void integers(Cases &cases)
{
    OPERANDS;
    u64 x = edgy_bits(a + b, 64), y = edgy_bits(a + c, 64);
    CASE(__brev(a)), CASE(__brevll(x)), CASE(__clz(a)), CASE(__clzll(x));
    CASE(__ffs(a)), CASE(__ffsll(x)), CASE(__popc(a)), CASE(__popcll(x));
    CASE(__fns(a, b % 32, int(c % 41) - 20)), CASE(__byte_perm(a, b, c));
    CASE(__mul24(a, b)), CASE(__umul24(a, b)), CASE(__mulhi(int(a), int(b))), CASE(__umulhi(a, b));
    CASE(__mul64hi(x, y)), CASE(__umul64hi(x, y)), CASE(__sad(a, b, c)), CASE(__usad(a, b, c));
    CASE(__hadd(int(a), int(b))), CASE(__uhadd(a, b)), CASE(__rhadd(a, b)), CASE(__urhadd(a, b));
    CASE(__funnelshift_l(a, b, c)), CASE(__funnelshift_lc(a, b, c));
    CASE(__funnelshift_r(a, b, c)), CASE(__funnelshift_rc(a, b, c));
    CASE(__dp4a(a, b, c)), CASE(__dp4a(as<char4>(a), as<char4>(b), int(c)));
    CASE(__dp2a_lo(a, b, c)), CASE(__dp2a_lo(as<short2>(a), as<char4>(b), int(c)));
    CASE(__dp2a_hi(as<ushort2>(a), as<uchar4>(b), c)), CASE(__dp2a_hi(int(a), int(b), int(c)));
}

#define UNARY(name) CASE(name##2(a)), CASE(name##4(a))
#define BINARY(name) CASE(name##2(a, b)), CASE(name##4(a, b))
#define SIGNS(name) BINARY(name##s), BINARY(name##u)
#define ORDER(name) SIGNS(__vset##name), SIGNS(__vcmp##name)
#define EXTREME(name, kind) \
    CASE(__vi##name##3_##kind(a, b, c)), CASE(__viadd##name##_##kind(a, b, c))
#define RECTIFIED(name, kind) EXTREME(name, kind##_relu), CASE(__vi##name##_##kind##_relu(a, b))
#define WHICH(name, sign)                                                                 \
    CASE(__vib##name##_##sign##32(a, b, &high)), cases.add("flag of " #name #sign, high), \
        CASE(__vib##name##_##sign##16x2(a, b, &high, &low)),                              \
        cases.add("flags of " #name #sign, 2 * high + low)
#define DPX(name)                                                                       \
    EXTREME(name, s32), EXTREME(name, u32), EXTREME(name, s16x2), EXTREME(name, u16x2), \
        RECTIFIED(name, s32), RECTIFIED(name, s16x2), WHICH(name, s), WHICH(name, u)

__device__ void packed(Cases &cases)
{
    OPERANDS;
    bool high, low;
    UNARY(__vabs), UNARY(__vabsss), UNARY(__vneg), UNARY(__vnegss);
    BINARY(__vadd), BINARY(__vaddss), BINARY(__vaddus), BINARY(__vhaddu);
    BINARY(__vsub), BINARY(__vsubss), BINARY(__vsubus);
    SIGNS(__vmin), SIGNS(__vmax), SIGNS(__vavg), SIGNS(__vabsdiff), SIGNS(__vsad);
    BINARY(__vseteq), BINARY(__vsetne), BINARY(__vcmpeq), BINARY(__vcmpne);
    ORDER(lt), ORDER(le), ORDER(gt), ORDER(ge);
    DPX(min), DPX(max);
}

#define ROUNDED(name, x) \
    CASE(name##_rn(x)), CASE(name##_rz(x)), CASE(name##_rd(x)), CASE(name##_ru(x))
#define BOTH_WAYS(name, x) \
    ROUNDED(__float2##name, f), ROUNDED(__double2##name, d), ROUNDED(__##name##2float, x)

__device__ void conversions(Cases &cases)
{
    u32 a = edgy_bits(cases.input, 32);
    u64 x = edgy_bits(cases.input, 64);
    float f = edgy_float(cases.input, 66);
    double d = edgy_double(cases.input, 160), number = isnan(d) ? 0 : d;
    BOTH_WAYS(int, a), BOTH_WAYS(uint, a), BOTH_WAYS(ll, x), BOTH_WAYS(ull, x);
    ROUNDED(__ll2double, x), ROUNDED(__ull2double, x), ROUNDED(__double2float, number);
    CASE(__int2double_rn(a)), CASE(__uint2double_rn(a));
    CASE(__double2hiint(d)), CASE(__double2loint(d)), CASE(__hiloint2double(a, x));
    CASE(__float_as_int(f)), CASE(__uint_as_float(a)), CASE(__longlong_as_double(x));
}

int main(int argc, char **argv)
{
    Recording recording(argc, argv,
                        {
#include "intrinsics.golden"
                        });
    check_on_device<integers>(recording, "", 4096);
    check_on_device<packed>(recording, "", 4096);
    check_on_device<conversions>(recording, "", 4096);
    return recording.finish();
}
