// See cases.h.
#include "cases.h"

#include "base/map.h"
#include "base/text.h"
#include "ptx/pattern.h"

#include <assert.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct Writer {
    Arena *arena;
    Case *test;
    uint64_t random;
    Stream next_stream;
    Words before, after; // lines around the instruction
    bool has_merge;
} Writer;

#define ADD_LINE(writer, lines, ...) \
    WORDS_ADD((writer)->arena, &(writer)->lines, arena_printf((writer)->arena, __VA_ARGS__))

// Control flow, barriers and the like give no value to compare. tests/conformance has them.
static bool computes_values(PtxOpcode opcode)
{
    return opcode <= PTX_CVT_PACK || (opcode >= PTX_LD && opcode <= PTX_RED) ||
           (opcode >= PTX_SHFL && opcode <= PTX_ELECT) ||
           (opcode >= PTX_VADD && opcode <= PTX_VSET4);
}

// These need memory or an operand that a case does not set up.
static bool is_left_out(Span word)
{
    static const char *const words[] = {"const", "param", "param::entry", "param::func",
                                        "mmio",  "nc",    "b128",         "L2::cache_hint"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (span_equals(word, span_of(words[i])))
            return true;
    return false;
}

// An H100 emulates the scalar video instructions, and in these forms departs from the PTX ISA.
// Heddle follows the ISA, as video_test.c checks.
static bool gpu_departs_from_isa(const Case *test)
{
    const PtxMnemonic *mnemonic = &test->mnemonic;
    return mnemonic->opcode >= PTX_VADD && mnemonic->opcode < PTX_VADD2 &&
           (ptx_has(mnemonic, PTX_MOD_SAT) || ptx_pick(mnemonic, PTX_MOD_MIN, PTX_MOD_MAX) ||
            ptx_pick(mnemonic, PTX_MOD_SHR7, PTX_MOD_SHR15) || strstr(test->name, " r.h1"));
}

static const char *write_source(Writer *w, PtxType type)
{
    Case *test = w->test;
    const char *name = arena_printf(w->arena, "%c", 'a' + test->source_count);
    Source source = test->sources[test->source_count++] = (Source){type, w->next_stream};
    w->next_stream = w->next_stream < STREAM_FIFTH ? w->next_stream + 1 : STREAM_THIRD;
    unsigned bits = plane_bits(type);
    size_t offset = source_offset(source);
    if (type == PTX_PRED)
        ADD_LINE(w, before,
                 ".reg .pred %s; ld.global.b32 word, [in32+%zu]; setp.ne.b32 %s, word, 0;", name,
                 offset, name);
    else
        ADD_LINE(w, before, ".reg .b%u %s; ld.global.b%u %s, [in%u+%zu];", bits, name, bits, name,
                 bits, offset);
    return name;
}

static const char *write_result(Writer *w, PtxType type)
{
    Case *test = w->test;
    const char *name = arena_printf(w->arena, "%c", 'r' + test->result_count);
    unsigned bits = plane_bits(type), offset = test->result_count * PLANE_BYTES;
    test->results[test->result_count++] = type;
    if (type == PTX_PRED) {
        ADD_LINE(w, before, ".reg .pred %s;", name);
        ADD_LINE(w, after, "selp.b32 word, 1, 0, %s; st.global.b32 [out32+%u], word;", name,
                 offset);
    } else {
        ADD_LINE(w, before, ".reg .b%u %s;", bits, name);
        ADD_LINE(w, after, "st.global.b%u [out%u+%u], %s;", bits, bits, offset, name);
    }
    return name;
}

// The thread's own cell, filled before the instruction and read back after it.
static const char *write_address(Writer *w)
{
    const PtxMnemonic *mnemonic = &w->test->mnemonic;
    PtxType type = mnemonic->types[0];
    const char *space = ptx_space_names[mnemonic->space ? mnemonic->space : PTX_SPACE_GLOBAL];
    unsigned bits = ptx_bits(type);
    for (unsigned i = 0; i < mnemonic->vector_length; i++) {
        const char *cell = arena_printf(w->arena, "[%s_cell+%u]", space, i * bits / 8);
        ADD_LINE(w, before, "st.%s.b%u %s, %s;", space, bits, cell, write_source(w, type));
        if (mnemonic->opcode != PTX_LD && mnemonic->opcode != PTX_LDU) {
            uint32_t place = w->after.count;
            VEC_PUSH(w->arena, &w->after, "");
            const char *load = arena_printf(w->arena, "ld.%s.b%u %s, %s;", space, bits,
                                            write_result(w, type), cell);
            w->after.items[place] = load;
        }
    }
    return arena_printf(w->arena, "[%s_cell]", space);
}

static unsigned pick(Writer *w, unsigned count)
{
    return random_next(&w->random) % count;
}

static const char *write_selector(Writer *w, bool is_destination)
{
    PtxOpcode opcode = w->test->mnemonic.opcode;
    unsigned lanes = opcode >= PTX_VADD4 ? 4 : opcode >= PTX_VADD2 ? 2 : 1;
    if (!pick(w, 3))
        return "";
    w->has_merge |= is_destination;
    if (lanes == 1)
        return (const char *[]){".b0", ".b1", ".b2", ".b3", ".h0", ".h1"}[pick(w, 6)];
    char text[7] = {'.', lanes == 4 ? 'b' : 'h'}, *end = text + 2;
    unsigned mask = is_destination ? 1 + pick(w, low_bits(lanes)) : low_bits(lanes);
    for (unsigned lane = lanes; lane--;)
        if (mask >> lane & 1)
            *end++ = (char)('0' + (is_destination ? lane : pick(w, 2 * lanes)));
    // The GPU's assembler takes this one for the name of a type.
    return text_equal(text, ".b1024") ? "" : arena_printf(w->arena, "%s", text);
}

static const char *write_scalar(Writer *w, PtxOperandRule rule, const char *sign)
{
    if (rule.is_constant)
        return arena_printf(w->arena, "%u", pick(w, 256));
    const char *name = rule.is_written ? write_result(w, rule.type) : write_source(w, rule.type);
    if (rule.paired_type)
        name = arena_printf(w->arena, "%s|%s", name, write_result(w, rule.paired_type));
    if (rule.type == PTX_PRED && !rule.is_written && !pick(w, 3))
        sign = "!";
    return arena_printf(w->arena, "%s%s%s", sign, name,
                        rule.takes_selector ? write_selector(w, rule.is_written) : "");
}

static const char *write_vector(Writer *w, PtxOperandRule rule)
{
    Words elements = {0};
    for (unsigned i = 0; i < rule.length; i++)
        VEC_PUSH(w->arena, &elements, write_scalar(w, rule, ""));
    return arena_printf(w->arena, "{%s}", words_join(w->arena, elements, ","));
}

static const char *write_operands(Writer *w)
{
    const PtxMnemonic *mnemonic = &w->test->mnemonic;
    unsigned negated = pick(w, mnemonic->rule_count); // vmad takes one minus at most
    Words operands = {0};
    for (unsigned i = 0; i < mnemonic->rule_count; i++) {
        PtxOperandRule rule = mnemonic->rules[i];
        if (rule.is_optional && !w->has_merge)
            continue;
        bool is_member_mask = ptx_has(mnemonic, PTX_MOD_SYNC) && i + 1 == mnemonic->rule_count;
        const char *text = is_member_mask                  ? "-1"
                           : rule.role == PTX_ROLE_ADDRESS ? write_address(w)
                           : rule.length
                               ? write_vector(w, rule)
                               : write_scalar(w, rule, rule.takes_minus && i == negated ? "-" : "");
        VEC_PUSH(w->arena, &operands, text);
    }
    return words_join(w->arena, operands, ",");
}

// Sets the carry flag beforehand, and reads it afterwards.
static void write_carry(Writer *w)
{
    PtxOpcode opcode = w->test->mnemonic.opcode;
    if (opcode == PTX_ADDC || opcode == PTX_SUBC || opcode == PTX_MADC)
        ADD_LINE(w, before, "add.cc.u32 word, %s, 0x80000000;", write_source(w, PTX_U32));
    if (ptx_has(&w->test->mnemonic, PTX_MOD_CC)) {
        const char *line = arena_printf(w->arena, "addc.u32 %s, 0, 0;", write_result(w, PTX_U32));
        const char *store = VEC_POP(&w->after);
        WORDS_ADD(w->arena, &w->after, line, store);
    }
}

static bool make_case(Arena *arena, const char *text, unsigned variant, Case *test)
{
    *test = (Case){0};
    PtxDecoding decoding = ptx_decode(text, &test->mnemonic);
    assert(decoding == PTX_DECODED);
    const PtxMnemonic *mnemonic = &test->mnemonic;
    if (mnemonic->vector_length * ptx_bits(mnemonic->types[0]) > 8 * CELL_BYTES)
        return false;

    bool is_unary = mnemonic->rule_count == 2 && mnemonic->opcode < PTX_LD;
    Writer w = {arena, test, XXH3_64bits(text, strlen(text)) + variant,
                .next_stream = is_unary ? STREAM_ALONE : STREAM_FIRST};
    test->name = arena_printf(arena, "%s %s", text, write_operands(&w));
    write_carry(&w);
    if (mnemonic->opcode == PTX_FNS) // a larger base is undefined
        ADD_LINE(&w, before, "and.b32 b, b, 31;");
    test->code = arena_printf(arena, "%s\n%s;\n%s", words_join(arena, w.before, "\n"), test->name,
                              words_join(arena, w.after, "\n"));
    return !gpu_departs_from_isa(test);
}

typedef VEC(Words) Slots;

// Each slot's choices, with their dots. An optional slot also has the empty one.
static Slots read_slots(Arena *arena, const PtxForm *form)
{
    Slots slots = {0};
    for (Span words = span_of(form->words); words.length;) {
        PatternSlot slot = pattern_next_slot(&words);
        Words choices = {0};
        if (slot.is_optional)
            VEC_PUSH(arena, &choices, "");
        while (slot.choices.length) {
            Span word = pattern_next_choice(&slot.choices).word;
            if (!is_left_out(word))
                VEC_PUSH(arena, &choices,
                         arena_printf(arena, ".%.*s", (int)word.length, word.start));
        }
        VEC_PUSH(arena, &slots, choices);
    }
    return slots;
}

// Spelling `index`: of all in turn, or of a sample in which each slot goes through its choices
// before it repeats one.
static const char *spell(Arena *arena, const char *name, Slots slots, uint64_t index,
                         bool is_sample, uint64_t seed)
{
    Words words = {0};
    VEC_PUSH(arena, &words, name);
    VEC_EACH (slot, &slots) {
        uint64_t round = random_next(&seed) + index / slot->count;
        uint64_t choice = is_sample ? index + random_next(&round) % slot->count : index;
        VEC_PUSH(arena, &words, slot->items[choice % slot->count]);
        index /= is_sample ? 1 : slot->count;
    }
    return words_join(arena, words, "");
}

static void add_form(Arena *arena, Cases *cases, Map *seen, const char *name, const PtxForm *form,
                     unsigned limit)
{
    Slots slots = read_slots(arena, form);
    uint64_t total = 1, count = limit;
    VEC_EACH (slot, &slots) {
        total *= slot->count;
        count = max_u64(count, slot->count);
    }
    if (!total)
        return;
    // Later rounds make up for cases that are dropped, and vary constants and selectors.
    uint64_t seed = XXH3_64bits(name, strlen(name)) ^ XXH3_64bits(form->words, strlen(form->words));
    for (uint64_t i = 0, first = cases->count; cases->count < first + count && i < 8 * count; i++) {
        Case test;
        if (!make_case(arena, spell(arena, name, slots, i, total > count, seed),
                       strpbrk(form->operands, "#.") ? i / total : 0, &test))
            continue;
        void **slot = map_slot(arena, seen, test.name, strlen(test.name));
        if (!*slot)
            VEC_PUSH(arena, cases, test);
        *slot = cases;
    }
}

Cases make_cases(Arena *arena, unsigned limit)
{
    Cases cases = {0};
    Map seen = {0};
    for (PtxOpcode opcode = 0; opcode < PTX_OPCODE_COUNT; opcode++) {
        const PtxInstructionInfo *info = &ptx_instructions[opcode];
        for (const PtxForm *form = info->forms; form->words && computes_values(opcode); form++)
            if (!form->last_target) // the GPU that records goldens no longer has these
                add_form(arena, &cases, &seen, info->name, form, limit);
    }
    return cases;
}

const char *make_module(Arena *arena, const Case *cases, unsigned count)
{
    Writer w = {.arena = arena};
    ADD_LINE(&w, before,
             ".version 8.5\n.target sm_90\n.address_size 64\n"
             ".entry run(.param .u64 operands, .param .u64 results, .param .u64 cells) {\n"
             ".shared .align 16 .b8 shared_cells[%d];\n.local .align 16 .b8 local_cell[%d];\n"
             ".reg .b32 thread, word, shared_cell;\n.reg .b64 base, global_cell;\n"
             "mov.u32 thread, %%tid.x; mov.u32 shared_cell, shared_cells;\n"
             "mad.lo.u32 shared_cell, thread, %d, shared_cell;\n"
             "mov.u32 word, %%ctaid.x; mad.lo.u32 thread, word, %d, thread;\n"
             "ld.param.u64 base, [cells]; mad.wide.u32 global_cell, thread, %d, base;",
             CELL_BYTES * BLOCK_THREADS, CELL_BYTES, CELL_BYTES, BLOCK_THREADS, CELL_BYTES);
    for (unsigned bits = 16; bits <= 64; bits *= 2)
        ADD_LINE(&w, before,
                 ".reg .b64 in%1$u, out%1$u;\n"
                 "ld.param.u64 base, [operands]; mad.wide.u32 in%1$u, thread, %2$u, base;\n"
                 "ld.param.u64 base, [results]; mad.wide.u32 out%1$u, thread, %2$u, base;",
                 bits, bits / 8);
    for (const Case *test = cases; test < cases + count; test++)
        ADD_LINE(&w, before,
                 "{\n%1$s\n}\nadd.u64 out16, out16, %2$u; add.u64 out32, out32, %2$u; add.u64 "
                 "out64, out64, %2$u;",
                 test->code, test->result_count * PLANE_BYTES);
    ADD_LINE(&w, before, "}\n");
    return words_join(arena, w.before, "\n");
}
