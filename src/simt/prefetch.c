// Where a block touches a tile that is too small for a hardware prefetcher to learn, each access
// asks for what it will touch when it next runs.
#include "simt/address.h"
#include "simt/forecast.h"
#include "simt/passes.h"

enum { BLOCKS_AHEAD = 2 }; // a block with no barrier ends sooner than memory answers

static bool has_barrier(const IrFunction *function, const IrLoop *loop)
{
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block)
            if (inst->op == IR_BARRIER && ir_loop_has(loop, block))
                return true;
    return false;
}

// A block that works through shared memory loads, computes and stores in separate phases, so the
// memory is idle while it computes. An access next runs on the next trip of a loop with a barrier,
// or else in the next block.
bool prefetch_tiles(IrFunction *function)
{
    uint32_t old_count = function->inst_count;
    Bitset phased = bitset_new(function->arena, function->blocks.count); // by header, or the entry
    IR_EACH_BLOCK (block, function) {
        if ((!block->id || ir_is_header(block)) && has_barrier(function, block->loop))
            bitset_add(phased, block->id);
        if (!bitset_has(phased, block->loop ? block->loop->header->id : 0))
            continue;
        IR_EACH_INST (inst, block) {
            Forecast forecast = {ir_builder_before(function, inst), block->loop, .distance = 1};
            IrInst *next = is_prefetchable(inst) ? foresee(&forecast, inst->args[0]) : NULL;
            if (next && forecast.moves)
                prefetch(&forecast.b, inst, next);
        }
    }
    return function->inst_count != old_count;
}

static bool crosses_rows_outside_loops(const IrFunction *function)
{
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block)
            if (!block->loop && is_prefetchable(inst) && address_crosses_rows(inst->args[0]))
                return true;
    return false;
}

static void prefetch_in_later_block(IrFunction *function, IrInst *access)
{
    IrInst *address = access->args[0], *parts[1 + 2 * ADDRESS_MAX_TERMS];
    Forecast forecast = {ir_builder_before(function, address), .distance = BLOCKS_AHEAD};
    for (uint32_t i = 0; i < address->arg_count; i++)
        if (!(parts[i] = foresee(&forecast, address->args[i])))
            return;
    if (forecast.moves)
        prefetch(&forecast.b, access, ir_clone(&forecast.b, address, parts))->imm =
            address_crosses_rows(address);
}

// A transposing kernel runs block by block, and each block opens a line in every row that it meets.
bool prefetch_columns(IrFunction *function, BlockShape shape)
{
    if (shape.size[1] * shape.size[2] < 2 || function->runs_by_rows ||
        has_barrier(function, NULL) || !crosses_rows_outside_loops(function))
        return false;
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block)
            if (!block->loop && is_prefetchable(inst))
                prefetch_in_later_block(function, inst);
    return true;
}
