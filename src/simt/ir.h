// The SIMT IR: the program of one thread, as a control-flow graph. It starts with variables and
// calls, and the passes of simt/pipeline.c make it one function in SSA form. All of it lives in one
// arena.
#pragma once

#include "abi/deferred.h"
#include "base/bitset.h"
#include "base/vec.h"
#include "simt/ops.h"
#include "simt/shape.h"

#include <stdio.h>

typedef enum IrOp {
#define OP(name, properties) IR_##name,
    IR_OPS(OP)
#undef OP
} IrOp;

typedef enum IrSpecial {
#define SPECIAL(name, bits) IR_##name,
    IR_SPECIALS(SPECIAL)
#undef SPECIAL
} IrSpecial;

typedef enum IrCompare { IR_EQ, IR_NE, IR_SLT, IR_SLE, IR_ULT, IR_ULE } IrCompare;

// FCMP holds if its operands stand in one of the orders that it lists.
typedef enum IrOrder { IR_EQUAL = 1, IR_GREATER = 2, IR_LESS = 4, IR_UNORDERED = 8 } IrOrder;

typedef enum IrRounding { IR_NEAREST, IR_TOWARD_ZERO, IR_DOWN, IR_UP } IrRounding;

// A product and a sum that both allow it may become one FMA.
enum { IR_MAY_FUSE = 1 };

typedef enum IrSpace {
    IR_GENERIC,  // a real 64-bit address
    IR_GLOBAL,   // the same, but in no block's shared or local memory
    IR_CONSTANT, // the same, and nothing writes there while the kernel runs
    IR_SHARED,   // a 32-bit offset, here and below
    IR_LOCAL,
    IR_PARAM, // the kernel's parameters
} IrSpace;

typedef enum IrOrdering {
    IR_PLAIN,
    IR_RELAXED, // also volatile
    IR_ACQUIRE,
    IR_RELEASE,
    IR_ACQUIRE_RELEASE,
} IrOrdering;

typedef enum IrScope { IR_BLOCK_SCOPE, IR_SYSTEM_SCOPE } IrScope;

typedef enum IrAtomic {
    IR_ATOMIC_EXCHANGE,
    IR_ATOMIC_CAS,
    IR_ATOMIC_ADD,
    IR_ATOMIC_AND,
    IR_ATOMIC_OR,
    IR_ATOMIC_XOR,
    IR_ATOMIC_SMIN,
    IR_ATOMIC_SMAX,
    IR_ATOMIC_UMIN,
    IR_ATOMIC_UMAX,
    IR_ATOMIC_INC, // old >= value ? 0 : old + 1
    IR_ATOMIC_DEC, // old == 0 || old > value ? value : old - 1
    IR_ATOMIC_FADD,
    IR_ATOMIC_FADD_FTZ, // subnormal operands and results become zeros
} IrAtomic;

typedef enum IrBarrier { IR_BARRIER_SYNC, IR_BARRIER_ARRIVE, IR_BARRIER_COUNT } IrBarrier;

enum { IR_MAX_ELEMENTS = 8 }; // of one LOAD or STORE

// The user's source line where the PTX has a line table, else the PTX line with no file.
typedef struct IrLocation {
    const char *file;
    uint32_t line, column;
    bool is_inherited;               // from the code before it, since the compiler gave it no line
    const struct IrInlined *inlined; // NULL in the function's own code
} IrLocation;

// A copy of a function, in the place of a call.
typedef struct IrInlined {
    const char *function;
    IrLocation call; // has no file if the one copy serves all calls
} IrInlined;

// What an access or a barrier says that only a tool needs to know.
typedef enum IrQualifier {
    IR_VOLATILE = 1,
    IR_BLOCK_ONLY = 2,
    IR_ALIGNED = 4,
    IR_NON_COHERENT = 8,
    IR_ASYNC = 16,
} IrQualifier;

// A variable in shared or local memory. Dynamic shared memory has no size.
typedef struct IrObject {
    const char *name;
    uint32_t size;
    IrSpace space;
} IrObject;

