// What the instruction families share. The table in dispatch.c says which function lowers what.
#pragma once

#include "ptx/instruction.h"
#include "simt/build.h"

// Where one of a function's own variables lives.
typedef struct Storage {
    bool is_in_frame;      // .local variables, and .param ones whose address is taken
    uint32_t offset;       // from IR_FRAME
    IrVariable first_word; // otherwise the variable is a run of 32-bit IR variables
} Storage;

typedef struct Register {
    IrVariable variable; // a .b128 takes the next one too
    IrInst *value;       // the last one written, which reads in the same block use directly
} Register;

typedef struct Lowering {
    Arena *arena;
    const PtxModule *module;
    const PtxFunction *kernel;
    IrFunction **functions; // by index in the module; NULL until something calls one
    VEC(const PtxFunction *) pending;
    uint32_t *shared_offsets; // by index in the module

    bool processor_flushes;
    bool needs_subnormals, flushes_arithmetic; // some instruction so far
    Map flushed; // values known not to be subnormal: fast math flushes at every step

    const PtxFunction *function;
    IrBuilder b;
    Register *registers;
    Storage *storage;
    IrBlock **blocks; // by instruction; NULL where no label is
    IrVariable carry, stack_top;
    uint32_t stack_end;

    const PtxInstruction *instruction;
    const PtxMnemonic *mnemonic;
    const PtxOperand *operands;
    PtxType type;  // the mnemonic's first; of one half while a packed pair is computed
    IrInst *guard; // if set, a write to a register takes effect only where it holds
} Lowering;

// Gives the first operand from the values of the others, or of their halves.
typedef IrInst *Formula(Lowering *l, IrInst *const *in);
// Reads and writes its operands itself.
typedef void Statement(Lowering *l);

// lower.c

_Noreturn void refuse(Lowering *l, const char *format, ...) PRINTF_LIKE(2);
IrFunction *function_for(Lowering *l, const PtxFunction *function); // lowered in due course

// What is emitted between the two calls runs only where the condition holds.
IrBlock *begin_if(Lowering *l, IrInst *condition);
void end_if(Lowering *l, IrBlock *after);

// dispatch.c

void lower_instruction(Lowering *l, const PtxInstruction *instruction);

// operands.c

IrInst *read_operand(Lowering *l, const PtxOperand *operand);
void write_operand(Lowering *l, const PtxOperand *operand, IrInst *value);
void write_pair(Lowering *l, const PtxOperand *operand, IrInst *first, IrInst *second); // a or a|b
void write_variable(Lowering *l, IrVariable variable, IrInst *value);

// The pieces of an operand are a vector's elements, the halves of a .b128, or the one scalar.
unsigned piece_count(const PtxOperand *operand);
unsigned read_pieces(Lowering *l, const PtxOperand *operand, IrInst **pieces);
void write_pieces(Lowering *l, const PtxOperand *operand, IrInst *const *pieces);

// The same bits, lowest first, in pieces of another width. Zeros fill the last one.
unsigned regroup(Lowering *l, IrInst *const *from, unsigned count, unsigned bits, IrInst **to);
IrInst *concatenate(Lowering *l, IrInst *low, IrInst *high);
IrInst *extract_part(Lowering *l, IrInst *x, unsigned index, unsigned bits);

// The address that the operand names, in an instruction that says `space`.
IrAccess read_access(Lowering *l, const PtxOperand *operand, PtxSpace space);
IrInst *generic_address(Lowering *l, IrAccess access);

// calls.c

void allocate_storage(Lowering *l);
void receive_parameters(Lowering *l);
void lower_service(Lowering *l); // the body of a function that the device supplies
bool is_held_in_words(const Lowering *l, const PtxOperand *address);
IrInst *load_from_words(Lowering *l, const PtxOperand *address, unsigned index, unsigned bits);
void store_to_words(Lowering *l, const PtxOperand *address, unsigned index, IrInst *value);
Statement lower_call, lower_ret, lower_alloca, lower_stacksave, lower_stackrestore;

// integer.c

IrInst *clamp_to_range(Lowering *l, IrInst *x, unsigned bits, bool is_signed); // x is signed
IrInst *magnitude(Lowering *l, IrInst *x);
Formula integer_add, integer_sub, integer_mul, integer_mad, integer_sad, integer_div, integer_rem,
    integer_abs, integer_neg, integer_min_max, integer_dot;

// bits.c

Formula bits_logic, bits_not, bits_cnot, bits_shl, bits_shr, bits_shf, bits_popc, bits_clz,
    bits_bfind, bits_fns, bits_brev, bits_bfe, bits_bfi, bits_szext, bits_bmsk, bits_prmt;
