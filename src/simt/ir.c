#include "simt/ir.h"

IrFunction *ir_new_function(Arena *arena, const char *name)
{
    IrFunction *function = ARENA_NEW(arena, IrFunction);
    *function = (IrFunction){.arena = arena, .name = name, .local_alignment = 1};
    ir_new_block(function);
    return function;
}

IrBlock *ir_new_block(IrFunction *function)
{
    IrBlock *block = ARENA_NEW(function->arena, IrBlock);
    block->id = function->blocks.count;
    VEC_PUSH(function->arena, &function->blocks, block);
    return block;
}

IrVariable ir_new_variable(IrFunction *function, unsigned bits)
{
    VEC_PUSH(function->arena, &function->variable_bits, bits);
    return function->variable_bits.count - 1;
}

IrInst *ir_new_inst(IrFunction *function, IrOp op, unsigned bits, uint32_t arg_count,
                    IrInst *const *args)
{
    IrInst *inst = ARENA_NEW(function->arena, IrInst);
    *inst = (IrInst){.op = op, .bits = bits, .id = function->inst_count++, .arg_count = arg_count};
    inst->args = args ? arena_copy(function->arena, args, arg_count, sizeof *args)
                      : ARENA_ARRAY(function->arena, IrInst *, arg_count);
    return inst;
}

void ir_add_phi_operand(IrFunction *function, IrInst *phi, IrInst *value)
{
    IrInst **args = ARENA_ARRAY(function->arena, IrInst *, phi->arg_count + 1);
    for (uint32_t i = 0; i < phi->arg_count; i++)
        args[i] = phi->args[i];
    args[phi->arg_count++] = value;
    phi->args = args;
}

void ir_insert(IrBlock *block, IrInst *before, IrInst *inst)
{
    inst->block = block;
    inst->next = before;
    inst->previous = before ? before->previous : block->last;
    *(inst->previous ? &inst->previous->next : &block->first) = inst;
    *(before ? &before->previous : &block->last) = inst;
}

void ir_remove(IrInst *inst)
{
    *(inst->previous ? &inst->previous->next : &inst->block->first) = inst->next;
    *(inst->next ? &inst->next->previous : &inst->block->last) = inst->previous;
    inst->block = NULL;
}

void ir_replace(IrInst *inst, IrInst *value)
{
    ir_remove(inst);
    inst->replacement = value;
}

IrInst *ir_resolve(IrInst *inst)
{
    IrInst *value = inst;
    while (value->replacement)
        value = value->replacement;
    // Shorten the chain, so that long ones are walked once.
    for (IrInst *next; inst != value; inst = next) {
        next = inst->replacement;
        inst->replacement = value;
    }
    return value;
}

void ir_resolve_args(IrInst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++)
        inst->args[i] = ir_resolve(inst->args[i]);
}

void ir_resolve_all(IrFunction *function)
{
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block)
            ir_resolve_args(inst);
}

unsigned ir_properties(const IrInst *inst)
{
    static const uint8_t properties[] = {
#define OP(name, bits) (bits),
        IR_OPS(OP)
#undef OP
    };
    bool is_ordered_load = inst->op == IR_LOAD && inst->ordering != IR_PLAIN;
    return properties[inst->op] | (is_ordered_load ? IR_EFFECT : 0);
}

IrInst *ir_first_non_phi(const IrBlock *block)
{
    IrInst *inst = block->first;
    while (inst && inst->op == IR_PHI)
        inst = inst->next;
    return inst;
}
