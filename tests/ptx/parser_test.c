// What the parser makes of text that it accepts.
#include "modules.h"
#include "ptx/instruction.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const PtxModule *parse(void **state, const char *text)
{
    PtxError error;
    ptx_free(*state);
    if (!(*state = ptx_parse(text, strlen(text), &error)))
        fail_msg("%s", error.message);
    return *state;
}

static int free_module(void **state)
{
    ptx_free(*state);
    return 0;
}

static const PtxInstruction *code_of(const PtxModule *module)
{
    return ptx_find_function(module, "k")->instructions.items;
}

static void lays_out_parameters_and_keeps_launch_bounds(void **state)
{
    const PtxModule *module = parse(
        state, HEADER
        ".visible .entry k(.param .u8 a, .param .u64 .ptr .global .align 1 b, .param .u16 c,\n"
        ".param .align 16 .b8 d[20]) .maxntid 64, 2 .minnctapersm 3 .maxnreg 40 { }");
    const PtxFunction *kernel = ptx_find_function(module, "k");
    const uint64_t offsets[] = {0, 8, 16, 32};
    for (size_t i = 0; i < COUNT_OF(offsets); i++)
        assert_int_equal(kernel->signature.parameters.items[i]->offset, offsets[i]);
    assert_int_equal(kernel->kernel.parameter_size, 52);
    assert_memory_equal(kernel->kernel.max_threads, ((uint32_t[]){64, 2, 1}), 12);
    assert_int_equal(kernel->kernel.min_blocks_per_multiprocessor, 3);
    assert_int_equal(kernel->kernel.max_registers, 40);
}

