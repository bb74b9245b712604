// Chooses the order in which a worker runs the warps of neighbouring blocks. The warps of a block
// with several rows mostly touch several rows of memory, and running one warp of each block in turn
// walks along those, which caches and prefetchers like far better. But where neighbouring lanes go
// down a column, only the block's other warps use the rest of the lines that they fetch.
#include "simt/address.h"
#include "simt/passes.h"

void choose_walk(IrFunction *function, BlockShape shape)
{
    int along = 0, down = 0;
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block) {
            if (ir_is_special(inst, IR_SHARED_BASE))
                return;
            if (!ir_is_access(inst) || inst->space >= IR_SHARED)
                continue;
            uint64_t spacing = address_spacing(inst->args[0]);
            along += spacing && spacing < CACHE_LINE_BYTES;
            down += address_crosses_rows(inst->args[0]);
        }
    function->runs_by_rows = shape.size[1] * shape.size[2] > 1 && (!down || along > down);
}
