// Byte mutations seldom leave valid PTX, so most mutations here work on larger parts: they insert
// an instruction drawn from the instruction table, swap one word for another, or repeat a
// statement. A drawn instruction uses the names that seeds/empty_kernel.ptx declares, and now and
// then an operand of the wrong kind.
#include "ptx/instruction.h"
#include "ptx/pattern.h"

#include <stdio.h>
#include <stdlib.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

typedef struct Writer {
    FILE *out;
    unsigned seed;
} Writer;

static unsigned below(Writer *w, size_t limit)
{
    return rand_r(&w->seed) % limit;
}

static void write_mnemonic(Writer *w)
{
    const PtxInstructionInfo *info = &ptx_instructions[below(w, PTX_OPCODE_COUNT)];
    const PtxForm *form = info->forms;
    for (unsigned seen = 1; info->forms[seen].words; seen++)
        if (!below(w, seen + 1))
            form = &info->forms[seen];

    fputs(info->name, w->out);
    for (Span words = span_of(form->words); words.length;) {
        PatternSlot slot = pattern_next_slot(&words);
        Span word = {0};
        for (unsigned seen = 1; slot.choices.length; seen++) {
            PatternChoice choice = pattern_next_choice(&slot.choices);
            word = below(w, seen) ? word : choice.word;
        }
        if (!slot.is_optional || below(w, 2))
            fprintf(w->out, ".%.*s", (int)word.length, word.start);
    }
}

static void write_scalar(Writer *w, PtxType type)
{
    static const char *const odd[] = {
        "_",          "16",           "-1",       "1.5",          "0f7fc00000", "!%b1_0",
        "-%b32_0",    "%tid",         "%tid.x",   "%v",           "%v.y",       "%b32_0.b1",
        "%b32_0.h10", "%b32_0.b3210", "table",    "table[1]",     "tile+4",     "argument",
        "picture",    "helper",       "{}",       "start",        "%b1_0",      "%b64_0",
        "%b128_0",    "{%b32_0, _}",  "[%b64_0]", "%b32_0|%b1_0", "[%v]",       "table[%b32_0+1]",
    };
    if (below(w, 12))
        fprintf(w->out, "%%b%u_%u", type ? ptx_bits(type) : 32, below(w, 4));
    else
        fputs(odd[below(w, COUNT_OF(odd))], w->out);
}

static void write_vector(Writer *w, PtxType type, unsigned length)
{
    for (unsigned i = 0; i < length; i++) {
        fputs(i ? ", " : "{", w->out);
        write_scalar(w, type);
    }
    fputc('}', w->out);
}

static void write_operand(Writer *w, PtxOperandRule rule)
{
    if (rule.role == PTX_ROLE_LABEL || rule.role == PTX_ROLE_LABELS) {
        fputs(rule.role == PTX_ROLE_LABEL ? "start" : "targets", w->out);
    } else if (rule.role == PTX_ROLE_ADDRESS || rule.role == PTX_ROLE_IMAGE) {
        fputc('[', w->out);
        write_scalar(w, PTX_U64);
        if (rule.role == PTX_ROLE_IMAGE && below(w, 4)) {
            fputs(", ", w->out);
            write_vector(w, PTX_B32, 1 + below(w, 4));
        }
        fputc(']', w->out);
    } else if (rule.is_constant) {
        fprintf(w->out, "%u", 4U << below(w, 3));
    } else if (rule.length) {
        write_vector(w, rule.type, rule.length);
    } else {
        write_scalar(w, rule.type);
    }
}

static void write_instruction(Writer *w, const char *written)
{
    write_mnemonic(w);
    fflush(w->out);
    PtxMnemonic mnemonic = {0};
    ptx_decode(written, &mnemonic);
    for (unsigned i = 0; i < mnemonic.rule_count; i++) {
        if (mnemonic.rules[i].is_optional && below(w, 2))
            continue;
        fputs(i ? ", " : " ", w->out);
        write_operand(w, mnemonic.rules[i]);
    }
    fputc(';', w->out);
}

// The longest run without a separator around a random place.
static Span any_part(Writer *w, Span text, const char *separators)
{
    size_t start = below(w, text.length + 1), end = start;
    while (start > 0 && !strchr(separators, text.start[start - 1]))
        start--;
    while (end < text.length && !strchr(separators, text.start[end]))
        end++;
    return (Span){text.start + start, end - start};
}

// Writes the new text, and returns the part that it replaces.
static Span write_change(Writer *w, Span text, const char *written)
{
    static const char around_words[] = " \n,;:.=+()[]{}<>", around_statements[] = ";\n";
    unsigned kind = below(w, 4);
    Span old = any_part(w, text, kind < 2 ? around_words : around_statements);
    Span other = any_part(w, text, kind < 2 ? around_words : around_statements);
    if (kind == 0)
        write_scalar(w, PTX_B32);
    else if (kind == 3)
        write_instruction(w, written);
    else
        fprintf(w->out, "%.*s%s", (int)other.length, other.start, kind == 2 ? ";" : "");
    return (Span){old.start, kind < 2 ? old.length : 0};
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    char change[2048] = {0};
    Writer w = {.seed = seed};
    if (!below(&w, 3) || !(w.out = fmemopen(change, sizeof change - 1, "w")))
        return LLVMFuzzerMutate(data, size, capacity);
    Span old = write_change(&w, (Span){(const char *)data, size}, change);
    fclose(w.out);

    size_t at = old.start - (const char *)data, length = strlen(change);
    if (size - old.length + length > capacity)
        return LLVMFuzzerMutate(data, size, capacity);
    memmove(data + at + length, data + at + old.length, size - at - old.length);
    memcpy(data + at, change, length); // NOLINT(bugprone-not-null-terminated-result)
    return size - old.length + length;
}
