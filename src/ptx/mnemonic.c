// Finds the form that a mnemonic belongs to. A module decodes each distinct mnemonic only once.
#include "ptx/mnemonic.h"

#include "base/util.h"
#include "ptx/pattern.h"

#include <assert.h>
#include <stdlib.h>

const PtxTypeInfo ptx_types[PTX_TYPE_COUNT] = {[PTX_NO_TYPE] = {.name = "untyped"},
#define X(name, spelling, class, bits, element) \
    [PTX_##name] = {spelling, PTX_CLASS_##class, bits, PTX_##element},
                                               PTX_TYPES(X)
#undef X
};

static const char *const modifier_names[] = {
#define X(name, spelling) [PTX_MOD_##name] = (spelling),
    PTX_MODIFIERS(X)
#undef X
};

const char *const ptx_space_names[] = {
    [PTX_SPACE_GENERIC] = "generic", [PTX_SPACE_GLOBAL] = "global", [PTX_SPACE_CONST] = "const",
    [PTX_SPACE_SHARED] = "shared",   [PTX_SPACE_LOCAL] = "local",   [PTX_SPACE_PARAM] = "param",
    [PTX_SPACE_REG] = "reg",
};

typedef struct Words {
    Span items[PTX_MAX_WORDS];
    PtxType types[PTX_MAX_WORDS];
    unsigned count;
} Words;

PtxType ptx_type_named(const char *word, size_t length)
{
    for (int type = PTX_NO_TYPE + 1; type < PTX_TYPE_COUNT; type++)
        if (span_equals((Span){word, length}, span_of(ptx_types[type].name)))
            return type;
    return PTX_NO_TYPE;
}

PtxSpace ptx_space_named(const char *word, size_t length)
{
    Span name = span_split(&(Span){word, length}, ':'); // shared::cta is shared
    for (int space = PTX_SPACE_GLOBAL; space <= PTX_SPACE_REG; space++)
        if (span_equals(name, span_of(ptx_space_names[space])))
            return space;
    return PTX_SPACE_GENERIC;
}

static PtxModifier modifier_named(Span word)
{
    for (size_t modifier = PTX_NO_MODIFIER + 1; modifier < COUNT_OF(modifier_names); modifier++)
        if (span_equals(word, span_of(modifier_names[modifier])))
            return modifier;
    return PTX_NO_MODIFIER;
}

static bool split_words(const char *text, Words *words)
{
    words->count = 0;
    for (Span rest = span_of(text + (*text == '.')); rest.length; words->count++) {
        if (words->count == PTX_MAX_WORDS)
            return false;
        Span word = words->items[words->count] = span_split(&rest, '.');
        words->types[words->count] = ptx_type_named(word.start, word.length);
    }
    return true;
}

// Fills the slot with the first unused word that it admits. Of the types it sees only the next one.
static bool fill_slot(PatternSlot slot, const Words *words, unsigned *used, unsigned *least_target)
{
    bool passed_a_type = false;
    for (unsigned i = 0; i < words->count; i++) {
        if (*used >> i & 1 || (words->types[i] && passed_a_type))
            continue;
        passed_a_type |= words->types[i] != PTX_NO_TYPE;
        for (Span choices = slot.choices; choices.length;) {
            PatternChoice choice = pattern_next_choice(&choices);
            if (span_equals(choice.word, words->items[i])) {
                *used |= 1U << i;
                *least_target = max_u64(*least_target, choice.least_target);
                return true;
            }
        }
    }
    return false;
}

// The least target that has these words in this form, or 0 if they do not fit it.
static unsigned match_form(const PtxForm *form, const Words *words)
{
    unsigned used = 0, least_target = form->least_target;
    for (Span pattern = span_of(form->words); pattern.length;) {
        PatternSlot slot = pattern_next_slot(&pattern);
        if (!fill_slot(slot, words, &used, &least_target) && !slot.is_optional)
            return 0;
    }
    return used == low_bits(words->count) ? least_target : 0;
}

static bool is_numbered(Span word, char letter)
{
    return word.length > 1 && word.start[0] == letter && word.start[1] >= '1' &&
           word.start[1] <= '9';
}

static void read_words(PtxMnemonic *mnemonic, const Words *words)
{
    unsigned type_count = 0, modifier_count = 0;
    mnemonic->vector_length = 1;
    for (unsigned i = 0; i < words->count; i++) {
        Span word = words->items[i];
        PtxModifier modifier = modifier_named(word);
        if (words->types[i]) {
            mnemonic->types[type_count++] = words->types[i];
        } else if (modifier) {
            mnemonic->modifiers[modifier_count++] = modifier;
        } else if (is_numbered(word, 'v') || is_numbered(word, 'x')) {
            mnemonic->vector_length = word.start[1] - '0';
        } else if (is_numbered(word, 'm')) {
            char *rest;
            mnemonic->m = strtoul(word.start + 1, &rest, 10);
            mnemonic->n = strtoul(rest + 1, &rest, 10);
            mnemonic->k = *rest == 'k' ? strtoul(rest + 1, NULL, 10) : 0;
        }
        if (!mnemonic->space)
            mnemonic->space = ptx_space_named(word.start, word.length);
    }
}

static PtxType read_rule_type(const PtxMnemonic *mnemonic, Span name)
{
    static const char letters[] = "TUVX";
    PtxType first = mnemonic->types[0];
    if (name.length > 1)
        return ptx_type_named(name.start, name.length);
    if (*name.start == 'W')
        return first + 1; // PTX_TYPES lists each class by width
    return mnemonic->types[strchr(letters, *name.start) - letters];
}

static PtxOperandRule read_rule(const PtxMnemonic *mnemonic, Span text)
{
    static const char *const role_names[] = {
        [PTX_ROLE_ANY] = "*",       [PTX_ROLE_ADDRESS] = "[]",    [PTX_ROLE_IMAGE] = "[image]",
        [PTX_ROLE_LABEL] = "label", [PTX_ROLE_LABELS] = "labels", [PTX_ROLE_CALL] = "call",
    };
    PatternSlot slot = pattern_next_slot(&text);
    PtxOperandRule rule = {.is_optional = slot.is_optional};
    for (rule.role = PTX_ROLE_CALL; rule.role != PTX_ROLE_VALUE; rule.role--)
        if (span_equals(slot.choices, span_of(role_names[rule.role])))
            return rule;

    Span name = span_split(&slot.choices, '|');
    for (; strchr("=~#&<.-{", *name.start); name.start++, name.length--) {
        switch (*name.start) {
        case '=': rule.is_written = true; break;
        case '~': rule.takes_wider = true; break;
        case '#': rule.is_constant = true; break;
        case '&': rule.takes_symbol = true; break;
        case '<': rule.takes_parts = true; break;
        case '.': rule.takes_selector = true; break;
        case '-': rule.takes_minus = true; break;
        default:
            if (name.start[1] != 'v')
                rule.length = name.start[1] - '0';
            else if (mnemonic->vector_length > 1 || mnemonic->m)
                rule.length = mnemonic->vector_length;
            name = (Span){name.start + 2, name.length - 2};
        }
    }
    rule.type = read_rule_type(mnemonic, name);
    rule.paired_type = slot.choices.length ? read_rule_type(mnemonic, slot.choices) : PTX_NO_TYPE;
    assert(rule.type);
    return rule;
}

// The instruction with the longest name that the text begins with.
static PtxOpcode find_opcode(const char *text)
{
    PtxOpcode best = PTX_OPCODE_COUNT;
    size_t best_length = 0;
    for (PtxOpcode opcode = 0; opcode < PTX_OPCODE_COUNT; opcode++) {
        const char *name = ptx_instructions[opcode].name;
        size_t length = *name == *text ? strlen(name) : 0;
        if (length > best_length && !strncmp(text, name, length) &&
            (text[length] == '.' || !text[length])) {
            best = opcode;
            best_length = length;
        }
    }
    return best;
}

PtxDecoding ptx_decode(const char *text, PtxMnemonic *mnemonic)
{
    *mnemonic = (PtxMnemonic){.text = text, .opcode = find_opcode(text)};
    if (mnemonic->opcode == PTX_OPCODE_COUNT)
        return PTX_UNKNOWN_NAME;
    const PtxInstructionInfo *info = &ptx_instructions[mnemonic->opcode];
    Words words;
    if (!split_words(text + strlen(info->name), &words))
        return PTX_UNKNOWN_FORM;

    for (const PtxForm *form = info->forms; form->words; form++) {
        unsigned least_target = match_form(form, &words);
        if (least_target && (!mnemonic->form || least_target < mnemonic->least_target)) {
            mnemonic->form = form;
            mnemonic->least_target = least_target;
        }
    }
    if (!mnemonic->form)
        return PTX_UNKNOWN_FORM;

    read_words(mnemonic, &words);
    for (Span rules = span_of(mnemonic->form->operands); rules.length; mnemonic->rule_count++)
        mnemonic->rules[mnemonic->rule_count] = read_rule(mnemonic, span_split(&rules, ','));
    return PTX_DECODED;
}
