// Holds an instruction against its form, and gives each operand the type that it is used as.
#include "ptx/parser.h"

enum { VERSION_WITHOUT_OLD_FORMS = 64 };

static void check_target(Parser *p, const PtxMnemonic *mnemonic)
{
    const Unit *unit = &p->unit;
    unsigned last_target = mnemonic->form->last_target;
    if (unit->target < mnemonic->least_target)
        INVALID(p, "needs .target sm_%u or later, not sm_%u", mnemonic->least_target, unit->target);
    if (last_target && unit->target > last_target && unit->version >= VERSION_WITHOUT_OLD_FORMS)
        INVALID(p, "this form does not exist after sm_%u", last_target);
    if (unit->demotes_doubles && (mnemonic->types[0] == PTX_F64 || mnemonic->types[1] == PTX_F64))
        INVALID(p, "map_f64_to_f32 is not supported");
    if (mnemonic->vector_length * ptx_bits(mnemonic->types[0]) > 128)
        INVALID(p, "vectors of more than 128 bits are not supported");
}

const PtxMnemonic *check_mnemonic(Parser *p, Span text)
{
    void **slot = map_slot(&p->scratch, &p->unit.mnemonics, text.start, text.length);
    if (*slot)
        return *slot;
    PtxMnemonic *mnemonic = *slot = ARENA_NEW(p->arena, PtxMnemonic);
    p->within = arena_strndup(p->arena, text.start, text.length);
    switch (ptx_decode(p->within, mnemonic)) {
    case PTX_UNKNOWN_NAME: INVALID(p, "unknown or unsupported instruction");
    case PTX_UNKNOWN_FORM:
        INVALID(p, "no supported form of %s has these modifiers and types",
                ptx_instructions[mnemonic->opcode].name);
    case PTX_DECODED: break;
    }
    check_target(p, mnemonic);
    return mnemonic;
}

// Bit types stand for any type of their size, and integers for either sign.
static bool register_fits(PtxType declared, PtxType used, bool takes_wider)
{
    if (ptx_bits(declared) < ptx_bits(used) ||
        (ptx_bits(declared) > ptx_bits(used) && !takes_wider))
        return false;
    if (ptx_types[declared].type_class == PTX_CLASS_BITS ||
        ptx_types[used].type_class == PTX_CLASS_BITS)
        return true;
    return ptx_is_float(declared) || ptx_is_float(used) ? declared == used : true;
}

static bool is_integer(PtxType type)
{
    return !ptx_is_float(type) && ptx_bits(type) >= 8 && ptx_bits(type) <= 64;
}

static void check_register(Parser *p, PtxOperandRule rule, const PtxOperand *operand)
{
    if (!register_fits(operand->type, rule.type, rule.takes_wider))
        INVALID(p, "a .%s register stands where a .%s is needed", ptx_types[operand->type].name,
                ptx_types[rule.type].name);
    if (operand->is_negated && (rule.is_written || (rule.type != PTX_PRED && !rule.takes_minus)))
        INVALID(p, "this operand cannot be negated");
}

static void check_symbol(Parser *p, PtxOperandRule rule, const PtxOperand *operand)
{
    if (!rule.takes_symbol)
        INVALID(p, "a special register or an address must be moved to a register first");
    // Special registers have grown, and old code still reads their low parts.
    unsigned bits = ptx_bits(rule.type);
    bool fits = operand->kind == PTX_OPERAND_SPECIAL ? bits <= ptx_bits(operand->type) : bits >= 16;
    if (operand->kind == PTX_OPERAND_VARIABLE && operand->variable->space <= PTX_SPACE_CONST)
        fits = bits == 64;
    if (!fits || !is_integer(rule.type))
        INVALID(p, "the operand cannot be read as a .%s", ptx_types[rule.type].name);
}

