// Bad PTX, and PTX that the CPU device cannot run, is refused with its line and its cause.
#include "modules.h"
#include "simt/lower/lower.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

typedef struct Refusal {
    const char *text, *message;
} Refusal;

static void expect_refusals(PtxStatus status, const Refusal *cases, size_t count)
{
    for (const Refusal *refusal = cases; refusal < cases + count; refusal++) {
        PtxError error;
        assert_null(ptx_parse(refusal->text, strlen(refusal->text), &error));
        assert_string_equal(error.message, refusal->message);
        assert_int_equal(error.status, status);
    }
}

static void refuses_malformed_modules(void **state)
{
    (void)state;
    static const Refusal cases[] = {
        {"", "line 1: expected .version, but the text ends"},
        {"\177ELF", "line 1: the byte 0x7f is not PTX text"},
        {".version 8", "line 1: '8' is not a version"},
        {".version 8.0\n.target gfx90a", "line 2: unknown target 'gfx90a'"},
        {".version 8.0 .target sm_80 .address_size 32",
         "line 1: only 64-bit addresses are supported"},
        {HEADER "/* open\n\n", "line 4: the comment does not end"},
        {HEADER ".file 1 \"open\n", "line 4: the string does not end"},
        {HEADER ".entry k() {\nret;",
         "line 5: expected an instruction, a declaration or '}', but the text ends"},
        {HEADER ".entry k() {}\n.entry k() {}", "line 5: 'k' is defined twice"},
        {HEADER ".func f();\n.func f(.reg .u32 x) {}", "line 5: 'f' was declared differently"},
        {HEADER ".entry k() .reqnctapercluster 2 {}",
         "line 4: expected '{' before '.reqnctapercluster'"},
        {HEADER ".entry k(.param .b8 a[40000]) {}",
         "line 4: the parameters of 'k' take more than 32764 bytes"},
        {HEADER ".global .u32 x[2] = {1, 2, 3};", "line 4: too many values for 'x'"},
        {HEADER ".global .u32 x = 1 / 0;", "line 4: division by zero"},
        {HEADER ".global .u64 x = 99999999999999999999;",
         "line 4: '99999999999999999999' is not a number that fits 64 bits"},
        {HEADER ".shared .u32 x = 1;", "line 4: 'x' cannot have an initialiser"},
        {HEADER ".global .align 3 .u32 x;", "line 4: the alignment 3 is not a power of two"},
    };
    expect_refusals(PTX_INVALID, cases, COUNT_OF(cases));
}

static void refuses_malformed_instructions(void **state)
{
    (void)state;
    static const Refusal cases[] = {
        {KERNEL("wgmma.fence.sync.aligned;"),
         "line 5: wgmma.fence.sync.aligned: unknown or unsupported instruction"},
        {KERNEL("mul.u32 r, r, r;"),
         "line 5: mul.u32: no supported form of mul has these modifiers and types"},
        {KERNEL("cvt.rn.u32.f32 r, f;"),
         "line 5: cvt.rn.u32.f32: no supported form of cvt has these modifiers and types"},
        {KERNEL("add.bf16x2 b, b, b;"),
         "line 5: add.bf16x2: needs .target sm_90 or later, not sm_80"},
        {KERNEL("shfl.up.b32 b, b, 1, 0;"),
         "line 5: shfl.up.b32: this form does not exist after sm_62"},
        {KERNEL("add.u32 r, r;"), "line 5: add.u32: too few operands"},
        {KERNEL("add.u32 r, r, r, r;"), "line 5: add.u32: too many operands"},
        {KERNEL("add.u32 r, r, r\nret;"), "line 6: add.u32: expected ',' or ';' before 'ret'"},
        {KERNEL("add.u32 r, r, f;"),
         "line 5: add.u32: a .f32 register stands where a .u32 is needed"},
        {KERNEL("add.f32 f, f, 1;"), "line 5: add.f32: an integer constant cannot be a .f32"},
        {KERNEL("add.u32 1, r, r;"), "line 5: add.u32: the destination must be a register"},
        {KERNEL(".reg .b32 %r<4>; mov.b32 %r4, 0;"), "line 5: mov.b32: '%r4' is not declared"},
        {KERNEL("ld.global.v2.u32 r, [u];"), "line 5: ld.global.v2.u32: expected a vector of 2"},
        {KERNEL("ld.global.u32 r, [r];"),
         "line 5: ld.global.u32: only 64-bit addresses are supported"},
        {KERNEL("ld.shared.u64 u, [a];"), "line 5: ld.shared.u64: 'a' is not in the .shared space"},
        {KERNEL("vadd2.u32.u32.u32 r, r.b0, r, r;"),
         "line 5: vadd2.u32.u32.u32: the selector does not suit this instruction"},
        {KERNEL("@r ret;"), "line 5: a guard must be a .pred register"},
        {KERNEL("bra inner;\n{ inner: }"), "line 5: there is no label 'inner'"},
        {KERNEL("L: L:"), "line 5: 'L' is declared twice"},
        {KERNEL("t: .callprototype _ (.param .b32 _); call u, (), t;"),
         "line 5: call: expected 1 arguments, not 0"},
    };
    expect_refusals(PTX_INVALID, cases, COUNT_OF(cases));
}

