// The entry function, which loops over warps, and the tables that describe it to the CPU device.
#include "codegen/kernel.h"

#include "codegen/emitter.h"

#include <string.h>

enum { MIN_SCRATCH = IR_MAX_ELEMENTS };

static unsigned scratch_needed(const IrFunction *kernel)
{
    unsigned count = MIN_SCRATCH;
    IR_EACH_BLOCK (block, kernel)
        IR_EACH_INST (inst, block)
            if (inst->op == IR_ROUTINE || inst->op == IR_WARP_ROUTINE || inst->op == IR_PROBE)
                count = max_u64(count, inst->arg_count + inst->count + 1);
    return count;
}

// A loop that makes at least one trip.
typedef struct Counter {
    Ref local, index, count;
    Label top;
} Counter;

static Counter begin_counting(Builder b, Ref count)
{
    Counter counter = {new_local(b, int_type(32)), NULL, count, new_label(b, "count")};
    LLVMBuildStore(b, const_int(32, 0), counter.local);
    continue_at(b, counter.top);
    counter.index = load_local(b, counter.local);
    return counter;
}

static void end_counting(Builder b, const Counter *counter)
{
    Ref next = LLVMBuildNUWAdd(b, counter->index, const_int(32, 1), "");
    LLVMBuildStore(b, next, counter->local);
    Label done = new_label(b, "counted");
    LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntULT, next, counter->count, ""), counter->top, done);
    LLVMPositionBuilderAtEnd(b, done);
}

static Ref thread_count(Emitter *e)
{
    Builder b = e->b;
    if (block_threads(e->options->block))
        return const_int(32, block_threads(e->options->block));
    Ref plane = LLVMBuildMul(b, LOAD_FIELD(b, REGION_CONSTANT, e->launch, CpuLaunch, block[0]),
                             LOAD_FIELD(b, REGION_CONSTANT, e->launch, CpuLaunch, block[1]), "");
    return LLVMBuildMul(b, plane, LOAD_FIELD(b, REGION_CONSTANT, e->launch, CpuLaunch, block[2]),
                        "");
}

static Ref warp_count(Builder b, Ref threads)
{
    return LLVMBuildLShr(b, LLVMBuildAdd(b, threads, const_int(32, CPU_WARP_LANES - 1), ""),
                         const_int(32, LANE_BITS), "");
}

static Ref first_thread(Builder b, Ref warp)
{
    return LLVMBuildShl(b, warp, const_int(32, LANE_BITS), "");
}

static Ref lanes_of_warp(Builder b, Ref warp, Ref threads)
{
    if (LLVMIsConstant(threads) && LLVMConstIntGetZExtValue(threads) % CPU_WARP_LANES == 0)
        return const_int(32, UINT32_MAX);
    Ref end = LLVMBuildAdd(b, first_thread(b, warp), const_int(32, CPU_WARP_LANES), "");
    Ref missing = INTRINSIC(b, "llvm.usub.sat", end, threads);
    return LLVMBuildLShr(b, const_int(32, UINT32_MAX), missing, "");
}

// These begin two nested loops over the warps of some blocks, and give the mask of each.
static Ref count_warps(Emitter *e, Ref blocks, Counter *outer, Counter *inner)
{
    Builder b = e->b;
    Ref threads = thread_count(e), warps = warp_count(b, threads);
    bool by_rows = e->kernel->runs_by_rows;
    *outer = begin_counting(b, by_rows ? warps : blocks);
    *inner = begin_counting(b, by_rows ? blocks : warps);
    e->warp = (by_rows ? outer : inner)->index;
    e->block_x = LLVMBuildAdd(b, e->block_x, (by_rows ? inner : outer)->index, "");
    return lanes_of_warp(b, e->warp, threads);
}

static Ref count_along_rows(Emitter *e, Ref blocks, Counter *outer, Counter *inner)
{
    Builder b = e->b;
    const uint32_t *size = e->options->block.size;
    Ref start = LLVMBuildMul(b, e->block_x, const_int(32, size[0]), "");
    Ref length = LLVMBuildMul(b, blocks, const_int(32, size[0]), "");
    *outer = begin_counting(b, const_int(32, size[1] * size[2]));
    *inner = begin_counting(b, warp_count(b, length));
    e->warp = outer->index;
    e->block_x = LLVMBuildAdd(b, start, first_thread(b, inner->index), "");
    return lanes_of_warp(b, inner->index, length);
}

