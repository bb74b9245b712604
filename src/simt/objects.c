// An OBJECT marks the address of a variable in shared or local memory, for simt/origins.c. It hides
// that address from the other passes, so it is kept only for as long as a tool needs it.
#include "simt/passes.h"

#include <string.h>

static const IrInst *without_zero_offset(const IrInst *inst)
{
    return inst->op == IR_ADD && ir_is_const(inst->args[1], 0) ? inst->args[0] : inst;
}

// LLVM puts a function's arrays side by side in a "depot", and takes the address of each by adding
// a constant to the depot's.
static const IrObject *depot_of_array(const IrInst *inst)
{
    if (inst->op != IR_ADD || inst->bits != 64 || inst->args[1]->op != IR_CONST ||
        inst->args[0]->op != IR_ADD)
        return NULL;
    const IrInst *wide = without_zero_offset(inst->args[0]);
    if (wide->op != IR_ZEXT || wide->args[0]->op != IR_OBJECT)
        return NULL;
    const IrObject *depot = wide->args[0]->object;
    return strstr(depot->name, "__local_depot") && inst->args[1]->imm < depot->size ? depot : NULL;
}

void separate_local_objects(IrFunction *function)
{
    typedef struct Array {
        IrInst *address;
        const IrObject *depot;
        uint32_t start;
    } Array;
    VEC(Array) arrays = {0};
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block)
            if (depot_of_array(inst))
                VEC_PUSH(function->arena, &arrays,
                         (Array){inst, depot_of_array(inst), inst->args[1]->imm});

    VEC_EACH (array, &arrays) {
        uint32_t end = array->depot->size;
        VEC_EACH (other, &arrays)
            if (other->depot->name == array->depot->name && other->start > array->start)
                end = min_u64(end, other->start);
        IrObject *object = ARENA_NEW(function->arena, IrObject);
        *object = (IrObject){"", end - array->start, IR_LOCAL};

        // The sum moves to a new instruction, so that its users see the object.
        IrInst *address = array->address;
        IrBuilder b = ir_builder_before(function, address);
        address->args[0] = ir_clone(&b, address, address->args);
        address->op = IR_OBJECT;
        address->arg_count = 1;
        address->object = object;
    }
}

void forget_objects(IrFunction *function)
{
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block)
            if (inst->op == IR_OBJECT)
                ir_replace(inst, inst->args[0]);
    ir_resolve_all(function);
}
