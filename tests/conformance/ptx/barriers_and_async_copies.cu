// Named barriers, mbarrier objects, cp.async, and sums of halves under contention.
// flags: -lcuda
#include "run_ptx.h"

// The first warp produces for the second, while the third counts votes by itself.
static void named_barriers()
{
    const char *ptx = HEADER ".shared .u32 slots[32];\n" KERNEL(2) R"(
    mov.u32 r0, %laneid; mov.u32 r1, slots; mad.lo.u32 r1, r0, 4, r1; mov.u32 r2, 0;
    setp.ge.u32 p, t, 64; @p bra third;
    setp.ge.u32 p, t, 32; @p bra second;
    mul.lo.u32 r3, t, t; st.shared.u32 [r1], r3; barrier.arrive 1, 64; bra all;
second: barrier.sync 1, 64; ld.shared.u32 r2, [r1]; bra all;
third: setp.lt.u32 p, r0, 7; bar.red.popc.u32 r2, 2, 32, !p;
all: setp.ne.u32 p, t, 70; barrier.red.and.pred q, 0, p; selp.u32 r3, 1, 0, q;
    barrier.red.or.pred q, 0, !p; @q add.u32 r3, r3, 2;
    st.global.v2.u32 [out], {r2, r3};
})";
    SAME(run_ptx(ptx, 96, 2), rows(96, [](u32 t) {
             return Row{t < 32 ? 0 : t < 64 ? (t - 32) * (t - 32) : 25, 2};
         }));
}

// Every thread adds to a sum in each of three phases. The last warp drops out after the first.
static void mbarrier_phases()
{
    const char *ptx = HEADER ".shared .b64 gate, spare; .shared .u32 sums[3];\n" KERNEL(4) R"(
    setp.eq.u32 p, t, 0;
    @p mbarrier.init.shared.b64 [gate], 96; @p mbarrier.init.shared.b64 [spare], 9;
    @p st.shared.u32 sums[0], 0; @p st.shared.u32 sums[1], 0; @p st.shared.u32 sums[2], 0;
    bar.sync 0;
    mov.u32 r3, 0;
    @p mbarrier.arrive.noComplete.shared.b64 a0, [spare], 2;
    @p mbarrier.arrive.noComplete.shared.b64 a0, [spare], 3;
    @p mbarrier.pending_count.b64 r3, a0;
    red.shared.add.u32 [sums], 1;
    setp.ge.u32 p, t, 64; @p mbarrier.arrive_drop.shared.b64 _, [gate]; @p exit;
    mbarrier.arrive.shared.b64 a0, [gate];
first: mbarrier.test_wait.shared.b64 q, [gate], a0; @!q bra first;
    ld.shared.u32 r0, sums[0]; red.shared.add.u32 [sums+4], 2;
    cvta.shared.u64 a1, gate; mbarrier.arrive.b64 _, [a1];
second: mbarrier.test_wait.parity.b64 q, [a1], 1; @!q bra second;
    ld.shared.u32 r1, sums[1]; red.shared.add.u32 [sums+8], 3;
    cp.async.mbarrier.arrive.noinc.shared.b64 [gate];
third: mbarrier.test_wait.parity.shared.b64 q, [gate], 0; @!q bra third;
    ld.shared.u32 r2, sums[2];
    st.global.v4.u32 [out], {r0, r1, r2, r3};
})";
    SAME(run_ptx(ptx, 96, 4),
         rows(96, [](u32 t) { return t < 64 ? Row{96, 128, 192, t ? 0U : 7U} : Row(4); }));
}

static void copies_that_fill_with_zeros()
{
    const char *ptx = HEADER R"(
.global .align 16 .u32 source[4] = {0x11111111, 0x22222222, 0x33333333, 0x44444444};
.shared .align 16 .b8 tile[544];
)" KERNEL(8) R"(
    mov.u32 r0, tile; mad.lo.u32 r0, t, 32, r0;
    st.shared.v4.u32 [r0], {9, 9, 9, 9}; st.shared.v4.u32 [r0+16], {9, 9, 9, 9};
    setp.lt.u32 p, t, 4;
    cp.async.cg.shared.global [r0], [source], 16, t;
    cp.async.ca.shared.global [r0+16], [source+8], 8, p;
    cp.async.commit_group;
    cp.async.ca.shared.global.L2::128B [r0+24], [source+4], 4;
    cp.async.wait_all;
    ld.shared.v4.u32 {r1, r2, r3, r4}, [r0]; st.global.v4.u32 [out], {r1, r2, r3, r4};
    ld.shared.v4.u32 {r1, r2, r3, r4}, [r0+16]; st.global.v4.u32 [out+16], {r1, r2, r3, r4};
})";
    SAME(run_ptx(ptx, 17, 8), rows(17, [](u32 t) {
             const u32 source[] = {0x11111111, 0x22222222, 0x33333333, 0x44444444};
             Row row = {0, 0, 0, 0, t < 4 ? 0 : source[2], t < 4 ? 0 : source[3], source[1], 9};
             memcpy(row.data(), source, t);
             return row;
         }));
}

static void contended_halves()
{
    const char *ptx = HEADER ".global .align 4 .b16 sums[4];\n" KERNEL(2) R"(
    .reg .b16 one; mov.b16 one, 0x3c00; mov.b32 r0, 0x40003c00;
    red.global.add.noftz.f16x2 [sums], r0; red.global.add.noftz.f16 [sums+6], one;
    bar.sync 0;
    ld.volatile.global.u32 r0, [sums]; ld.volatile.global.u32 r1, [sums+4];
    st.global.v2.u32 [out], {r0, r1};
})";
    SAME(run_ptx(ptx, 128, 2), rows(128, [](u32) { return Row{0x5c005800, 0x58000000}; }));
}

int main()
{
    named_barriers();
    mbarrier_phases();
    copies_that_fill_with_zeros();
    contended_halves();
    return done();
}
