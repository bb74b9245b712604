// PTX that compilers seldom write: jump tables, aliases, addresses of parameters, alloca, vector
// and 128-bit registers, array subscripts, guards, and the spellings of PTX 1.4 and before Volta.
// flags: -lcuda
#include "run_ptx.h"

static void calls_and_jumps()
{
    const char *ptx = HEADER R"(
.func (.param .b32 sum) add_item(.param .align 4 .b8 items[12], .param .b32 index) {
    .reg .b32 i, x; .reg .b64 at;
    ld.param.b32 i, [index]; mov.u64 at, items; mad.wide.u32 at, i, 4, at;
    ld.local.b32 x, [at]; add.u32 x, x, i; st.param.b32 [sum], x;
}
.func (.reg .b32 y) twice(.reg .b32 x) { shl.b32 y, x, 1; }
.func (.reg .b32 y) square(.reg .b32 x) { mul.lo.u32 y, x, x; }
.func (.reg .b32 y) doubled(.reg .b32 x);
.alias doubled, twice;
.global .u64 functions[2] = {twice, square};
.func (.reg .b32 y) on_stack(.reg .b32 x) {
    .reg .b64 saved, size, first, second;
    stacksave.u64 saved;
    mul.wide.u32 size, x, 4; add.u64 size, size, 4;
    alloca.u64 first, size, 16; alloca.u64 second, size;
    st.local.u32 [first], x; st.local.u32 [second], 1000; ld.local.u32 y, [first];
    stackrestore.u64 saved;
}
)" KERNEL(6) R"(
    rem.u32 r0, t, 3;
targets: .branchtargets zero, one, two;
    brx.idx r0, targets;
zero: mov.u32 r1, 10; bra.uni joined;
one: mov.u32 r1, 20; bra.uni joined;
two: mov.u32 r1, 30;
joined: st.global.u32 [out], r1;
    {
        .param .align 4 .b8 items[12]; .param .b32 index, sum;
        st.param.b32 [items], 100; st.param.b16 [items+4], 200; st.param.b16 [items+6], 0;
        st.param.b32 [items+8], 300; st.param.b32 [index], r0;
        call (sum), add_item, (items, index);
        ld.param.b32 r1, [sum]; st.global.u32 [out+4], r1;
    }
    and.b32 r0, t, 1; mov.u64 a0, functions; mad.wide.u32 a0, r0, 8, a0; ld.global.u64 a0, [a0];
either: .calltargets twice, square;
    call (r1), a0, (t), either; st.global.u32 [out+8], r1;
    call (r1), doubled, (21); st.global.u32 [out+12], r1;
    call (r1), on_stack, (t); st.global.u32 [out+16], r1;
    setp.eq.u32 p|q, r0, 0; mov.u32 r1, 1;
    @p add.u32 r1, r1, 2; @!p call (r1), square, (5); @q setp.ne.u32 q, t, 3; @q add.u32 r1, r1, 100;
    st.global.u32 [out+20], r1;
})";
    SAME(run_ptx(ptx, 40, 6), rows(40, [](u32 t) {
             return Row{10 + 10 * (t % 3),
                        100 + 101 * (t % 3),
                        t % 2 ? t * t : 2 * t,
                        42,
                        t,
                        t % 2 == 0 ? 3U
                        : t == 3   ? 25U
                                   : 125U};
         }));
}

static void operands_and_spaces()
{
    const char *ptx = HEADER R"(
.const .u32 primes[] = {2, 3, 5, 7};
.global .align 16 .v2 .u64 wide = {0x200000001, 0x400000003};
.global .u64 pointer = generic(primes) + 8;
.shared .u32 cell;
)" KERNEL(8) R"(
    .reg .v4 .b32 v; .reg .b128 big; .reg .b16 h<2>; .reg .b8 c<4>; .local .u32 own;
    ld.global.b128 big, [wide]; mov.b128 {a0, a1}, big; mov.b64 {v.x, v.y}, a1; mov.b64 {v.z, _}, a0;
    ld.const.u32 v.w, primes[3];
    st.global.v4.b32 [out], v;
    mov.b32 {c0, c1, c2, c3}, 0x04030281; mov.b16 h0, {c3, c0}; cvt.s16.s8 h1, c0; mov.b32 r0, {h0, h1};
    st.global.u32 [out+16], r0;
    ld.global.u64 a0, [pointer]; ld.u32 r0, [a0]; st.global.u32 [out+20], r0;
    cvta.shared.u64 a1, cell; cvta.local.u64 a2, own; cvta.global.u64 a3, out;
    mov.u32 r0, 0;
    isspacep.const p, a0; @p or.b32 r0, r0, 1;
    isspacep.shared p, a1; @p or.b32 r0, r0, 2;
    isspacep.local p, a2; @p or.b32 r0, r0, 4;
    isspacep.global p, a3; @p or.b32 r0, r0, 8;
    isspacep.global p, a1; @p or.b32 r0, r0, 16;
    isspacep.global p, a2; @p or.b32 r0, r0, 32;
    isspacep.shared p, a3; @p or.b32 r0, r0, 64;
    isspacep.const p, a3; @p or.b32 r0, r0, 128;
    st.global.u32 [out+24], r0;
    createpolicy.fractional.L2::evict_last.b64 a0; prefetch.global.L2 [out];
    st.u32 [a2], t; cvta.to.local.u64 a2, a2; ld.local.u32 r0, [a2];
    st.global.L2::cache_hint.u32 [out+28], r0, a0;
})";
    SAME(run_ptx(ptx, 33, 8),
         rows(33, [](u32 t) { return Row{3, 4, 1, 7, 0xff818104, 5, 15, t}; }));
}

