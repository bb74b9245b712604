// An instruction's name with its modifiers and types, decoded against the table in instructions.c.
#pragma once

#include "ptx/types.h"

#include <stddef.h>

// clang-format off
typedef enum PtxOpcode {
    PTX_ADD, PTX_SUB, PTX_ADDC, PTX_SUBC, PTX_MUL, PTX_MAD, PTX_MADC, PTX_MUL24, PTX_MAD24, PTX_FMA,
    PTX_SAD, PTX_DIV, PTX_REM, PTX_ABS, PTX_NEG, PTX_MIN, PTX_MAX, PTX_DP4A, PTX_DP2A, PTX_TESTP,
    PTX_COPYSIGN, PTX_RCP, PTX_SQRT, PTX_RSQRT, PTX_SIN, PTX_COS, PTX_LG2, PTX_EX2, PTX_TANH,

    PTX_AND, PTX_OR, PTX_XOR, PTX_NOT, PTX_CNOT, PTX_LOP3, PTX_SHL, PTX_SHR, PTX_SHF, PTX_POPC,
    PTX_CLZ, PTX_BFIND, PTX_FNS, PTX_BREV, PTX_BFE, PTX_BFI, PTX_SZEXT, PTX_BMSK, PTX_PRMT,

    PTX_SETP, PTX_SET, PTX_SELP, PTX_SLCT,

    PTX_MOV, PTX_CVT, PTX_CVT_PACK, PTX_CVTA, PTX_ISSPACEP,

    PTX_LD, PTX_LDU, PTX_ST, PTX_ATOM, PTX_RED, PTX_MEMBAR, PTX_FENCE, PTX_PREFETCH_LINE,
    PTX_PREFETCHU, PTX_APPLYPRIORITY, PTX_DISCARD, PTX_CREATEPOLICY, PTX_CP_ASYNC,
    PTX_CP_ASYNC_COMMIT_GROUP, PTX_CP_ASYNC_WAIT_GROUP, PTX_CP_ASYNC_WAIT_ALL, PTX_ALLOCA,
    PTX_STACKSAVE, PTX_STACKRESTORE,

    PTX_BRA, PTX_BRX, PTX_CALL, PTX_RET, PTX_EXIT, PTX_TRAP, PTX_BRKPT, PTX_NANOSLEEP, PTX_PMEVENT,
    PTX_GRIDDEPCONTROL,

    PTX_BAR, PTX_BARRIER, PTX_BAR_WARP, PTX_ACTIVEMASK, PTX_SHFL, PTX_VOTE, PTX_MATCH, PTX_REDUX,
    PTX_ELECT, PTX_MBARRIER_INIT, PTX_MBARRIER_INVAL, PTX_MBARRIER_ARRIVE, PTX_MBARRIER_ARRIVE_DROP,
    PTX_MBARRIER_TEST_WAIT, PTX_MBARRIER_TRY_WAIT, PTX_MBARRIER_PENDING_COUNT,
    PTX_CP_ASYNC_MBARRIER_ARRIVE,

    PTX_VADD, PTX_VSUB, PTX_VABSDIFF, PTX_VMIN, PTX_VMAX, PTX_VSHL, PTX_VSHR, PTX_VSET, PTX_VMAD,
    PTX_VADD2, PTX_VSUB2, PTX_VAVRG2, PTX_VABSDIFF2, PTX_VMIN2, PTX_VMAX2, PTX_VSET2, PTX_VADD4,
    PTX_VSUB4, PTX_VAVRG4, PTX_VABSDIFF4, PTX_VMIN4, PTX_VMAX4, PTX_VSET4,

    PTX_WMMA_LOAD_A, PTX_WMMA_LOAD_B, PTX_WMMA_LOAD_C, PTX_WMMA_STORE_D, PTX_WMMA_MMA, PTX_MMA,
    PTX_LDMATRIX, PTX_MOVMATRIX,

    PTX_TEX, PTX_TLD4, PTX_TXQ, PTX_ISTYPEP, PTX_SULD, PTX_SUST, PTX_SURED, PTX_SUQ,
    PTX_OPCODE_COUNT
} PtxOpcode;

