// What the passes find out about small kernels. Results are checked elsewhere, by running them: a
// miss here would only be slow.
#include "ptx/module.h"
#include "simt/address.h"
#include "simt/frame.h"
#include "simt/lower/lower.h"
#include "simt/pipeline.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define DYNAMIC INT64_MIN

static Arena arena;

static int release(void **state)
{
    (void)state;
    arena_release(&arena);
    return 0;
}

// The body finds x and y, the parameter n and the pointer `out` in registers of those names.
static IrFunction *compile_with(const char *functions, const char *body, BlockShape block)
{
    const char *text = arena_printf(&arena,
                                    ".version 7.0\n.target sm_80\n.address_size 64\n%s\n"
                                    ".entry k(.param .u64 out_, .param .u32 n_) {\n"
                                    ".reg .b32 x, y, n, r, s; .reg .b64 out, a; .reg .pred p;\n"
                                    "mov.u32 x, %%tid.x; mov.u32 y, %%tid.y;\n"
                                    "ld.param.u32 n, [n_]; ld.param.u64 out, [out_];\n%s\n}",
                                    functions, body);
    PtxError error;
    PtxModule *module = ptx_parse(text, strlen(text), &error);
    if (!module)
        fail_msg("%s", error.message);
    IrFunction *kernel = lower_kernel(&arena, module, ptx_find_function(module, "k"));
    run_pipeline(kernel, &(CompileOptions){.block = block});
    ptx_free(module);
    return kernel;
}

static IrFunction *compile(const char *body, uint32_t x, uint32_t y)
{
    return compile_with("", body, (BlockShape){{x, y, 1}});
}

static unsigned count(const IrFunction *kernel, IrOp op, const IrInst **last)
{
    unsigned found = 0;
    IR_EACH_BLOCK (block, kernel)
        IR_EACH_INST (inst, block)
            if (inst->op == op) {
                found++;
                if (last)
                    *last = inst;
            }
    return found;
}

static const IrInst *last_of(const IrFunction *kernel, IrOp op)
{
    const IrInst *last = NULL;
    assert_true(count(kernel, op, &last));
    return last;
}

// The shape of what the body leaves in r.
static Shape shape_after(const char *body, uint32_t x, uint32_t y)
{
    const char *stored = arena_printf(&arena, "%s st.global.u32 [out], r;", body);
    return last_of(compile(stored, x, y), IR_STORE)->args[1]->shape;
}

static void check_steps(Shape shape, const int64_t *steps)
{
    assert_int_equal(shape.kind, SHAPE_LINEAR);
    for (int k = 0; k < LANE_BITS; k++)
        assert_int_equal(shape.dynamic >> k & 1 ? DYNAMIC : shape.steps[k], steps[k]);
}

#define ASSERT_STEPS(shape, ...) check_steps(shape, (int64_t[LANE_BITS]){__VA_ARGS__})
#define ASSERT_VARYING(shape) assert_int_equal((shape).kind, SHAPE_VARYING)

static void indices_are_linear(void **state)
{
    (void)state;
    ASSERT_STEPS(shape_after("mad.lo.u32 r, y, n, x;", 16, 16), 1, 2, 4, 8, DYNAMIC);
    ASSERT_STEPS(shape_after("mad.lo.u32 r, y, 100, x;", 8, 8), 1, 2, 4, 100, 200);
    ASSERT_STEPS(shape_after("mad.lo.u32 r, y, n, x;", 96, 4), 1, 2, 4, 8, 16);
    ASSERT_STEPS(shape_after("shr.u32 r, x, 3;", 256, 1), 0, 0, 0, 1, 2);
    ASSERT_STEPS(shape_after("rem.s32 r, x, 4;", 256, 1), 1, 2);
    ASSERT_STEPS(shape_after("xor.b32 r, x, 2;", 256, 1), 1, -2, 4, 8, 16);
    ASSERT_STEPS(shape_after("shl.b32 r, n, 8; or.b32 r, r, x;", 256, 1), 1, 2, 4, 8, 16);
}

static void carries_between_lanes_are_varying(void **state)
{
    (void)state;
    ASSERT_VARYING(shape_after("add.u32 r, x, 1; and.b32 r, r, 31;", 256, 1));
    ASSERT_VARYING(shape_after("add.u32 r, x, n; shr.u32 r, r, 5;", 256, 1));
    ASSERT_VARYING(shape_after("mov.u32 r, x;", 20, 20));
}