static void check_scalar(Parser *p, PtxOperandRule rule, PtxOperand *operand)
{
    if (operand->is_address)
        INVALID(p, "an address stands where a value is needed");
    if (operand->selector.bits && !rule.takes_selector)
        INVALID(p, "this operand cannot take a selector");
    if (rule.is_constant && operand->kind != PTX_OPERAND_IMMEDIATE)
        INVALID(p, "this operand must be a constant");
    if (rule.is_written && operand->kind > PTX_OPERAND_REGISTER)
        INVALID(p, "the destination must be a register");
    switch (operand->kind) {
    case PTX_OPERAND_NONE:
        if (!rule.is_written)
            INVALID(p, "'_' cannot be read");
        break;
    case PTX_OPERAND_REGISTER: check_register(p, rule, operand); break;
    case PTX_OPERAND_IMMEDIATE:
        operand->value =
            (int64_t)constant_as(p, (Constant){operand->type, operand->value}, rule.type);
        break;
    case PTX_OPERAND_SPECIAL:
    case PTX_OPERAND_VARIABLE:
    case PTX_OPERAND_FUNCTION: check_symbol(p, rule, operand); break;
    default: INVALID(p, "several values stand where one is needed");
    }
    operand->type = rule.type;
}

static void check_elements(Parser *p, PtxOperandRule rule, PtxOperand *vector)
{
    for (uint32_t i = 0; i < vector->count; i++)
        check_scalar(p, rule, &vector->elements[i]);
    vector->type = rule.type;
}

// mov.b64 {low, high}, value
static PtxType type_of_parts(Parser *p, PtxType whole, uint32_t count)
{
    if (ptx_types[whole].type_class == PTX_CLASS_BITS && (count == 2 || count == 4))
        for (PtxType part = PTX_B8; part < whole; part++)
            if (ptx_bits(part) * count == ptx_bits(whole))
                return part;
    INVALID(p, "a .%s does not split into %u parts", ptx_types[whole].name, count);
}

static void check_value(Parser *p, PtxOperandRule rule, PtxOperand *operand)
{
    bool is_vector = operand->kind == PTX_OPERAND_VECTOR && !operand->is_address;
    if (rule.length) {
        if (rule.length == 1 && !is_vector)
            *operand = operand_group(p, PTX_OPERAND_VECTOR, operand, 1);
        else if (!is_vector || operand->count != rule.length)
            INVALID(p, "expected a vector of %u", rule.length);
        check_elements(p, rule, operand);
    } else if (is_vector && rule.takes_parts) {
        rule.type = type_of_parts(p, rule.type, operand->count);
        check_elements(p, rule, operand);
    } else {
        if (is_vector && operand->count == 1)
            *operand = operand->elements[0];
        check_scalar(p, rule, operand);
    }
}

static void check_any(Parser *p, PtxOperand *operand)
{
    bool is_vector = operand->kind == PTX_OPERAND_VECTOR;
    if (is_vector && (!operand->count || operand->count > 4))
        INVALID(p, "expected one to four values");
    for (uint32_t i = 0; i < (is_vector ? operand->count : 1); i++) {
        PtxOperand *value = is_vector ? &operand->elements[i] : operand;
        PtxType type = value->type == PTX_PRED     ? PTX_PRED
                       : ptx_is_float(value->type) ? PTX_F32
                                                   : PTX_B32;
        check_scalar(p, (PtxOperandRule){.type = type}, value);
    }
}

static void check_address(Parser *p, const PtxMnemonic *mnemonic, PtxOperand *operand)
{
    PtxSpace space = mnemonic->space;
    if (operand->kind == PTX_OPERAND_VARIABLE) {
        operand->is_address = true; // array[3] needs no further brackets
        bool names_two_spaces = mnemonic->opcode == PTX_CP_ASYNC;
        if (space && space != operand->variable->space && !names_two_spaces)
            INVALID(p, "'%.200s' is not in the .%s space", operand->variable->name,
                    ptx_space_names[space]);
        return;
    }
    bool is_plain =
        operand->kind == PTX_OPERAND_IMMEDIATE ||
        (operand->kind == PTX_OPERAND_REGISTER && !operand->is_negated && !operand->selector.bits);
    if (!operand->is_address || !is_plain || !is_integer(operand->type))
        INVALID(p, "expected an address");
    if (space <= PTX_SPACE_GLOBAL && ptx_bits(operand->type) != 64)
        INVALID(p, "only 64-bit addresses are supported");
}

