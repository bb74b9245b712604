// Shifts past the width, high multiplies, prmt, lop3, carry chains and bit intrinsics follow the
// PTX ISA.
#include "../check.h"

#define OP2(name, text)                                                      \
    __device__ u32 name(u32 a, u32 b)                                        \
    {                                                                        \
        u32 r;                                                               \
        asm(text " %0, %1, %2;" : "=r"(r) : "r"(opaque(a)), "r"(opaque(b))); \
        return r;                                                            \
    }
#define OP3(name, text, tail)                                  \
    __device__ u32 name(u32 a, u32 b, u32 c)                   \
    {                                                          \
        u32 r;                                                 \
        asm(text " %0, %1, %2, %3" tail ";"                    \
            : "=r"(r)                                          \
            : "r"(opaque(a)), "r"(opaque(b)), "r"(opaque(c))); \
        return r;                                              \
    }
OP2(shl, "shl.b32");
OP2(shr, "shr.u32");
OP2(sar, "shr.s32");
OP2(add_sat, "add.sat.s32");
OP3(prmt, "prmt.b32", "");
OP3(majority, "lop3.b32", ", 0xe8");
OP3(choose, "lop3.b32", ", 0xca");
OP3(bfe, "bfe.s32", "");

__global__ void cases()
{
    EXPECT(shl(1, 31), 0x80000000);
    EXPECT(shl(1, 32), 0);
    EXPECT(shl(1, 257), 0);
    EXPECT(shr(FULL, 33), 0);
    EXPECT(sar(0x80000000, 64), FULL);
    EXPECT(sar(0x7fffffff, FULL), 0);
    EXPECT(add_sat(0x7fffffff, 1), 0x7fffffff);
    EXPECT(add_sat(0x80000000, FULL), 0x80000000);
    EXPECT(prmt(0x33221100, 0x77665544, 0x7250), 0x77225500);
    EXPECT(prmt(0x00807f00, 0, 0xffff2a91), 0x80ff007f); // selector bit 3 replicates the sign
    EXPECT(majority(0xf0f0f0f0, 0xcccccccc, 0xaaaaaaaa), 0xe8e8e8e8);
    EXPECT(choose(0xffff0000, 0x12345678, 0x9abcdef0), 0x1234def0);
    EXPECT(bfe(0xf00, 8, 4), FULL);
    EXPECT(bfe(0x80000000, 28, 9), 0xfffffff8);
    EXPECT(bfe(FULL, 3, 0), 0);
    EXPECT(__mulhi(opaque(-2), 3), -1);
    EXPECT(__umulhi(opaque(FULL), FULL), 0xfffffffe);
    EXPECT(__mul64hi(opaque(INT64_MIN), 6), -3);
    EXPECT(__umul64hi(opaque(~0ull), 10), 9);
    EXPECT(__mul24(opaque(0x7fffffff), 5), -5);
    EXPECT(__umul24(opaque(0xff000002u), 3), 6);
    EXPECT(__clz(opaque(0)), 32);
    EXPECT(__clzll(opaque(0ll)), 64);
    EXPECT(__ffs(opaque(0)), 0);
    EXPECT(__ffsll(opaque(INT64_MIN)), 64);
    EXPECT(__brev(opaque(0x13u)), 0xc8000000);
    EXPECT(__popcll(opaque(~1ull)), 63);
    EXPECT(__funnelshift_l(0x80000000, 1, opaque(33)), 3);
    EXPECT(__funnelshift_lc(0x80000000, 1, opaque(33)), 0x80000000);
    EXPECT(__sad(opaque(-5), 7, 1), 13);
    EXPECT(__hadd(opaque(INT32_MAX), INT32_MAX), INT32_MAX);
    EXPECT(opaque(-7) / opaque(2), -3);
    EXPECT(opaque(-7) % opaque(2), -1);
    EXPECT(opaque(~0ull) / opaque(3ull), 0x5555555555555555);

    // 96-bit sum and difference; the carry differs from lane to lane.
    u32 a = FULL - threadIdx.x, lo, mid, hi;
    bool carry = threadIdx.x < 16;
    asm("add.cc.u32 %0, %3, 16; addc.cc.u32 %1, 0xffffffff, 0; addc.u32 %2, 5, 0;"
        : "=r"(lo), "=r"(mid), "=r"(hi)
        : "r"(a));
    EXPECT(lo, 15 - threadIdx.x);
    EXPECT(mid, carry ? 0 : FULL);
    EXPECT(hi, 5 + carry);
    asm("sub.cc.u32 %0, %0, 16; subc.cc.u32 %1, %1, 0; subc.u32 %2, %2, 0;"
        : "+r"(lo), "+r"(mid), "+r"(hi));
    EXPECT(lo, a);
    EXPECT(mid, FULL);
    EXPECT(hi, 5);
}

int main()
{
    cases<<<1, 32>>>();
    device_checks();
    return done();
}