static void aligned_thresholds_are_uniform(void **state)
{
    (void)state;
    ASSERT_STEPS(shape_after("setp.lt.u32 p, x, 64; selp.u32 r, n, 7, p;", 256, 1), 0);
    ASSERT_STEPS(shape_after("setp.gt.u32 p, x, 31; selp.u32 r, n, 7, p;", 256, 1), 0);
    ASSERT_VARYING(shape_after("setp.gt.u32 p, x, 32; selp.u32 r, n, 7, p;", 256, 1));
}

static void a_counter_is_varying_only_after_lanes_leave_apart(void **state)
{
    (void)state;
    const char *loop = "mov.u32 r, 0; L: add.u32 r, r, 1; %s setp.lt.u32 p, r, %s; @p bra L;";
    ASSERT_STEPS(shape_after(arena_printf(&arena, loop, "", "n"), 64, 1), 0);
    ASSERT_VARYING(shape_after(arena_printf(&arena, loop, "", "x"), 64, 1));
    IrFunction *inside = compile(arena_printf(&arena, loop, "st.global.u32 [out], r;", "x"), 64, 1);
    ASSERT_STEPS(last_of(inside, IR_STORE)->args[1]->shape, 0);
}

static void a_walking_pointer_keeps_its_narrow_index(void **state)
{
    (void)state;
    IrFunction *kernel = compile("add.u32 r, x, n; mad.wide.s32 a, r, 4, out; mov.u32 s, 0;"
                                 "L: st.global.u32 [a], s; add.u64 a, a, 128; add.u32 s, s, 1;"
                                 "setp.lt.u32 p, s, n; @p bra L;",
                                 32, 1);
    const IrInst *address = last_of(kernel, IR_STORE)->args[0];
    assert_int_equal(address_term_count(address), 1);
    AddressTerm term = address_term(address, 0);
    assert_true(term.is_signed && term.index->bits == 32 && ir_is_const(term.scale, 4));
    ASSERT_STEPS(term.index->shape, 1, 2, 4, 8, 16);
    ASSERT_STEPS(address->args[0]->shape, 0);
}

static void only_lanes_that_may_be_apart_exchange(void **state)
{
    (void)state;
    const char *body = "setp.lt.u32 p, x, n; %s shfl.sync.down.b32 r, x, 1, 31, -1;"
                       "st.global.u32 [out], r; L: st.global.u32 [out + 4], n;";
    assert_int_equal(count(compile(arena_printf(&arena, body, ""), 64, 1), IR_EXCHANGE, NULL), 0);
    assert_int_equal(
        count(compile(arena_printf(&arena, body, "@p ret;"), 64, 1), IR_EXCHANGE, NULL), 0);
    assert_int_equal(
        count(compile(arena_printf(&arena, body, "@p bra L;"), 64, 1), IR_EXCHANGE, NULL), 1);
}

static void only_loops_that_poll_yield(void **state)
{
    (void)state;
    const char *loop = "mov.u32 s, 0; L: atom.global.add.u32 r, [out], 1; add.u32 s, s, 1;"
                       "setp.lt.u32 p, %s, n; @p bra L;";
    assert_int_equal(count(compile(arena_printf(&arena, loop, "s"), 32, 1), IR_YIELD, NULL), 0);
    assert_int_equal(count(compile(arena_printf(&arena, loop, "r"), 32, 1), IR_YIELD, NULL), 1);
}

static void the_frame_holds_what_crosses_a_barrier(void **state)
{
    (void)state;
    Frame frame = plan_frame(compile("mul.lo.u32 r, x, x; mul.lo.u32 s, r, r; bar.sync 0;"
                                     "add.u32 s, s, n; st.global.u32 [out], s;",
                                     64, 1));
    assert_int_equal(frame.points.count, 2);
    assert_int_equal(frame.points.items[1].wait, CPU_WAIT_BLOCK);
    assert_int_equal(frame.points.items[1].slot_count, 1);
    assert_int_equal(frame.bytes, CPU_WARP_LANES * sizeof(uint32_t));
}

