// Operations that read across the lanes of a warp.
#include "codegen/emitter.h"
#include "simt/evaluate.h"

#include <assert.h>

Ref declare_routine(Builder b, const char *name, Type result, Type *parameters, unsigned count)
{
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(b)));
    Ref routine = LLVMGetNamedFunction(module, name);
    Type type = LLVMFunctionType(result, parameters, count, false);
    assert(!routine || LLVMGlobalGetValueType(routine) == type);
    return routine ? routine : LLVMAddFunction(module, name, type);
}

static bool find_fixed_sources(const IrInst *source, uint64_t *lanes)
{
    for (unsigned lane = 0; lane < CPU_WARP_LANES; lane++) {
        if (!evaluate_in_thread(source, ANY_WARP, lane, &lanes[lane]))
            return false;
        lanes[lane] %= CPU_WARP_LANES;
    }
    return true;
}

static Ref shuffle_lane_by_lane(Emitter *e, const Value *value, Ref sources)
{
    Builder b = e->b;
    Spilled from = spill(b, value, scratch_at(b, e->scratch, 1));
    Spilled source = spill(b, &(Value){.vector = sources}, scratch_at(b, e->scratch, 2));
    LaneLoop loop = begin_lane_loop(b, e->mask), other = loop;
    other.lane = read_lane(&loop, &source);
    write_lane(&loop, e->scratch, read_lane(&other, &from));
    end_lane_loop(&loop);
    return read_all_lanes(b, e->scratch, from.bits);
}

void emit_shuffle(Emitter *e, const IrInst *inst)
{
    Builder b = e->b;
    const IrInst *source = inst->args[1];
    Value value = value_of(e, inst->args[0]);
    uint64_t lanes[CPU_WARP_LANES];
    if (is_uniform_value(&value)) {
        define(e, inst, value);
    } else if (!value.vector && source->op == IR_CONST) {
        define_from(e, inst, in_lane(b, &value, source->imm % CPU_WARP_LANES));
    } else if (shape_counts(&inst->args[0]->shape) && ir_is_uniform(source)) {
        Ref lane = LLVMBuildAnd(b, scalar_of(e, source), const_int(32, CPU_WARP_LANES - 1), "");
        Ref offset = LLVMBuildMul(b, resize(b, lane, inst->bits, false), value.steps[0], "");
        define_from(e, inst, LLVMBuildAdd(b, value.base, offset, ""));
    } else if (!ir_is_uniform(source) && find_fixed_sources(source, lanes)) {
        define_from(e, inst, shuffle(b, to_vector(b, &value), NULL, lanes, CPU_WARP_LANES));
    } else {
        Ref lane = ir_is_uniform(source) ? scalar_of(e, source) : vector_of(e, source);
        lane = LLVMBuildAnd(b, lane, const_like(lane, CPU_WARP_LANES - 1), "");
        define_from(e, inst,
                    ir_is_uniform(source)
                        ? LLVMBuildExtractElement(b, to_vector(b, &value), lane, "")
                        : shuffle_lane_by_lane(e, &value, lane));
    }
}

void emit_warp_routine(Emitter *e, const IrInst *inst)
{
    Builder b = e->b;
    Ref in = scratch_at(b, e->scratch, inst->count);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        write_all_lanes(b, scratch_at(b, in, i),
                        resize(b, vector_of(e, inst->args[i]), inst->bits, false));
    // The routine may ask which block it is in, and the entry function runs many.
    STORE_FIELD(b, e->block_x, e->block, CpuBlock, index[0]);

    Type types[] = {pointer_type(), int_type(32), int_type(32), pointer_type(), pointer_type()};
    Ref routine = declare_routine(b, inst->name, void_type(), types, COUNT_OF(types));
    call_function(b, routine, (Ref[]){e->block, e->warp, e->mask, e->scratch, in}, COUNT_OF(types));

    Ref *results = e->definitions[inst->id].results = ARENA_ARRAY(e->arena, Ref, inst->count);
    for (uint32_t i = 0; i < inst->count; i++)
        results[i] = read_all_lanes(b, scratch_at(b, e->scratch, i), inst->bits);
}