static void evaluates_constants(void **state)
{
    static const struct {
        const char *text;
        int64_t value;
    } cases[] = {
#define MOVE(type, text) KERNEL(".reg ." type " x; mov." type " x, " text ";")
        {MOVE("u64", "0x10 + 010 + 0b11 + 5U"), 32},
        {MOVE("u64", "1 + 2 * 3 << 1 | 1"), 15},
        {MOVE("s64", "-7 / 2"), -3},
        {MOVE("s64", "-8 >> 1"), -4},
        {MOVE("u64", "(.u64) -8 >> 60"), 15},
        {MOVE("u64", "-1 < 0 ? WARP_SZ : 0"), 32},
        {MOVE("u64", "-1 < 0U || !5"), 0},
        {MOVE("s64", "(1 << 63) / -1"), INT64_MIN},
        {MOVE("u16", "-1"), 0xffff},
        {MOVE("f32", "1.5e-1 * 10.0"), 0x3fc00000},
        {MOVE("f32", "0d3FF0000000000000"), 0x3f800000},
        {MOVE("f32", "0f7F800001"), 0x7f800001},
        {MOVE("f64", "-.5"), (int64_t)0xbfe0000000000000},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(code_of(parse(state, cases[i].text))->operands[1].value, cases[i].value);
}

static void fills_initialisers(void **state)
{
    const PtxModule *module =
        parse(state, HEADER ".func f() { }\n"
                            ".global .u16 grid[][3] = {{1, 2}, {3}, {}};\n"
                            ".const .u64 table[3] = {f, generic(grid) + 6, 0};\n"
                            ".global .attribute(.managed) .u8 packed[2] = {7, 0xff00(grid)};");
    const PtxVariable *grid = ptx_find_variable(module, "grid");
    assert_int_equal(grid->size, 18);
    assert_int_equal(grid->initial_size, 8);
    assert_memory_equal(grid->initial, ((uint16_t[]){1, 2, 0, 3}), 8);

    const PtxRelocation *table = ptx_find_variable(module, "table")->relocations.items;
    assert_true(table[0].function == ptx_find_function(module, "f") &&
                table[0].function->is_address_taken);
    assert_true(table[1].variable == grid && table[1].offset == 8 && table[1].addend == 6);
    const PtxVariable *packed = ptx_find_variable(module, "packed");
    const PtxRelocation *byte = packed->relocations.items;
    assert_true(packed->is_managed && byte->offset == 1 && byte->size == 1 && byte->shift == 8);
}

static void gives_a_kernel_the_shared_memory_that_it_reaches(void **state)
{
    const PtxModule *module =
        parse(state, HEADER
              ".shared .b8 unused[1000], direct[3];\n.extern .shared .align 32 .b8 dynamic[];\n"
              ".func f() { .shared .u64 inner[2]; st.shared.u64 [inner], 0; }\n"
              ".entry k() { .reg .u64 u; mov.u64 u, f; t: .callprototype _ (); call u, (), t;\n"
              "st.shared.u8 [direct], 0; st.shared.u8 [dynamic], 0; }\n.entry other() { }");
    const PtxKernel *kernel = &ptx_find_function(module, "k")->kernel;
    assert_int_equal(kernel->static_shared_size, 24);
    assert_int_equal(kernel->dynamic_shared_offset, 32);
    assert_int_equal(ptx_find_function(module, "other")->kernel.static_shared_size, 0);
}

static void scopes_registers_and_labels(void **state)
{
    const PtxInstruction *code =
        code_of(parse(state, KERNEL(".reg .b32 %r<4000000000>; mov.b32 %r1, 0;\n"
                                    "{ .reg .b32 %r<2>; bra L; mov.b32 %r1, %r2; L: }\n"
                                    "{ bra L; } mov.b32 %r1, %r2; L:")));
    assert_int_equal(code[1].operands[0].value, 3);
    assert_int_equal(code[3].operands[0].value, 5);
    assert_int_not_equal(code[2].operands[0].reg, code[0].operands[0].reg);
    assert_int_equal(code[4].operands[0].reg, code[0].operands[0].reg);
    assert_int_equal(code[4].operands[1].reg, code[2].operands[1].reg);
}

static void takes_modifiers_in_any_order(void **state)
{
    const PtxInstruction *code = code_of(parse(
        state, KERNEL("cvt.u32.f32.rzi r, f; atom .add.relaxed.gpu .global.u32 r, [u + -4], 1;\n"
                      "bar.red.popc.u32 r, 0, !p;")));
    assert_true(code[0].mnemonic->types[0] == PTX_U32 && ptx_has(code[0].mnemonic, PTX_MOD_RZI));
    assert_true(code[1].mnemonic->space == PTX_SPACE_GLOBAL && code[1].operands[1].value == -4);
    assert_true(code[2].operands[2].kind == PTX_OPERAND_NONE && code[2].operands[3].is_negated);
}

static void reads_text_as_editors_and_compilers_save_it(void **state)
{
    const PtxModule *module = parse(
        state,
        "\xef\xbb\xbf// gr\xc3\xbc\xc3\x9f"
        "e\r\n.version 8.0\r\n.target sm_80, debug\r\n"
        ".entry k() { /* \xff\r\n */ .loc 2 17 3, function_name $L__info+4, inlined_at 1 9 1\r\n"
        ".loc 2 0 3\r\n.pragma \"nounroll\"; ret; }\r\n"
        ".file 1 \"/a b\" \"c.cu\"\r\n.file 2 \"caf\\303\\251 \\\"\xc3\xa9\\\".cu\", 1, 2\r\n"
        ".section .debug_str { $L__info: .b8 95, 0 .b32 .debug_abbrev }\r\n");
    assert_int_equal(code_of(module)->line, 7);
    assert_int_equal(code_of(module)->source.line, 17);
    assert_string_equal(ptx_source_path(module, 1), "/a b/c.cu");
    assert_string_equal(ptx_source_path(module, 2), "caf\xc3\xa9 \"\xc3\xa9\".cu");
}

static void counts_lines_that_end_with_a_return_alone(void **state)
{
    const PtxModule *module =
        parse(state, "// one\r.version 8.0\r.target sm_80\r.entry k() { /* four\r */\r\nret; }\r");
    assert_int_equal(code_of(module)->line, 6);
}

static void reads_no_further_than_it_is_told(void **state)
{
    PtxError error;
    assert_non_null(*state = ptx_parse(HEADER "rubbish", strlen(HEADER), &error));
}

static void links_units_that_are_joined(void **state)
{
    const PtxModule *module = parse(
        state, HEADER
        ".extern .func f(); .extern .global .u32 shared_name; .global .u32 own = 1;\n"
        ".weak .global .u32 first = 1, strong = 1; .weak .func w() { trap; } .file 1 \"one.cu\"\n"
        ".entry k() { .reg .u64 u; call f; call w; mov.u64 u, own; }\n" HEADER
        ".visible .global .u32 shared_name = 2, strong = 2; .global .u32 own = 2;\n"
        ".weak .global .u32 first = 2; .weak .func w() { } .file 1 \"two.cu\"\n"
        ".visible .func f() { .reg .u64 u; .loc 1 5 0\nmov.u64 u, own; }");
    const PtxInstruction *kernel = code_of(module),
                         *callee = kernel[0].operands[1].function->instructions.items;
    assert_int_equal(kernel[1].operands[1].function->instructions.count, 1);
    assert_int_equal(kernel[2].operands[1].variable->initial[0], 1);
    assert_int_equal(callee->operands[1].variable->initial[0], 2);
    assert_string_equal(ptx_source_path(module, callee->source.file), "two.cu");
    assert_int_equal(ptx_find_variable(module, "shared_name")->initial[0], 2);
    assert_int_equal(ptx_find_variable(module, "first")->initial[0], 1);
    assert_int_equal(ptx_find_variable(module, "strong")->initial[0], 2);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_teardown(name, free_module)
    const struct CMUnitTest tests[] = {
        TEST(lays_out_parameters_and_keeps_launch_bounds),
        TEST(evaluates_constants),
        TEST(fills_initialisers),
        TEST(gives_a_kernel_the_shared_memory_that_it_reaches),
        TEST(scopes_registers_and_labels),
        TEST(takes_modifiers_in_any_order),
        TEST(reads_text_as_editors_and_compilers_save_it),
        TEST(counts_lines_that_end_with_a_return_alone),
        TEST(reads_no_further_than_it_is_told),
        TEST(links_units_that_are_joined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
