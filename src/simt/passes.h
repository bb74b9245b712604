// The passes over the SIMT IR, in the order in which simt/pipeline.c first runs them. One that
// returns a bool says whether it changed anything.
#pragma once

#include "simt/build.h"

// A block's size along x, y and z, or zeros where the code must serve any.
typedef struct BlockShape {
    uint32_t size[3];
} BlockShape;

static inline uint32_t block_threads(BlockShape shape)
{
    return shape.size[0] * shape.size[1] * shape.size[2];
}

// calls.c: inlines calls, or makes them jumps with a stack in local memory.
void remove_calls(IrFunction *kernel);

// loops.c: gives every cycle one header, one preheader and one latch. Runs before SSA form.
void normalize_loops(IrFunction *function);

// order.c: drops unreachable blocks, finds loops and dominators, and sorts the blocks.
void order_blocks(IrFunction *function);

// ssa.c: passes every value that leaves its block through a variable, as edits of the graph need.
void demote_values(IrFunction *function);
void demote_values_of(IrFunction *function, Bitset blocks);
// ssa.c: replaces variables with phis.
void promote_variables(IrFunction *function);
// ssa.c: passes every value that leaves a loop through a phi at the loop's exit.
void close_loops(IrFunction *function);
// ssa.c: removes phis that merge nothing and close no loop.
bool remove_trivial_phis(IrFunction *function);

// objects.c: splits the one local variable that compilers make of a function's arrays. Needs SSA
// form, before anything is folded.
void separate_local_objects(IrFunction *function);
// objects.c: replaces each OBJECT with its operand.
void forget_objects(IrFunction *function);

// fuse.c: joins products and sums that allow it, as the GPU's assembler does.
void fuse_multiply_adds(IrFunction *function);

// twins.c: ends the threads that differ only in an index which the kernel never reads.
void drop_thread_copies(IrFunction *function, BlockShape shape);

// rows.c: lets warps run across the ends of blocks, where that helps and threads cannot tell.
void join_rows(IrFunction *function, BlockShape shape);

// specialize.c: states thread indices by warp and lane, and the block's shape as constants.
void specialize(IrFunction *function, BlockShape shape);

// simplify.c: folds and merges values, and keeps loops closed. With `may_narrow`, it also computes
// in 32 bits what is only wanted in 32 bits.
bool simplify_values(IrFunction *function, bool may_narrow);
// cleanup.c
void remove_dead_values(IrFunction *function);
bool simplify_branches(IrFunction *function);

// unroll.c: unrolls the outermost loops whose stride doubles or halves a known number of times,
// and takes the instructions that it adds from `budget`.
bool unroll_doubling_loops(IrFunction *function, unsigned *budget);

// spaces.c: makes generic accesses shared or local ones where it can.
void infer_spaces(IrFunction *function);

// local.c: places the threads' local memory within the warp's.
void lay_out_local_memory(IrFunction *function, bool may_interleave);

// local.c: how much of it each thread has, once it is placed.
IrInst *thread_local_bytes(IrBuilder *b);

// yield.c: makes loops that may wait for another thread give way to it.
void yield_in_spin_loops(IrFunction *function);
void yield_periodically(IrFunction *function, const IrLoop *loop, CpuWait wait, uint32_t period);

// shape.c: finds each value's shape and each block's `waiting` set. Needs closed loops. Without
// `track_steps`, a value is either uniform or varying.
void infer_shapes(IrFunction *function, bool track_steps);

// shape.c: the same for one new instruction, which is no phi.
void infer_shape(IrInst *inst);
// shape.c: the number of low bits that hold every lane's offset, if the base leaves those bits
// clear and the sign is not among them; otherwise 64. Base and offset then combine without carries.
unsigned offset_bits(const IrInst *value);
// shape.c: whether no lane of a linear value lies across the end of its range from another, be it
// read as signed or as unsigned.
bool never_wraps(const IrInst *value);

// readers.c: gives all warps a turn to read a shared result before the first overwrites it.
bool let_readers_finish(IrFunction *function, BlockShape shape);

// speculate.c: copies blocks for the warps whose clamped or wrapped addresses are linear after all.
bool speculate_on_addresses(IrFunction *function);

// lanewise.c: runs regions that are mostly gathers as scalar code. Leaves the blocks out of order.
bool run_irregular_regions_lanewise(IrFunction *function);

// flatten.c: turns short branches on the lanes' data into selects.
bool flatten_short_branches(IrFunction *function);

// stream.c: keeps a block's warps in step through loops that stride across memory, and prefetches.
bool stream_strided_loops(IrFunction *function);

// prefetch.c: in a kernel with barriers, asks early for what the next trip or block will touch.
bool prefetch_tiles(IrFunction *function);
// The same in one without, whose lanes go down columns. Needs ADDRESS operands and `runs_by_rows`.
bool prefetch_columns(IrFunction *function, BlockShape shape);

// groups.c: finds each block's `one_group` and `all_lanes`.
void trace_groups(IrFunction *function, bool has_full_warps);
// groups.c: removes the exchanges that no lane can be late for.
bool remove_needless_exchanges(IrFunction *function);

// defer.c: sets the function's `defers` and `touches`.
void defer_additions(IrFunction *function);
// defer.c: what the instruction is, if the kernel defers and its result is unused.
CpuAddition addition_of(const IrInst *inst);

// address.c: gives every access an ADDRESS operand. With `may_decompose`, it has narrow indices.
void form_addresses(IrFunction *function, bool may_decompose);

// combine.c: joins accesses to neighbouring elements. Needs ADDRESS operands.
bool combine_accesses(IrFunction *function);

// walk.c: sets the function's `runs_by_rows`. Needs ADDRESS operands.
void choose_walk(IrFunction *function, BlockShape shape);

// accumulate.c: where many sums grow side by side, finishes one before it starts the next.
void group_accumulations(IrFunction *function);

// verify.c: aborts unless the function is in SSA form, and with `is_closed` has closed loops.
void verify(const IrFunction *function, bool is_closed);
