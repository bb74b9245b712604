// Appends instructions to a function. A value may be used wherever its definition dominates; what
// changes, or merges after a branch, goes through a variable. The passes fold constants and remove
// what is dead or repeated, so a caller need not.
#pragma once

#include "simt/ir.h"

typedef struct IrBuilder {
    IrFunction *function;
    IrBlock *block;
    IrInst *before; // NULL at the end of the block
    IrLocation location;
} IrBuilder;

IrBuilder ir_builder_at_end(IrFunction *function, IrBlock *block);
IrBuilder ir_builder_before(IrFunction *function, IrInst *inst);
// The first place where a value can be used.
IrBuilder ir_builder_after(IrFunction *function, const IrInst *value);

// Any operation. The functions below are shorter, and check their operands.
IrInst *ir_emit(IrBuilder *b, IrOp op, unsigned bits, uint64_t imm, uint32_t arg_count,
                IrInst *const *args);

// The same operation, which is no terminator, on other operands.
IrInst *ir_clone(IrBuilder *b, const IrInst *inst, IrInst *const *args);

IrInst *ir_const(IrBuilder *b, unsigned bits, uint64_t value); // truncates
IrInst *ir_f32(IrBuilder *b, float value);
IrInst *ir_f64(IrBuilder *b, double value);
IrInst *ir_special(IrBuilder *b, IrSpecial special);
IrInst *ir_symbol(IrBuilder *b, uint32_t variable_index);

// A variable that was never set holds an arbitrary value.
IrInst *ir_get(IrBuilder *b, IrVariable variable);
void ir_set(IrBuilder *b, IrVariable variable, IrInst *value);

// For operations whose result is as wide as their first operand.
IrInst *ir_unary(IrBuilder *b, IrOp op, IrInst *x);
IrInst *ir_binary(IrBuilder *b, IrOp op, IrInst *x, IrInst *y);
IrInst *ir_binary_const(IrBuilder *b, IrOp op, IrInst *x, uint64_t y);
IrInst *ir_fma(IrBuilder *b, IrInst *x, IrInst *y, IrInst *z);
IrInst *ir_round(IrBuilder *b, IrRounding rounding, IrInst *x);
IrInst *ir_not(IrBuilder *b, IrInst *x);

// For ZEXT, SEXT, TRUNC, FCONVERT, FTOS, FTOU, STOF and UTOF.
IrInst *ir_convert(IrBuilder *b, IrOp op, unsigned bits, IrInst *x);
// Extends or truncates, if needed.
IrInst *ir_resize(IrBuilder *b, unsigned bits, bool is_signed, IrInst *x);

IrInst *ir_compare(IrBuilder *b, IrCompare compare, IrInst *x, IrInst *y);
IrInst *ir_fcompare(IrBuilder *b, unsigned orders, IrInst *x, IrInst *y);
IrInst *ir_select(IrBuilder *b, IrInst *condition, IrInst *if_set, IrInst *if_clear);

// A lane routine (see abi/kernel.h). Its result is truncated to `bits`.
IrInst *ir_routine(IrBuilder *b, const char *name, unsigned bits, uint32_t arg_count,
                   IrInst *const *args);

// A warp routine (see abi/kernel.h), with zero-extended operands and 64-bit results. An ordering
// other than IR_PLAIN says that a loop around it may be waiting for time to pass or for another
// thread.
void ir_warp_routine(IrBuilder *b, const char *name, IrOrdering ordering, uint32_t arg_count,
                     IrInst *const *args, uint32_t result_count, IrInst **results);
// The same, with lanes of 32 bits in the operands and the results.
void ir_word_routine(IrBuilder *b, const char *name, uint32_t arg_count, IrInst *const *args,
                     uint32_t result_count, IrInst **results);

typedef struct IrAccess {
    IrSpace space;
    IrOrdering ordering;
    IrInst *address; // as wide as the space says
} IrAccess;

// Up to 8 elements of 8 to 64 bits.
void ir_load(IrBuilder *b, IrAccess access, unsigned bits, uint32_t count, IrInst **elements);
void ir_store(IrBuilder *b, IrAccess access, uint32_t count, IrInst *const *elements);
// Gives the old value. `swap` is NULL except for CAS, where `value` is the one expected.
IrInst *ir_atomic(IrBuilder *b, IrAccess access, IrAtomic atomic, IrInst *value, IrInst *swap);
void ir_fence(IrBuilder *b, IrScope scope);

// Every warp collective starts here. Waits until each live lane in `members` is at an exchange with
// the same key and members, perhaps on another path. Each of `values` is then replaced by one that
// also holds what those lanes brought, for a BALLOT, SHUFFLE or warp routine in the same block to
// read; it may pass through pure operations first. Gives `members` less the lanes that are absent.
IrInst *ir_exchange(IrBuilder *b, uint32_t key, IrInst *members, uint32_t count, IrInst **values);
IrInst *ir_active(IrBuilder *b);
IrInst *ir_ballot(IrBuilder *b, IrInst *predicate);
IrInst *ir_shuffle(IrBuilder *b, IrInst *value, IrInst *lane);

// `threads` is NULL for the whole block. IR_BARRIER_COUNT takes a predicate and gives, in 32 bits,
// how many threads had it set; the others take NULL.
IrInst *ir_barrier(IrBuilder *b, IrBarrier kind, IrInst *number, IrInst *threads,
                   IrInst *predicate);

// The callee need not have a body yet.
void ir_call(IrBuilder *b, IrFunction *callee, uint32_t arg_count, IrInst *const *args,
             uint32_t result_count, const uint8_t *result_bits, IrInst **results);

// Each block ends with one of these. A kernel may RETURN or EXIT. Unreachable blocks do no harm.
void ir_jump(IrBuilder *b, IrBlock *to);
void ir_branch(IrBuilder *b, IrInst *condition, IrBlock *if_set, IrBlock *if_clear);
void ir_return(IrBuilder *b, uint32_t result_count, IrInst *const *results);
void ir_exit(IrBuilder *b);
void ir_fault(IrBuilder *b, CpuFault fault);