// The modifiers that change what an instruction does; the others are hints. Alternatives stand
// together, for ptx_pick.
#define PTX_MODIFIERS(X) \
    X(RN, "rn") X(RZ, "rz") X(RM, "rm") X(RP, "rp") X(RNA, "rna") \
    X(RNI, "rni") X(RZI, "rzi") X(RMI, "rmi") X(RPI, "rpi") \
    X(FTZ, "ftz") X(SAT, "sat") X(SATFINITE, "satfinite") X(RELU, "relu") X(PROPAGATE_NAN, "NaN") \
    X(XORSIGN, "xorsign") X(APPROX, "approx") X(FULL, "full") X(CC, "cc") X(WIDE, "wide") \
    X(SHIFTAMT, "shiftamt") X(CLAMP, "clamp") X(WRAP, "wrap") X(L, "l") X(TO, "to") \
    X(EQ, "eq") X(NE, "ne") X(LT, "lt") X(LE, "le") X(GT, "gt") X(GE, "ge") X(LO, "lo") \
    X(LS, "ls") X(HI, "hi") X(HS, "hs") X(EQU, "equ") X(NEU, "neu") X(LTU, "ltu") X(LEU, "leu") \
    X(GTU, "gtu") X(GEU, "geu") X(NUM, "num") X(NAN, "nan") \
    X(FINITE, "finite") X(INFINITE, "infinite") X(NUMBER, "number") X(NOTANUMBER, "notanumber") \
    X(NORMAL, "normal") X(SUBNORMAL, "subnormal") \
    X(F4E, "f4e") X(B4E, "b4e") X(RC8, "rc8") X(ECL, "ecl") X(ECR, "ecr") X(RC16, "rc16") \
    X(AND, "and") X(OR, "or") X(XOR, "xor") X(ADD, "add") X(MIN, "min") X(MAX, "max") \
    X(INC, "inc") X(DEC, "dec") X(EXCH, "exch") X(CAS, "cas") X(POPC, "popc") \
    X(VOLATILE, "volatile") X(RELAXED, "relaxed") X(ACQUIRE, "acquire") X(RELEASE, "release") \
    X(ACQ_REL, "acq_rel") X(SC, "sc") X(NC, "nc") X(CV, "cv") X(CG, "cg") \
    X(CTA, "cta") X(CLUSTER, "cluster") X(GPU, "gpu") X(GL, "gl") X(SYS, "sys") \
    X(SYNC, "sync") X(ARRIVE, "arrive") X(RED, "red") X(ALIGNED, "aligned") X(PARITY, "parity") \
    X(NOINC, "noinc") \
    X(UP, "up") X(DOWN, "down") X(BFLY, "bfly") X(IDX, "idx") \
    X(ALL, "all") X(ANY, "any") X(UNI, "uni") X(BALLOT, "ballot") \
    X(PARAM_ENTRY, "param::entry") X(PO, "po") X(SHR7, "shr7") X(SHR15, "shr15") \
    X(ROW, "row") X(COL, "col") X(TRANS, "trans") X(SP, "sp") \
    X(SP_ORDERED, "sp::ordered_metadata") \
    X(1D, "1d") X(2D, "2d") X(3D, "3d") X(A1D, "a1d") X(A2D, "a2d") X(CUBE, "cube") \
    X(ACUBE, "acube") X(2DMS, "2dms") X(A2DMS, "a2dms") \
    X(BASE, "base") X(LEVEL, "level") X(GRAD, "grad") \
    X(R, "r") X(G, "g") X(B, "b") X(A, "a") X(P, "p") \
    X(TRAP, "trap") X(ZERO, "zero") \
    X(WIDTH, "width") X(HEIGHT, "height") X(DEPTH, "depth") \
    X(CHANNEL_DATA_TYPE, "channel_data_type") X(CHANNEL_ORDER, "channel_order") \
    X(NORMALIZED_COORDS, "normalized_coords") X(ARRAY_SIZE, "array_size") \
    X(NUM_MIPMAP_LEVELS, "num_mipmap_levels") X(NUM_SAMPLES, "num_samples") \
    X(FORCE_UNNORMALIZED_COORDS, "force_unnormalized_coords") X(FILTER_MODE, "filter_mode") \
    X(ADDR_MODE_0, "addr_mode_0") X(ADDR_MODE_1, "addr_mode_1") X(ADDR_MODE_2, "addr_mode_2") \
    X(MEMORY_LAYOUT, "memory_layout")