static void check_image(Parser *p, const PtxMnemonic *mnemonic, PtxOperand *image)
{
    for (unsigned i = 0; i < 2; i++) {
        PtxOperand *handle = &image->elements[i];
        if (i && !handle->kind)
            continue;
        check_scalar(p, (PtxOperandRule){.type = PTX_U64, .takes_symbol = true}, handle);
    }

    static const uint8_t coordinate_counts[] = {1, 2, 3, 2, 3, 3, 4, 3, 4}; // from .1d to .a2dms
    PtxModifier geometry = ptx_pick(mnemonic, PTX_MOD_1D, PTX_MOD_A2DMS);
    PtxOperand *coordinates = &image->elements[2];
    if (coordinates->kind && coordinates->kind != PTX_OPERAND_VECTOR)
        *coordinates = operand_group(p, PTX_OPERAND_VECTOR, coordinates, 1);
    if (geometry ? coordinates->count < coordinate_counts[geometry - PTX_MOD_1D]
                 : coordinates->count)
        INVALID(p, "the wrong number of coordinates");
    if (geometry)
        check_any(p, coordinates);
}

void check_operand(Parser *p, const PtxMnemonic *mnemonic, PtxOperandRule rule, PtxOperand *operand)
{
    switch (rule.role) {
    case PTX_ROLE_ANY: check_any(p, operand); break;
    case PTX_ROLE_ADDRESS: check_address(p, mnemonic, operand); break;
    case PTX_ROLE_IMAGE: check_image(p, mnemonic, operand); break;
    case PTX_ROLE_VALUE:
        if (operand->kind == PTX_OPERAND_PAIR && rule.paired_type) {
            PtxOperandRule second = {.type = rule.paired_type, .is_written = true};
            check_scalar(p, second, &operand->elements[1]);
            operand = &operand->elements[0];
        }
        check_value(p, rule, operand);
        break;
    default: break; // body.c reads labels and calls, and checks them as it goes
    }
}

static void check_selectors(Parser *p, PtxOpcode opcode, const PtxOperand *operands)
{
    unsigned lanes = opcode >= PTX_VADD4 ? 4 : opcode >= PTX_VADD2 ? 2 : 1;
    for (unsigned i = 0; i < 3; i++) {
        PtxSelector s = operands[i].selector;
        if (!s.bits)
            continue;
        // A source of a SIMD instruction names a part of either register for each lane.
        bool picks_lanes = lanes > 1 && i > 0;
        bool fits = lanes == 1 ? s.count == 1 : s.bits * lanes == 32 && (!i || s.count == lanes);
        for (unsigned part = 0; part < s.count; part++)
            fits &= picks_lanes || s.parts[part] * s.bits < 32;
        if (!fits)
            INVALID(p, "the selector does not suit this instruction");
    }
    if (lanes == 1 && operands[0].selector.bits && !operands[3].kind)
        INVALID(p, "merging into the destination needs a fourth operand");
}

// What the table cannot say.
void check_instruction(Parser *p, const PtxMnemonic *mnemonic, const PtxOperand *operands)
{
    PtxOpcode opcode = mnemonic->opcode;
    if (opcode >= PTX_VADD && opcode <= PTX_VSET4)
        check_selectors(p, opcode, operands);
    if (opcode == PTX_CP_ASYNC) {
        int64_t size = operands[2].value;
        if (size != 16 && (ptx_has(mnemonic, PTX_MOD_CG) || (size != 4 && size != 8)))
            INVALID(p, "cannot copy %lld bytes", (long long)size);
        if (operands[3].kind == PTX_OPERAND_VECTOR)
            INVALID(p, "several values stand where one is needed");
    }
    if (opcode == PTX_CVTA && operands[1].kind == PTX_OPERAND_VARIABLE &&
        operands[1].variable->space != mnemonic->space)
        INVALID(p, "'%.200s' is in another state space", operands[1].variable->name);
}

void check_call_items(Parser *p, PtxOperand *list, const PtxVariables *formals, bool is_written)
{
    if (list->count != formals->count)
        INVALID(p, "expected %u %s, not %u", formals->count, is_written ? "results" : "arguments",
                list->count);
    for (uint32_t i = 0; i < list->count; i++) {
        PtxOperand *item = &list->elements[i];
        const PtxVariable *formal = formals->items[i];
        bool is_variable = item->kind == PTX_OPERAND_VARIABLE;
        if (is_variable && (item->variable->space != PTX_SPACE_PARAM || item->value || item->count))
            INVALID(p, "'%.200s' is not a whole .param variable", item->variable->name);
        if (is_variable ? formal->size != item->variable->size
                        : formal->size != max_u64(ptx_bits(formal->type) / 8, 1))
            INVALID(p, "item %u of the %s has the wrong size", i + 1,
                    is_written ? "results" : "arguments");
        if (!is_variable)
            check_scalar(p, (PtxOperandRule){.type = formal->type, .is_written = is_written}, item);
    }
}