Statement lower_lop3;

// float.c

Formula float_arithmetic, float_div, float_rcp, float_sqrt, float_sign, float_min_max, float_testp,
    float_copysign;

// approximate.c

Formula approximate_rsqrt, approximate_sin_cos, approximate_lg2, approximate_ex2, approximate_tanh;

// compare.c

IrInst *compare_integers(Lowering *l, bool is_signed, IrInst *x, IrInst *y);
Formula select_selp, select_slct;
Statement lower_set, lower_setp;

// convert.c

Statement lower_mov, lower_cvt, lower_cvt_pack;

// memory.c

IrAtomic atomic_of(const Lowering *l, IrSpace space);
Statement lower_ld, lower_st, lower_atom, lower_fence, lower_cvta, lower_isspacep;
Statement lower_cp_async, lower_cp_async_commit, lower_cp_async_wait, lower_cp_async_wait_all;

// barrier.c

Statement lower_barrier, lower_mbarrier_init, lower_mbarrier_arrive, lower_mbarrier_test,
    lower_mbarrier_pending_count, lower_cp_async_arrive;

// warp.c

// Waits for the lanes of `members` to reach an instruction like this one; see ir_exchange.
IrInst *meet(Lowering *l, IrInst *members, unsigned count, IrInst **values);
Statement lower_bar_warp, lower_activemask, lower_shfl, lower_vote, lower_match, lower_redux,
    lower_elect;

// image.c

Statement lower_tex, lower_txq, lower_istypep, lower_suld, lower_sust, lower_sured;

// matrix_move.c and matrix_product.c

Statement lower_wmma_load, lower_wmma_store, lower_ldmatrix, lower_movmatrix, lower_mma;

// video.c

Statement lower_video, lower_vmad;

// Shorthand

static inline bool has(const Lowering *l, PtxModifier modifier)
{
    return ptx_has(l->mnemonic, modifier);
}

static inline PtxModifier pick(const Lowering *l, PtxModifier first, PtxModifier last)
{
    return ptx_pick(l->mnemonic, first, last);
}

static inline bool is_opcode(const Lowering *l, PtxOpcode opcode)
{
    return l->mnemonic->opcode == opcode;
}

static inline IrInst *input(Lowering *l, unsigned index)
{
    return read_operand(l, &l->operands[index]);
}

static inline void output(Lowering *l, IrInst *value)
{
    write_operand(l, &l->operands[0], value);
}

static inline IrInst *constant(Lowering *l, unsigned bits, uint64_t value)
{
    return ir_const(&l->b, bits, value);
}

static inline IrInst *unary(Lowering *l, IrOp op, IrInst *x)
{
    return ir_unary(&l->b, op, x);
}

static inline IrInst *binary(Lowering *l, IrOp op, IrInst *x, IrInst *y)
{
    return ir_binary(&l->b, op, x, y);
}

static inline IrInst *with_const(Lowering *l, IrOp op, IrInst *x, uint64_t y)
{
    return ir_binary_const(&l->b, op, x, y);
}

static inline IrInst *invert(Lowering *l, IrInst *x)
{
    return ir_not(&l->b, x);
}

static inline IrInst *choose(Lowering *l, IrInst *condition, IrInst *if_set, IrInst *if_clear)
{
    return ir_select(&l->b, condition, if_set, if_clear);
}

static inline IrInst *compare_const(Lowering *l, IrCompare compare, IrInst *x, uint64_t y)
{
    return ir_compare(&l->b, compare, x, constant(l, x->bits, y));
}

static inline IrInst *is_negative(Lowering *l, IrInst *x)
{
    return compare_const(l, IR_SLT, x, 0);
}

// Truncates, or extends with zeros.
static inline IrInst *resize(Lowering *l, unsigned bits, IrInst *x)
{
    return ir_resize(&l->b, bits, false, x);
}

// Truncates, or extends as `type` says.
static inline IrInst *extend(Lowering *l, unsigned bits, PtxType type, IrInst *x)
{
    return ir_resize(&l->b, bits, ptx_is_signed(type), x);
}

// Takes the bits under the mask from `if_set`, and the others from `if_clear`.
static inline IrInst *blend(Lowering *l, IrInst *mask, IrInst *if_set, IrInst *if_clear)
{
    IrInst *kept = binary(l, IR_AND, if_clear, invert(l, mask));
    return binary(l, IR_OR, binary(l, IR_AND, if_set, mask), kept);
}
