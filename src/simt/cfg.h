// Edits and queries of the control-flow graph.
#pragma once

#include "simt/ir.h"

// The place of `from` among the predecessors of `to`, and so among the operands of its phis.
uint32_t cfg_edge_index(const IrBlock *from, const IrBlock *to);

// Takes the edge out of the predecessors and phis of `to`. The terminator is the caller's to mend.
void cfg_forget_edge(const IrBlock *from, IrBlock *to);

// Removes a block's terminator and its edges, so that a builder can end it anew.
void cfg_reopen(IrBlock *block);

// Puts a new, open block at the end of the edge, in place of `to`.
IrBlock *cfg_divert_edge(IrFunction *function, IrBlock *from, IrBlock *to);

// Moves `first` and what follows it to a new block. The old one is left open.
IrBlock *cfg_split_block(IrFunction *function, IrInst *first);

// Moves all of `from`, edges included, to the end of the open block `to`.
void cfg_move_block(IrBlock *from, IrBlock *to);

// Drops unreachable blocks, and numbers the rest in reverse postorder.
void cfg_prune(IrFunction *function);

// Needs a reducible graph, numbered so that only back edges lead to a lower number.
void cfg_find_dominators(IrFunction *function);
bool cfg_dominates(const IrBlock *a, const IrBlock *b);

// Where an operand is read: for a phi, that is the end of a predecessor.
IrBlock *cfg_use_block(const IrInst *user, uint32_t arg_index);