static void tells_a_newer_version_from_bad_text(void **state)
{
    (void)state;
    const Refusal newer = {".version 9.1\n.target sm_200 ?",
                           "line 1: PTX 9.1 is not supported; the newest is 9.0"};
    expect_refusals(PTX_UNSUPPORTED_VERSION, &newer, 1);
}

static void refuses_what_is_past_its_limits(void **state)
{
    (void)state;
    Arena arena = {0};
    enum { DEPTH = 100000 };
    char *braces = memset(arena_alloc(&arena, DEPTH + 1, 1), '{', DEPTH);
    char *parentheses = memset(arena_alloc(&arena, DEPTH + 1, 1), '(', DEPTH);
    const Refusal cases[] = {
        {arena_printf(&arena, KERNEL("%s"), braces), "line 5: nested more than 200 deep"},
        {arena_printf(&arena, HEADER ".global .u32 x = %s", parentheses),
         "line 4: nested more than 200 deep"},
        {HEADER ".global .u64 x[1 << 32][1 << 32];",
         "line 4: 'x' is larger than 1099511627776 bytes"},
        {HEADER ".global .u8 x[2][1 << 31] = {{0}, {1}};",
         "line 4: initialisers fill more than 1073741824 bytes"},
    };
    expect_refusals(PTX_TOO_LARGE, cases, COUNT_OF(cases));
    arena_release(&arena);
}

static bool lowers(Arena *arena, const PtxModule *module)
{
    if (setjmp(arena->bailout->jump))
        return false;
    return lower_kernel(arena, module, ptx_find_function(module, "k")) != NULL;
}

static void refuses_kernels_that_cannot_run(void **state)
{
    (void)state;
    static const Refusal cases[] = {
        {HEADER ".extern .func cudaLaunchDevice();\n.entry k() { call cudaLaunchDevice; }",
         "line 4: the module does not define 'cudaLaunchDevice'"},
        {KERNEL(".extern .global .u32 x; ld.u32 r, [x];"),
         "line 5: ld.u32: the module does not define 'x'"},
        {KERNEL("st.param.u64 [a], u;"),
         "line 5: st.param.u64: constants and a kernel's parameters cannot be written"},
        {KERNEL(".param .b32 x; st.param.u32 [x+4], r;"),
         "line 5: st.param.u32: the access is misaligned or outside 'x'"},
        {KERNEL(".local .b8 x[600000];"),
         "line 4: 'k' needs more than 524288 bytes of local memory"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        PtxError error;
        PtxModule *module = ptx_parse(cases[i].text, strlen(cases[i].text), &error);
        assert_non_null(module);
        Bailout bailout;
        Arena arena = {.bailout = &bailout};
        assert_false(lowers(&arena, module));
        assert_string_equal(bailout.message, cases[i].message);
        arena_release(&arena);
        ptx_free(module);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refuses_malformed_modules),
        cmocka_unit_test(refuses_malformed_instructions),
        cmocka_unit_test(tells_a_newer_version_from_bad_text),
        cmocka_unit_test(refuses_what_is_past_its_limits),
        cmocka_unit_test(refuses_kernels_that_cannot_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