static void only_recursion_needs_a_stack(void **state)
{
    (void)state;
    const char *function = ".func (.reg .b32 r) f(.reg .b32 v) { .reg .pred p; mov.u32 r, v;"
                           "setp.gt.u32 p, v, 1; shr.u32 v, v, 1; %s add.u32 r, r, v; ret; }";
    const char *body = "call (r), f, (x); call (r), f, (r); st.global.u32 [out], r;";
    BlockShape block = {{32, 1, 1}};
    assert_false(compile_with(arena_printf(&arena, function, ""), body, block)->has_stack);
    assert_true(compile_with(arena_printf(&arena, function, "@p call (r), f, (v);"), body, block)
                    ->has_stack);
}

static void a_cycle_with_two_entries_becomes_one_loop(void **state)
{
    (void)state;
    IrFunction *kernel = compile("mov.u32 r, x; setp.lt.u32 p, x, n; @p bra B;"
                                 "A: mul.lo.u32 r, r, 3; B: add.u32 r, r, 1;"
                                 "setp.lt.u32 p, r, 1000; @p bra A; st.global.u32 [out], r;",
                                 32, 1);
    unsigned headers = 0;
    IR_EACH_BLOCK (block, kernel)
        headers += ir_is_header(block);
    assert_int_equal(headers, 1);
    assert_int_equal(count(kernel, IR_MUL, NULL), 1);
}

#define GATHER "and.b32 s, r, 252; mad.wide.u32 a, s, 1, out; ld.global.u32 r, [a];"
#define LEAVE_IF(bit) "and.b32 s, r, " #bit "; setp.eq.u32 p, s, 0; @p bra END;"

static void a_lanewise_region_stays_scalar_after_another(void **state)
{
    (void)state;
    // The first region loads n, and the fence keeps the second apart from it.
    const char *body = "mov.u32 r, x;" GATHER LEAVE_IF(1) GATHER GATHER GATHER
        "ld.global.u32 n, [out];" LEAVE_IF(2) "membar.cta;" LEAVE_IF(4) GATHER GATHER GATHER GATHER
        "add.u32 s, r, n; mad.wide.u32 a, s, 4, out; red.global.add.u32 [a], r; END: ret;";
    IrFunction *kernel = compile(body, 64, 1);
    assert_int_equal(count(kernel, IR_POPC, NULL), 2);
    const IrInst *atomic = last_of(kernel, IR_ATOMIC);
    assert_true(atomic->is_single && ir_is_uniform(atomic->args[0]));
}