static void special_registers()
{
    const char *ptx = HEADER KERNEL(8) R"(
    mov.u32 r0, %lanemask_eq; mov.u32 r1, %lanemask_lt; mov.u32 r2, %lanemask_le; mov.u32 r3, %lanemask_gt;
    st.global.v4.u32 [out], {r0, r1, r2, r3};
    mov.u32 r0, %lanemask_ge; mov.u32 r1, %dynamic_smem_size; activemask.b32 r2;
    mov.u64 a0, %clock64; nanosleep.u32 100; mov.u64 a1, %clock64; setp.le.u64 p, a0, a1;
    mov.u32 r4, %smid; mov.u32 r5, %nsmid; setp.lt.and.u32 p, r4, r5, p;
    mov.u32 r4, %warpid; mov.u32 r5, %nwarpid; set.lt.and.u32.u32 r3, r4, r5, p;
    st.global.v4.u32 [out+16], {r0, r1, r2, r3};
})";
    SAME(run_ptx(ptx, 35, 8, 256), rows(35, [](u32 t) {
             u32 own = 1U << t % 32, below = own - 1;
             return Row{own,    below, below | own,       ~below & ~own,
                        ~below, 256,   t < 32 ? FULL : 7, FULL};
         }));
}

static void first_generation()
{
    const char *ptx = R"(
.version 1.4
.target sm_10, map_f64_to_f32
.file 1 "old.cu"
.entry k (.param .u64 __cudaparm_k_words) {
    .reg .u16 %rh<3>; .reg .u32 %r<4>; .reg .u64 %rd<4>; .reg .f32 %f<4>;
    .shared .align 4 .b8 __cuda_tile[128];
    .loc 1 7 0
$LDWbegin_k:
    mov.u16 %rh1, %tid.x; cvt.u32.u16 %r1, %tid.x; mul.wide.u16 %r2, %rh1, 4;
    cvt.u64.u32 %rd1, %r2; mov.u64 %rd2, __cuda_tile; add.u64 %rd2, %rd2, %rd1;
    cvt.rn.f32.u32 %f1, %r1; mad.f32 %f2, %f1, %f1, 0f3f800000; st.shared.f32 [%rd2+0], %f2;
    bar.sync 0;
    ld.shared.f32 %f3, [__cuda_tile+12]; add.f32 %f3, %f3, %f1; cvt.rzi.u32.f32 %r3, %f3;
    ld.param.u64 %rd3, [__cudaparm_k_words]; mad.wide.u32 %rd3, %r1, 8, %rd3;
    st.global.u32 [%rd3+0], %r3;
    mov.b32 %f1, %r1; add.f32 %f1, %f1, %f1; st.global.f32 [%rd3+4], %f1; // subnormals are flushed
    exit;
$LDWend_k:
})";
    SAME(run_ptx(ptx, 32, 2), rows(32, [](u32 t) { return Row{10 + t, 0}; }));
}

static void before_volta()
{
    const char *ptx = ".version 5.0\n.target sm_52\n.address_size 64\n" KERNEL(4) R"(
    shfl.down.b32 r0|p, t, 3, 0x181f; selp.u32 r1, 1, 0, p;
    setp.lt.u32 p, t, 5; vote.ballot.b32 r2, !p; vote.any.pred q, p; selp.u32 r3, 1, 0, q;
    st.global.v4.u32 [out], {r0, r1, r2, r3};
})";
    SAME(run_ptx(ptx, 64, 4), rows(64, [](u32 t) {
             return Row{t % 8 < 5 ? t + 3 : t, t % 8 < 5, t < 32 ? ~31U : FULL, t < 32};
         }));
}

int main()
{
    calls_and_jumps();
    operands_and_spaces();
    special_registers();
    first_generation();
    before_volta();
    return done();
}
