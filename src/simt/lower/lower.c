// Walks the functions that a kernel reaches, and turns each one's labels into blocks.
#include "simt/lower/lower.h"

#include "simt/lower/formats.h"

#include <stdarg.h>

_Noreturn void refuse(Lowering *l, const char *format, ...)
{
    char reason[400];
    va_list args;
    va_start(args, format);
    vsnprintf(reason, sizeof reason, format, args);
    va_end(args);
    if (l->instruction)
        bail_out(l->arena->bailout, "line %u: %s: %s", l->instruction->line, l->mnemonic->text,
                 reason);
    bail_out(l->arena->bailout, "line %u: %s", l->function->line, reason);
}

IrFunction *function_for(Lowering *l, const PtxFunction *function)
{
    if (!l->functions[function->index]) {
        l->functions[function->index] = ir_new_function(l->arena, function->name);
        VEC_PUSH(l->arena, &l->pending, function);
    }
    return l->functions[function->index];
}

static bool is_open(const IrBlock *block)
{
    return !block->last || !ir_is(block->last, IR_TERMINATOR);
}

static void fall_into(Lowering *l, IrBlock *block)
{
    if (is_open(l->b.block))
        ir_jump(&l->b, block);
    l->b.block = block;
}

IrBlock *begin_if(Lowering *l, IrInst *condition)
{
    IrBlock *inside = ir_new_block(l->b.function), *after = ir_new_block(l->b.function);
    ir_branch(&l->b, condition, inside, after);
    l->b.block = inside;
    return after;
}

void end_if(Lowering *l, IrBlock *after)
{
    fall_into(l, after);
}

static void note_label(Lowering *l, const PtxOperand *label)
{
    if (!l->blocks[label->value])
        l->blocks[label->value] = ir_new_block(l->b.function);
}

static void find_labels(Lowering *l)
{
    l->blocks = ARENA_ARRAY(l->arena, IrBlock *, l->function->instructions.count + 1);
    VEC_EACH (instruction, &l->function->instructions) {
        if (instruction->mnemonic->opcode == PTX_BRA)
            note_label(l, &instruction->operands[0]);
        if (instruction->mnemonic->opcode == PTX_BRX)
            for (uint32_t i = 0; i < instruction->operands[1].count; i++)
                note_label(l, &instruction->operands[1].elements[i]);
    }
}

static void allocate_registers(Lowering *l)
{
    IrFunction *function = l->b.function;
    l->registers = ARENA_ARRAY(l->arena, Register, l->function->registers.count);
    for (uint32_t i = 0; i < l->function->registers.count; i++) {
        unsigned bits = ptx_bits(l->function->registers.items[i]);
        l->registers[i].variable = ir_new_variable(function, min_u64(bits, 64));
        if (bits > 64)
            ir_new_variable(function, 64);
    }
    l->carry = ir_new_variable(function, 1);
}

static IrLocation location_of(const Lowering *l, const PtxInstruction *instruction)
{
    PtxSourcePlace place = instruction->source;
    const char *file = place.line ? ptx_source_path(l->module, place.file) : NULL;
    return (IrLocation){file, file ? place.line : instruction->line, place.column,
                        place.is_inherited, NULL};
}

// Code after a jump that no label leads to still needs a block.
static void move_to(Lowering *l, uint32_t index)
{
    if (l->blocks[index])
        fall_into(l, l->blocks[index]);
    else if (!is_open(l->b.block))
        l->b.block = ir_new_block(l->b.function);
}

static void lower_function(Lowering *l, const PtxFunction *function)
{
    IrFunction *result = l->functions[function->index];
    l->function = function;
    l->instruction = NULL;
    l->b = ir_builder_at_end(result, result->blocks.items[0]);
    if (!function->is_defined) {
        lower_service(l);
        return;
    }
    allocate_registers(l);
    allocate_storage(l);
    receive_parameters(l);
    find_labels(l);
    for (uint32_t i = 0; i < function->instructions.count; i++) {
        move_to(l, i);
        l->b.location = location_of(l, &function->instructions.items[i]);
        lower_instruction(l, &function->instructions.items[i]);
    }
    move_to(l, function->instructions.count);
    lower_ret(l);
}

static IrFunction *lower_reachable(Lowering *l)
{
    l->functions = ARENA_ARRAY(l->arena, IrFunction *, l->module->functions.count);
    l->shared_offsets = ARENA_ARRAY(l->arena, uint32_t, l->module->variables.count);
    VEC_EACH (slot, &l->kernel->kernel.shared)
        l->shared_offsets[slot->variable->index] = slot->offset;
    IrFunction *result = function_for(l, l->kernel);
    result->processor_flushes = l->processor_flushes;
    while (l->pending.count)
        lower_function(l, VEC_POP(&l->pending));
    return result;
}

static bool suits_flushing(const Lowering *l)
{
    bool suits = CPU_CAN_FLUSH && l->flushes_arithmetic && !l->needs_subnormals;
    for (uint32_t i = 0; suits && i < l->module->functions.count; i++)
        suits = !l->functions[i] || !may_have_subnormal_doubles(l->functions[i]);
    return suits;
}

IrFunction *lower_kernel(Arena *arena, const PtxModule *module, const PtxFunction *kernel)
{
    Lowering start = {.arena = arena, .module = module, .kernel = kernel}, l = start;
    IrFunction *result = lower_reachable(&l);
    start.processor_flushes = suits_flushing(&l);
    return start.processor_flushes ? lower_reachable(&start) : result;
}