static void threads_that_do_the_same_run_once(void **state)
{
    (void)state;
    static const struct {
        const char *body;
        unsigned branches;
    } cases[] = {
        {"ld.global.u32 r, [a]; add.u32 r, r, 1; st.global.u32 [a], r;", 1},
        {"st.global.u32 [a], y;", 0},
        {"red.global.add.u32 [a], 1;", 0},
        {"st.volatile.global.u32 [a], n;", 0},
        {"mov.u32 r, %warpid; st.global.u32 [a], r;", 0},
        {"bar.red.popc.u32 r, 0, 1; st.global.u32 [a], r;", 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *body = arena_printf(&arena, "mad.wide.u32 a, x, 4, out; %s", cases[i].body);
        assert_int_equal(count(compile(body, 32, 8), IR_BRANCH, NULL), cases[i].branches);
    }
}

static void only_doubling_loops_are_unrolled(void **state)
{
    (void)state;
    const char *loop = "mov.u32 s, 1; mov.u32 y, %%ntid.x; L: bar.sync 0; st.global.u32 [out], s;"
                       "%s setp.lt.u32 p, s, %s; @p bra L;";
    const char *doubles = "shl.b32 s, s, 1;", *counts = "add.u32 s, s, 10;";
    assert_int_equal(
        count(compile(arena_printf(&arena, loop, doubles, "y"), 64, 1), IR_BARRIER, NULL), 6);
    assert_int_equal(
        count(compile(arena_printf(&arena, loop, doubles, "n"), 64, 1), IR_BARRIER, NULL), 1);
    assert_int_equal(
        count(compile(arena_printf(&arena, loop, counts, "y"), 64, 1), IR_BARRIER, NULL), 1);
}

static void short_branches_on_data_become_selects(void **state)
{
    (void)state;
    const char *body = "mov.u32 r, x;" GATHER "setp.lt.u32 p, %s, n; @p bra L; %s r, r, n;"
                       "L: bar.sync 0; st.global.u32 [out], r;";
    assert_int_equal(
        count(compile(arena_printf(&arena, body, "r", "add.u32"), 64, 1), IR_BRANCH, NULL), 0);
    assert_int_equal(
        count(compile(arena_printf(&arena, body, "r", "div.u32"), 64, 1), IR_BRANCH, NULL), 1);
    assert_int_equal(
        count(compile(arena_printf(&arena, body, "x", "add.u32"), 64, 1), IR_BRANCH, NULL), 1);
}

static void the_next_blocks_tile_is_prefetched(void **state)
{
    (void)state;
    const char *body = "mov.u32 r, %s; mad.lo.u32 r, r, 64, x; mad.wide.u32 a, r, 4, out;"
                       "ld.global.u32 r, [a]; %s st.global.u32 [out], r;";
    assert_int_equal(count(compile(arena_printf(&arena, body, "%ctaid.x", "bar.sync 0;"), 64, 1),
                           IR_PREFETCH, NULL),
                     1);
    assert_int_equal(
        count(compile(arena_printf(&arena, body, "%ctaid.x", ""), 64, 1), IR_PREFETCH, NULL), 0);
    assert_int_equal(
        count(compile(arena_printf(&arena, body, "n", "bar.sync 0;"), 64, 1), IR_PREFETCH, NULL),
        0);
}

static void a_transposing_kernel_prefetches_for_a_later_block(void **state)
{
    (void)state;
    const char *body = "mov.u32 r, %%ctaid.x; mad.lo.u32 x, r, 16, x; mad.lo.u32 r, y, n, x;"
                       "mad.wide.u32 a, r, 4, out; ld.global.u32 s, [a]; mad.lo.u32 r, %s;"
                       "mad.wide.u32 a, r, 4, out; st.global.u32 [a], s;";
    IrFunction *transposes = compile(arena_printf(&arena, body, "x, n, y"), 16, 16);
    assert_int_equal(count(transposes, IR_PREFETCH, NULL), 2);
    assert_true(last_of(transposes, IR_PREFETCH)->imm);
    IrFunction *along_rows = compile(arena_printf(&arena, body, "y, 99, x"), 16, 16);
    assert_int_equal(count(along_rows, IR_PREFETCH, NULL), 0);
}

static void blocks_run_by_rows_unless_lanes_go_down_columns(void **state)
{
    (void)state;
    const char *body = "mad.lo.u32 r, %s; mad.wide.u32 a, r, 4, out; st.global.u32 [a], n;";
    assert_true(compile(arena_printf(&arena, body, "y, n, x"), 16, 16)->runs_by_rows);
    assert_false(compile(arena_printf(&arena, body, "x, n, y"), 16, 16)->runs_by_rows);
}

static void additions_are_deferred_unless_they_are_published(void **state)
{
    (void)state;
    const char *body = "atom.global.add.u32 r, [out], x; %s";
    IrFunction *alone = compile(arena_printf(&arena, body, ""), 64, 1);
    assert_true(alone->defers && !alone->touches.count);
    IrFunction *followed =
        compile(arena_printf(&arena, body, "st.global.u32 [out + 4], n;"), 64, 1);
    assert_true(followed->defers && followed->touches.count == 2);
    assert_false(compile(arena_printf(&arena, body, "membar.gl;"), 64, 1)->defers);
    assert_false(compile(arena_printf(&arena, body, "st.global.u32 [out], r;"), 64, 1)->defers);
}

static unsigned turns_between(const char *read, const char *between, const char *written,
                              uint32_t threads)
{
    const char *body = arena_printf(&arena,
                                    ".shared .b32 cells[512]; mov.u32 s, cells;"
                                    "mad.lo.u32 s, x, 4, s; bar.sync 0; ld.shared.u32 r, [%s]; %s"
                                    "st.shared.u32 [%s], r;",
                                    read, between, written);
    return count(compile(body, threads, 1), IR_YIELD, NULL);
}

static void warps_get_a_turn_only_before_a_common_result_is_overwritten(void **state)
{
    (void)state;
    assert_int_equal(turns_between("cells", "", "s", 256), 1);
    assert_int_equal(turns_between("cells", "", "s", 32), 0);
    assert_int_equal(turns_between("cells", "bar.sync 0;", "s", 256), 0);
    assert_int_equal(turns_between("cells + 1024", "", "s", 256), 0);
    assert_int_equal(turns_between("cells", "setp.ge.u32 p, x, 32; @p ret;", "s", 256), 1);
    assert_int_equal(turns_between("s + 4", "", "s", 256), 0);
}

static void the_processor_flushes_unless_an_instruction_minds(void **state)
{
    (void)state;
    const char *body = "mul.ftz.f32 r, x, n; %s r, r, n; st.global.u32 [out], r;";
    assert_int_equal(compile(arena_printf(&arena, body, "add.ftz.f32"), 32, 1)->processor_flushes,
                     CPU_CAN_FLUSH);
    assert_false(compile(arena_printf(&arena, body, "add.f32"), 32, 1)->processor_flushes);
    assert_false(compile(arena_printf(&arena, body, "add.rp.ftz.f32"), 32, 1)->processor_flushes);
}

static bool flushes_with_doubles(const char *steps)
{
    const char *body = arena_printf(&arena,
                                    ".reg .f64 d, e; mul.ftz.f32 r, x, n; cvt.ftz.f64.f32 d, r; %s"
                                    "cvt.rn.ftz.f32.f64 r, d; st.global.u32 [out], r;",
                                    steps);
    return compile(body, 32, 1)->processor_flushes;
}

static void doubles_allow_flushing_only_if_they_cannot_be_subnormal(void **state)
{
    (void)state;
    assert_int_equal(flushes_with_doubles("mul.f64 e, d, 0.1; st.global.f64 [out], e;"),
                     CPU_CAN_FLUSH);
    assert_int_equal(flushes_with_doubles("again: add.f64 e, e, d; setp.lt.f64 p, e, 9.0;"
                                          "@p bra again;"),
                     CPU_CAN_FLUSH);
    assert_false(flushes_with_doubles("mul.f64 e, d, 1e-290;"));
    assert_false(flushes_with_doubles("div.rn.f64 e, d, 1e290;"));
    assert_false(flushes_with_doubles("ld.global.f64 d, [out];"));
    assert_false(flushes_with_doubles("again: mul.f64 d, d, 0.5; setp.gt.f64 p, d, 0.0;"
                                      "@p bra again;"));
    assert_false(flushes_with_doubles("cvt.rn.f32.f64 s, d;"));
    assert_false(flushes_with_doubles("red.global.add.f64 [out], d;"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(indices_are_linear),
        cmocka_unit_test(carries_between_lanes_are_varying),
        cmocka_unit_test(aligned_thresholds_are_uniform),
        cmocka_unit_test(a_counter_is_varying_only_after_lanes_leave_apart),
        cmocka_unit_test(a_walking_pointer_keeps_its_narrow_index),
        cmocka_unit_test(only_lanes_that_may_be_apart_exchange),
        cmocka_unit_test(only_loops_that_poll_yield),
        cmocka_unit_test(the_frame_holds_what_crosses_a_barrier),
        cmocka_unit_test(only_recursion_needs_a_stack),
        cmocka_unit_test(threads_that_do_the_same_run_once),
        cmocka_unit_test(a_cycle_with_two_entries_becomes_one_loop),
        cmocka_unit_test(a_lanewise_region_stays_scalar_after_another),
        cmocka_unit_test(only_doubling_loops_are_unrolled),
        cmocka_unit_test(short_branches_on_data_become_selects),
        cmocka_unit_test(the_next_blocks_tile_is_prefetched),
        cmocka_unit_test(a_transposing_kernel_prefetches_for_a_later_block),
        cmocka_unit_test(blocks_run_by_rows_unless_lanes_go_down_columns),
        cmocka_unit_test(additions_are_deferred_unless_they_are_published),
        cmocka_unit_test(warps_get_a_turn_only_before_a_common_result_is_overwritten),
        cmocka_unit_test(the_processor_flushes_unless_an_instruction_minds),
        cmocka_unit_test(doubles_allow_flushing_only_if_they_cannot_be_subnormal),
    };
    return cmocka_run_group_tests(tests, NULL, release);
}