typedef struct IrBlock IrBlock;
typedef struct IrFunction IrFunction;

// An instruction, and the value that it gives.
typedef struct IrInst {
    IrOp op;
    uint8_t bits;       // of the result, or of each of a LOAD or WARP_ROUTINE; 0 if there is none
    uint8_t space;      // an IrSpace
    uint8_t ordering;   // an IrOrdering
    uint8_t qualifiers; // of IrQualifier
    bool is_single;     // an ATOMIC that stands for one lane, whatever the mask
    uint32_t count;     // of a tuple's results
    uint32_t id;        // unique in its function
    uint32_t arg_count;
    struct IrInst **args;
    union {
        uint64_t imm;
        const char *name;
        IrFunction *callee;
        const IrObject *object;
    };
    IrLocation location;
    IrBlock *block;
    struct IrInst *previous, *next;
    struct IrInst *replacement; // see ir_replace
    struct IrInst *narrowed;    // the low half of a phi, from simplify_values
    uint64_t known_zeros;       // bits that are clear in every lane, from simplify_values
    Shape shape;                // from infer_shapes
} IrInst;

// A natural loop: the blocks from its header to its latch, in the function's order.
typedef struct IrLoop {
    IrBlock *header, *latch;
    struct IrLoop *parent;
} IrLoop;

struct IrBlock {
    uint32_t id; // its place in the function's order
    IrInst *first, *last;
    IrBlock *successors[2];
    uint32_t successor_count;
    VEC(IrBlock *) predecessors;
    IrBlock *dominator; // the immediate one, from order_blocks
    IrLoop *loop;       // the innermost one, from order_blocks
    Bitset waiting;     // blocks where other lanes may be waiting meanwhile, from infer_shapes
    bool one_group;     // all of the warp's live lanes run this together, from trace_groups
    bool all_lanes;     // all 32 lanes run this together, from trace_groups
};

typedef uint32_t IrVariable;

