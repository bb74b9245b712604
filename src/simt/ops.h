// Every operation of the SIMT IR, once: OP(name, properties).
//
// An operation says what one thread does. Values are plain bits, 1, 8, 16, 32 or 64 of them, which
// a floating-point operation reads as binary32 or binary64. Every operation is defined for every
// operand, since inactive lanes compute too. Unless noted, operands and result have one width.
#pragma once

enum {
    IR_PURE = 1 << 0,       // a function of its operands in the same lane
    IR_COMMUTES = 1 << 1,   // in its first two operands
    IR_EFFECT = 1 << 2,     // must run even if its result is unused
    IR_TERMINATOR = 1 << 3, // ends a block
    IR_TUPLE = 1 << 4,      // has `count` results, each read by a PICK that directly follows
    IR_FLOATING = 1 << 5,   // its operands are floating-point numbers
    IR_SLOW = 1 << 6,       // takes as long as a dozen others
};

// clang-format off
#define IR_OPS(OP)                                                                              \
    OP(CONST, IR_PURE)   /* imm */                                                              \
    OP(SPECIAL, IR_PURE) /* imm is an IrSpecial */                                              \
    OP(SYMBOL, IR_PURE)  /* the address of module variable imm */                               \
    OP(PARAMETER, IR_PURE) /* the kernel's parameter bytes at offset imm */                     \
    OP(PHI, 0)           /* an operand for each predecessor */                                  \
    OP(PICK, 0)          /* result imm of a tuple */                                            \
    OP(GET, 0)           /* variable imm; gone once in SSA form */                              \
    OP(SET, IR_EFFECT)                                                                          \
    OP(OBJECT, 0)        /* its operand, the address of `object`; see simt/objects.c */         \
    OP(COMMIT_COPIES, IR_EFFECT) /* of cp.async, for a tool alone */                            \
    OP(AWAIT_COPIES, IR_EFFECT)  /* likewise; all groups but the latest imm */                  \
    OP(PROBE, IR_EFFECT) /* tells a tool of its operands; imm is the site, see simt/probe/ */   \
                                                                                                \
    OP(ADD, IR_PURE | IR_COMMUTES)                                                              \
    OP(SUB, IR_PURE)                                                                            \
    OP(MUL, IR_PURE | IR_COMMUTES)                                                              \
    OP(SMULHI, IR_PURE | IR_COMMUTES)                                                           \
    OP(UMULHI, IR_PURE | IR_COMMUTES)                                                           \
    OP(SDIV, IR_PURE | IR_SLOW) /* all four give all ones for 0; overflow wraps */              \
    OP(UDIV, IR_PURE | IR_SLOW)                                                                 \
    OP(SREM, IR_PURE | IR_SLOW)                                                                 \
    OP(UREM, IR_PURE | IR_SLOW)                                                                 \
    OP(AND, IR_PURE | IR_COMMUTES)                                                              \
    OP(OR, IR_PURE | IR_COMMUTES)                                                               \
    OP(XOR, IR_PURE | IR_COMMUTES)                                                              \
    OP(SHL, IR_PURE) /* the amount has 32 bits; past the width, all bits are shifted out */     \
    OP(LSHR, IR_PURE)                                                                           \
    OP(ASHR, IR_PURE)                                                                           \
    OP(SMIN, IR_PURE | IR_COMMUTES)                                                             \
    OP(SMAX, IR_PURE | IR_COMMUTES)                                                             \
    OP(UMIN, IR_PURE | IR_COMMUTES)                                                             \
    OP(UMAX, IR_PURE | IR_COMMUTES)                                                             \
    OP(POPC, IR_PURE)                                                                           \
    OP(CLZ, IR_PURE) /* the width, for 0 */                                                     \
    OP(BREV, IR_PURE)                                                                           \
    OP(ZEXT, IR_PURE) /* to the result's width */                                               \
    OP(SEXT, IR_PURE)                                                                           \
    OP(TRUNC, IR_PURE)                                                                          \
    OP(CMP, IR_PURE)    /* imm is an IrCompare; gives 1 bit */                                  \
    OP(SELECT, IR_PURE) /* condition, if set, if clear */                                       \
                                                                                                \
    OP(FADD, IR_PURE | IR_FLOATING | IR_COMMUTES) /* imm may be IR_MAY_FUSE, here and below */  \
    OP(FSUB, IR_PURE | IR_FLOATING)                                                             \
    OP(FMUL, IR_PURE | IR_FLOATING | IR_COMMUTES)                                               \
    OP(FMA, IR_PURE | IR_FLOATING | IR_COMMUTES) /* all round to nearest and keep subnormals */ \
    OP(FDIV, IR_PURE | IR_FLOATING | IR_SLOW)                                                   \
    OP(FSQRT, IR_PURE | IR_FLOATING | IR_SLOW)                                                  \
    OP(FRSQRT, IR_PURE | IR_FLOATING | IR_SLOW) /* 1 / sqrt, within 2 ulp */                    \
    OP(FNEG, IR_PURE | IR_FLOATING)                                                             \
    OP(FABS, IR_PURE | IR_FLOATING)                                                             \
    OP(FMIN, IR_PURE | IR_FLOATING) /* ignores one NaN; -0 is less than +0 */                   \
    OP(FMAX, IR_PURE | IR_FLOATING)                                                             \
    OP(FROUND, IR_PURE | IR_FLOATING)   /* to an integral value; imm is an IrRounding */        \
    OP(FCMP, IR_PURE | IR_FLOATING)     /* imm is a set of IrOrder; gives 1 bit */              \
    OP(FCONVERT, IR_PURE | IR_FLOATING) /* between 32 and 64 bits, or 32 and binary16 */        \
    OP(FTOS, IR_PURE | IR_FLOATING)     /* toward zero, saturating; NaN gives 0 */              \
    OP(FTOU, IR_PURE | IR_FLOATING)                                                             \
    OP(STOF, IR_PURE)                                                                           \
    OP(UTOF, IR_PURE)                                                                           \
    OP(ROUTINE, IR_PURE | IR_SLOW) /* the lane routine `name`, on zero-extended operands */     \
                                                                                                \
    OP(ADDRESS, 0)             /* see simt/address.h */                                         \
    OP(LOAD, IR_TUPLE)         /* address; `count` adjacent elements */                         \
    OP(STORE, IR_EFFECT)       /* address, then adjacent elements */                            \
    OP(ATOMIC, IR_EFFECT)      /* address, value, and for CAS the new one; imm is an IrAtomic */ \
    OP(PREFETCH, IR_EFFECT)    /* address; `count` elements will be used; imm: of a column */   \
    OP(FENCE, IR_EFFECT)       /* imm is an IrScope */                                          \
                                                                                                \
    OP(ACTIVE, 0)              /* the mask of the lanes that run this together */               \
    OP(EXCHANGE, IR_EFFECT | IR_TUPLE)     /* see ir_exchange */                                \
    OP(BALLOT, 0)              /* the mask of lanes, active or not, whose operand is set */     \
    OP(SHUFFLE, 0)             /* value, lane modulo 32: the value in that lane */              \
    OP(WARP_ROUTINE, IR_EFFECT | IR_TUPLE) /* see ir_warp_routine */                            \
    OP(BARRIER, IR_EFFECT)     /* see ir_barrier */                                             \
    OP(YIELD, IR_EFFECT)       /* if set in the first lane, lets others run; imm: a CpuWait */   \
    OP(CALL, IR_EFFECT | IR_TUPLE)         /* of `callee`; gone once calls are flattened */     \
                                                                                                \
    OP(JUMP, IR_EFFECT | IR_TERMINATOR)                                                         \
    OP(BRANCH, IR_EFFECT | IR_TERMINATOR) /* to the first successor if the operand is set */    \
    OP(RETURN, IR_EFFECT | IR_TERMINATOR) /* the function's results */                          \
    OP(EXIT, IR_EFFECT | IR_TERMINATOR)   /* ends the thread */                                 \
    OP(FAULT, IR_EFFECT | IR_TERMINATOR)  /* ends the kernel; imm is a CpuFault */

