// The table of instructions: each word of each form can be written, and the manual lists its names.
#include "base/file.h"
#include "base/text.h"
#include "ptx/mnemonic.h"
#include "ptx/pattern.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

// Takes the `round`th choice of each slot, or its last. Says whether any slot has more.
static const char *spell(Arena *arena, const char *name, const PtxForm *form, unsigned round,
                         bool *has_more)
{
    *has_more = false;
    for (Span words = span_of(form->words); words.length;) {
        Span choices = pattern_next_slot(&words).choices, word = {0};
        for (unsigned i = 0; i <= round && choices.length; i++)
            word = pattern_next_choice(&choices).word;
        *has_more |= choices.length > 0;
        name = arena_printf(arena, "%s.%.*s", name, (int)word.length, word.start);
    }
    return name;
}

static void decodes_every_word_of_every_form(void **state)
{
    Arena *arena = *state;
    for (PtxOpcode opcode = 0; opcode < PTX_OPCODE_COUNT; opcode++) {
        const PtxInstructionInfo *info = &ptx_instructions[opcode];
        assert_non_null(info->name);
        for (const PtxForm *form = info->forms; form->words; form++) {
            bool has_more = true;
            for (unsigned round = 0; has_more; round++) {
                const char *text = spell(arena, info->name, form, round, &has_more);
                PtxMnemonic mnemonic;
                if (ptx_decode(text, &mnemonic) != PTX_DECODED || mnemonic.opcode != opcode ||
                    !text_equal(mnemonic.form->operands, form->operands))
                    fail_msg("%s is not read as its own form", text);
            }
        }
    }
}

static void the_manual_lists_every_instruction(void **state)
{
    Arena *arena = *state;
    Words names = {0};
    for (PtxOpcode opcode = 0; opcode < PTX_OPCODE_COUNT; opcode++)
        VEC_PUSH(arena, &names, ptx_instructions[opcode].name);
    const char *list = arena_printf(arena, "``` %s ```", words_join(arena, names, " "));
    Words manual = text_split(arena, file_read(arena, MANUAL).data, " \r\n");
    if (!strstr(words_join(arena, manual, " "), list))
        fail_msg("%s should list:\n%s", MANUAL, list);
}

int main(void)
{
    Arena arena = {0};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(decodes_every_word_of_every_form, &arena),
        cmocka_unit_test_prestate(the_manual_lists_every_instruction, &arena),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_release(&arena);
    return failures;
}