struct IrFunction {
    Arena *arena;
    const char *name;
    VEC(IrBlock *) blocks;      // the first is the entry, and has no predecessor
    VEC(uint8_t) variable_bits; // by IrVariable
    VEC(IrVariable) parameters; // which a CALL sets from its operands
    uint32_t local_bytes;       // of one call, at IR_FRAME
    uint32_t local_alignment;
    uint32_t row_bytes;      // that simt/lanewise.c adds for each thread
    bool is_debugged;        // its source was compiled with -G
    bool has_stack;          // flattened calls keep frames in local memory past `local_bytes`
    bool joins_rows;         // see simt/rows.c
    struct IrProbes *probes; // NULL unless it is compiled for a tool
    bool runs_by_rows;       // see simt/walk.c
    bool processor_flushes;  // see simt/lower/subnormals.c
    bool defers;             // see simt/defer.c
    VEC(CpuTouch) touches;
    uint32_t inst_count;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the first arguments are declarators
// The body may add blocks, and the loop visits them too.
#define IR_EACH_BLOCK(block, function)                         \
    for (IrBlock *block = (function)->blocks.items[0]; block;  \
         block = block->id + 1 < (function)->blocks.count      \
                     ? (function)->blocks.items[block->id + 1] \
                     : NULL)

// The body may remove or move `inst`. The loop skips what it inserts directly after `inst`.
#define IR_EACH_INST(inst, block)                                                               \
    for (IrInst *inst = (block)->first, *inst##_next; inst && (inst##_next = inst->next, true); \
         inst = inst##_next)

#define EACH_LOOP_INST(inst, function, loop)                                 \
    for (uint32_t id_ = (loop)->header->id; id_ <= (loop)->latch->id; id_++) \
        IR_EACH_INST (inst, (function)->blocks.items[id_])
// NOLINTEND(bugprone-macro-parentheses)

// Starts with an empty entry block.
IrFunction *ir_new_function(Arena *arena, const char *name);
IrBlock *ir_new_block(IrFunction *function);
IrVariable ir_new_variable(IrFunction *function, unsigned bits);

// The instruction is in no block yet. The operands are copied; if they are NULL, left empty.
IrInst *ir_new_inst(IrFunction *function, IrOp op, unsigned bits, uint32_t arg_count,
                    IrInst *const *args);

// For an edge that is about to be added.
void ir_add_phi_operand(IrFunction *function, IrInst *phi, IrInst *value);

// Appends if `before` is NULL.
void ir_insert(IrBlock *block, IrInst *before, IrInst *inst);
void ir_remove(IrInst *inst);

// Removes `inst`. Its users see `value` once they pass through ir_resolve_args.
void ir_replace(IrInst *inst, IrInst *value);
IrInst *ir_resolve(IrInst *inst);
void ir_resolve_args(IrInst *inst);
void ir_resolve_all(IrFunction *function);

unsigned ir_properties(const IrInst *inst);
IrInst *ir_first_non_phi(const IrBlock *block);

static inline bool ir_is(const IrInst *inst, unsigned property)
{
    return ir_properties(inst) & property;
}

static inline bool ir_is_const(const IrInst *inst, uint64_t value)
{
    return inst->op == IR_CONST && inst->imm == (value & low_bits(inst->bits));
}

static inline bool ir_loop_has(const IrLoop *loop, const IrBlock *block)
{
    return !loop || (loop->header->id <= block->id && block->id <= loop->latch->id);
}

static inline bool ir_is_header(const IrBlock *block)
{
    return block->loop && block->loop->header == block;
}

static inline bool ir_is_special(const IrInst *inst, IrSpecial special)
{
    return inst->op == IR_SPECIAL && inst->imm == special;
}

static inline bool ir_is_leaf(const IrInst *inst)
{
    return ir_is(inst, IR_PURE) && !inst->arg_count && inst->op != IR_ROUTINE;
}

static inline bool ir_is_logic(const IrInst *inst)
{
    return inst->bits == 1 && (inst->op == IR_AND || inst->op == IR_OR || inst->op == IR_XOR);
}

static inline bool ir_is_access(const IrInst *inst)
{
    return inst->op == IR_LOAD || inst->op == IR_STORE || inst->op == IR_ATOMIC ||
           inst->op == IR_PREFETCH;
}

static inline bool ir_suspends(const IrInst *inst)
{
    return inst->op == IR_BARRIER || inst->op == IR_EXCHANGE || inst->op == IR_YIELD;
}

// Volatile accesses count, since they may rely on the lanes being in lock step.
static inline bool ir_involves_other_lanes(const IrInst *inst)
{
    return ir_suspends(inst) || inst->op == IR_ACTIVE || inst->op == IR_BALLOT ||
           inst->op == IR_SHUFFLE || inst->op == IR_WARP_ROUTINE || inst->op == IR_FENCE ||
           (inst->op != IR_ATOMIC && inst->ordering != IR_PLAIN);
}

// A group skips such a point unless it is whole there.
static inline bool ir_is_step(const IrInst *inst)
{
    return inst->op == IR_YIELD && inst->imm == CPU_WAIT_STEP;
}

static inline bool ir_is_uniform(const IrInst *inst)
{
    return shape_is_uniform(&inst->shape);
}

static inline bool ir_diverges(const IrBlock *block)
{
    return block->last->op == IR_BRANCH && !ir_is_uniform(block->last->args[0]);
}

// No other lanes of its group wait while it runs.
static inline bool ir_runs_alone(const IrBlock *block)
{
    return bitset_is_empty(block->waiting);
}

// Lanes that are sent to such a block are dropped at once, and never wait there.
static inline bool ir_only_exits(const IrBlock *block)
{
    return block->first->op == IR_EXIT;
}

// The width of each element that a LOAD, STORE or ATOMIC touches, and their number.
static inline unsigned ir_access_bits(const IrInst *access)
{
    return access->op == IR_STORE ? access->args[1]->bits : access->bits;
}

static inline unsigned ir_access_count(const IrInst *access)
{
    return access->op == IR_STORE    ? access->arg_count - 1
           : access->op != IR_ATOMIC ? access->count
                                     : 1;
}

void ir_print(FILE *out, const IrFunction *function);