// clang-format on

typedef enum __attribute__((packed)) PtxModifier {
    PTX_NO_MODIFIER,
#define X(name, spelling) PTX_MOD_##name,
    PTX_MODIFIERS(X)
#undef X
} PtxModifier;

typedef struct PtxForm {
    const char *words, *operands;
    uint8_t least_target, last_target;
} PtxForm;

typedef struct PtxInstructionInfo {
    const char *name;
    const PtxForm *forms; // ends with one whose `words` is NULL
} PtxInstructionInfo;

extern const PtxInstructionInfo ptx_instructions[PTX_OPCODE_COUNT];

typedef enum __attribute__((packed)) PtxRole {
    PTX_ROLE_VALUE,
    PTX_ROLE_ANY,
    PTX_ROLE_ADDRESS,
    PTX_ROLE_IMAGE,
    PTX_ROLE_LABEL,
    PTX_ROLE_LABELS,
    PTX_ROLE_CALL,
} PtxRole;

// One operand of a form. instructions.c explains the marks.
typedef struct PtxOperandRule {
    PtxRole role;
    PtxType type, paired_type;
    uint8_t length; // of a vector; 0 for a scalar
    bool is_written, is_optional, is_constant;
    bool takes_wider, takes_symbol, takes_parts, takes_selector, takes_minus;
} PtxOperandRule;

enum { PTX_MAX_WORDS = 16, PTX_MAX_OPERANDS = 6 };

typedef struct PtxMnemonic {
    const char *text;
    PtxOpcode opcode;
    const PtxForm *form;
    unsigned least_target; // of the form with these words

    PtxType types[4];
    PtxModifier modifiers[PTX_MAX_WORDS + 1]; // in the order written, then PTX_NO_MODIFIER
    PtxSpace space;                           // the first that is named
    uint8_t vector_length;                    // 1 without .v2, .x4 or their kin
    uint16_t m, n, k;                         // a matrix shape

    PtxOperandRule rules[PTX_MAX_OPERANDS];
    uint8_t rule_count;
} PtxMnemonic;

typedef enum PtxDecoding { PTX_DECODED, PTX_UNKNOWN_NAME, PTX_UNKNOWN_FORM } PtxDecoding;

// Takes the form with the least target among those that fit. `mnemonic` keeps `text`.
PtxDecoding ptx_decode(const char *text, PtxMnemonic *mnemonic);

// PTX_NO_TYPE and PTX_SPACE_GENERIC for any other word.
PtxType ptx_type_named(const char *word, size_t length);
PtxSpace ptx_space_named(const char *word, size_t length);

// The first modifier written that lies between `first` and `last` in the list above, if any.
static inline PtxModifier ptx_pick(const PtxMnemonic *mnemonic, PtxModifier first, PtxModifier last)
{
    const PtxModifier *modifier = mnemonic->modifiers;
    while (*modifier && (*modifier < first || *modifier > last))
        modifier++;
    return *modifier;
}

static inline bool ptx_has(const PtxMnemonic *mnemonic, PtxModifier modifier)
{
    return ptx_pick(mnemonic, modifier, modifier) != PTX_NO_MODIFIER;
}