// SPECIAL(name, bits)
#define IR_SPECIALS(SPECIAL)                                                          \
    SPECIAL(TID_X, 32) SPECIAL(TID_Y, 32) SPECIAL(TID_Z, 32)                          \
    SPECIAL(NTID_X, 32) SPECIAL(NTID_Y, 32) SPECIAL(NTID_Z, 32)                       \
    SPECIAL(CTAID_X, 32) SPECIAL(CTAID_Y, 32) SPECIAL(CTAID_Z, 32)                    \
    SPECIAL(NCTAID_X, 32) SPECIAL(NCTAID_Y, 32) SPECIAL(NCTAID_Z, 32)                 \
    SPECIAL(LANE, 32)                                                                 \
    SPECIAL(WARP, 32) /* within the block */                                          \
    SPECIAL(ROW, 32)    /* within the block, where rows are joined */                 \
    SPECIAL(COLUMN, 32) /* of lane 0 within the grid, likewise */                     \
    SPECIAL(WORKER, 32)                                                               \
    SPECIAL(WORKER_COUNT, 32)                                                         \
    SPECIAL(GRID_ID, 64)                                                              \
    SPECIAL(DYNAMIC_SHARED_BYTES, 32)                                                 \
    SPECIAL(SHARED_BYTES, 32)                                                         \
    SPECIAL(LOCAL_BYTES, 32)                                                          \
    SPECIAL(SHARED_BASE, 64) /* the real address of offset 0, here and below */       \
    SPECIAL(LOCAL_BASE, 64)                                                           \
    SPECIAL(WARP_LOCAL_BASE, 64) /* see simt/local.c */                               \
    SPECIAL(PARAM_BASE, 64)                                                           \
    SPECIAL(FRAME, 32) /* the local offset of this call's `local_bytes` */
// clang-format on