// For a kernel that never suspends: runs each warp of several blocks to its end.
static void emit_runner(Emitter *e)
{
    Builder b = e->b;
    Counter outer, inner;
    Ref blocks = LOAD_FIELD(b, REGION_STATE, e->block, CpuBlock, run_length);
    Ref lanes = (e->kernel->joins_rows ? count_along_rows : count_warps)(e, blocks, &outer, &inner);
    LLVMBuildStore(b, lanes, e->mask_local);
    forget_all_homes(e);
    LLVMBuildBr(b, e->labels[0].body);

    emit_blocks(e);
    LLVMPositionBuilderAtEnd(b, e->finished);
    end_counting(b, &inner);
    end_counting(b, &outer);
}

static Ref emit_entry(Emitter *e)
{
    Builder b = e->b;
    Type parameters[] = {pointer_type(), int_type(8)};
    const char *name = arena_printf(e->arena, "%s.kernel", e->kernel->name);
    Ref entry = begin_function(b, e->module, name, parameters, COUNT_OF(parameters));
    e->lines = lines_begin(e->kernel, b, entry);
    e->block = LLVMGetParam(entry, 0);
    e->launch = LOAD_POINTER(b, REGION_CONSTANT, e->block, CpuBlock, launch);
    e->params = LOAD_POINTER(b, REGION_CONSTANT, e->launch, CpuLaunch, params);
    e->shared = LOAD_FIELD(b, REGION_CONSTANT, e->block, CpuBlock, shared);
    e->block_x = LOAD_FIELD(b, REGION_STATE, e->block, CpuBlock, index[0]);
    prepare_accesses(e);
    e->scratch = new_scratch(b, scratch_needed(e->kernel));
    e->finished = new_label(b, "finished");
    make_labels(e);
    make_homes(e);
    if (kernel_suspends(e))
        emit_sweeper(e, LLVMGetParam(entry, 1));
    else
        emit_runner(e);
    LLVMBuildRetVoid(b);
    lines_end(&e->lines);
    return entry;
}

static void describe_kernel(const Emitter *e, Ref entry, Ref probes)
{
    const Frame *frame = &e->frame;
    CpuKernel kernel;
    memset(&kernel, 0, sizeof kernel);
    kernel.point_count = frame->points.count;
    kernel.frame_bytes = frame->bytes;
    kernel.local_bytes = e->kernel->local_bytes + e->kernel->row_bytes;
    kernel.flushes = e->kernel->processor_flushes;
    kernel.defers = e->kernel->defers;
    kernel.touch_count = e->kernel->touches.count;
    kernel.has_stack = e->kernel->has_stack;
    VEC_EACH (point, &frame->points)
        kernel.spins |= point->wait == CPU_WAIT_YIELD;

    size_t numbers = offsetof(CpuKernel, point_count);
    Ref fields[] = {
        entry,
        add_table(e->module, frame->points.items, frame->points.count * sizeof(CpuPoint)),
        add_table(e->module, frame->slots.items, frame->slots.count * sizeof(CpuSlot)),
        probes,
        add_table(e->module, e->kernel->touches.items, kernel.touch_count * sizeof(CpuTouch)),
        const_bytes((const char *)&kernel + numbers, sizeof kernel - numbers),
    };
    _Static_assert(offsetof(CpuKernel, point_count) == 5 * sizeof(void *), "pointers come first");
    add_constant(e->module, CPU_KERNEL_SYMBOL,
                 LLVMConstStructInContext(llvm_context(), fields, COUNT_OF(fields), false));
}

void emit_kernel(const Machine *machine, IrFunction *kernel, const CompileOptions *options)
{
    Emitter e = {.arena = kernel->arena,
                 .kernel = kernel,
                 .options = options,
                 .machine = machine,
                 .module = machine->module};
    e.frame = plan_frame(kernel);
    e.b = LLVMCreateBuilderInContext(llvm_context());
    Ref probes = add_probe_table(&e);
    describe_kernel(&e, emit_entry(&e), probes);
    LLVMDisposeBuilder(e.b);
}
