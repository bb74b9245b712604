// The instruction set. The checker, the coverage in docs/ptx.md and the instruction tests all
// derive from this table.
//
//     INSTRUCTION(OPCODE, name, FORM(words, operands, least target)...)
//
// `words` are what may follow the name. Types must come in the order given, modifiers in any.
//     a|b     one of these         a?      may be left out         a@80    from sm_80 on
//
// `operands` are separated by commas, each being its marks and then its type.
//     T U V X the first to fourth type written in the instruction     W       twice as wide as T
//     =       written              ~       a wider register will do   #       a constant
//     &       also a special register, or the address of a variable or function
//     <       also a vector of narrower parts that make up the type
//     {4}     a vector; {v} takes its length from .v2, .x4 and their kin, and is otherwise a scalar
//     .       takes a video selector                                  -       may be negated
//     a|b     either `a` or the pair a|b                              a?      may be left out
//     []      an address           [image] a texture or surface, with a sampler and coordinates
//     *       32-bit values, one or several                           label, labels, call
//
// OLD_FORM gives the last target too, past which PTX 6.4 dropped the form.
#include "ptx/mnemonic.h"

// clang-format off
// NOLINTNEXTLINE(bugprone-macro-parentheses): `forms` is a list of initialisers
#define INSTRUCTION(opcode, name, forms) [PTX_##opcode] = {name, (const PtxForm[]){forms {0}}},
#define OLD_FORM(words, operands, least, last) {words, operands, least, last},
#define FORM(words, operands, least) OLD_FORM(words, operands, least, 0)

#define UNSIGNED "u16|u32|u64"
#define SIGNED "s16|s32|s64"
#define INTEGER UNSIGNED "|" SIGNED
#define ANY_INTEGER "u8|s8|" INTEGER
#define INT32 "u32|s32"
#define WORD "u32|s32|u64|s64"
#define BITS "b16|b32|b64"
#define SCALAR BITS "|" INTEGER "|f32|f64"
#define HALVES "f16|f16x2"
#define BFLOATS "bf16|bf16x2"
#define ROUND "rn|rz|rm|rp"
#define INTEGRAL "rni|rzi|rmi|rpi"

#define UNARY "=T,T"
#define BINARY "=T,T,T"
#define TERNARY "=T,T,T,T"

const PtxInstructionInfo ptx_instructions[PTX_OPCODE_COUNT] = {

// Arithmetic

#define FLOAT_ARITHMETIC \
    FORM(ROUND "? ftz? sat? f32", BINARY, 10) \
    FORM(ROUND "? f64", BINARY, 13) \
    FORM("rn? ftz? sat? " HALVES, BINARY, 53) \
    FORM("rn? " BFLOATS, BINARY, 90)
#define SUM \
    FORM(INTEGER, BINARY, 10) \
    FORM("sat s32", BINARY, 10) \
    FORM("cc " WORD, BINARY, 10) \
    FLOAT_ARITHMETIC
#define FUSED \
    FORM(ROUND " ftz? sat? f32", TERNARY, 20) \
    FORM(ROUND " f64", TERNARY, 13)
#define SIGN_CHANGE \
    FORM(SIGNED, UNARY, 10) \
    FORM("ftz? f32", UNARY, 10) \
    FORM("f64", UNARY, 13) \
    FORM("ftz? " HALVES, UNARY, 53) \
    FORM(BFLOATS, UNARY, 80)
#define EXTREME \
    FORM(INTEGER "|u16x2@90|s16x2@90", BINARY, 10) \
    FORM("relu s32|s16x2", BINARY, 90) \
    FORM("ftz? NaN@80? f32", BINARY, 10) \
    FORM("f64", BINARY, 13) \
    FORM("ftz? NaN? " HALVES, BINARY, 80) \
    FORM("NaN? " BFLOATS, BINARY, 80) \
    FORM("ftz? NaN? xorsign abs f32|" HALVES, BINARY, 86) \
    FORM("NaN? xorsign abs " BFLOATS, BINARY, 86)
#define ROUNDED(operands) \
    FORM(ROUND " ftz? f32", operands, 20) \
    FORM(ROUND " f64", operands, 13)
#define APPROXIMATE FORM("approx ftz? f32", UNARY, 10)

INSTRUCTION(ADD, "add", SUM FORM("u16x2|s16x2", BINARY, 90))
INSTRUCTION(SUB, "sub", SUM)
INSTRUCTION(ADDC, "addc", FORM("cc? " WORD, BINARY, 10))
INSTRUCTION(SUBC, "subc", FORM("cc? " WORD, BINARY, 10))
INSTRUCTION(MUL, "mul",
    FORM("lo|hi " INTEGER, BINARY, 10)
    FORM("wide u16|s16|" INT32, "=W,T,T", 10)
    FLOAT_ARITHMETIC)
INSTRUCTION(MAD, "mad",
    FORM("lo|hi " INTEGER, TERNARY, 10)
    FORM("wide u16|s16|" INT32, "=W,T,T,W", 10)
    FORM("hi sat s32", TERNARY, 10)
    FORM("lo|hi cc " WORD, TERNARY, 20)
    FUSED
    OLD_FORM("ftz? sat? f32", TERNARY, 10, 13))
INSTRUCTION(MADC, "madc", FORM("lo|hi cc? " WORD, TERNARY, 20))
INSTRUCTION(MUL24, "mul24", FORM("lo|hi " INT32, BINARY, 10))
INSTRUCTION(MAD24, "mad24", FORM("lo|hi " INT32, TERNARY, 10) FORM("hi sat s32", TERNARY, 10))
INSTRUCTION(FMA, "fma",
    FUSED
    FORM("rn ftz? sat|relu@80? " HALVES, TERNARY, 53)
    FORM("rn relu? " BFLOATS, TERNARY, 80))
INSTRUCTION(SAD, "sad", FORM(INTEGER, TERNARY, 10))
INSTRUCTION(DIV, "div",
    FORM(INTEGER, BINARY, 10)
    FORM("approx|full ftz? f32", BINARY, 10)
    ROUNDED(BINARY))
INSTRUCTION(REM, "rem", FORM(INTEGER, BINARY, 10))
INSTRUCTION(ABS, "abs", SIGN_CHANGE)
INSTRUCTION(NEG, "neg", SIGN_CHANGE)
INSTRUCTION(MIN, "min", EXTREME)
INSTRUCTION(MAX, "max", EXTREME)
INSTRUCTION(DP4A, "dp4a", FORM(INT32 " " INT32, "=u32,T,U,u32", 61))
INSTRUCTION(DP2A, "dp2a", FORM("lo|hi " INT32 " " INT32, "=u32,T,U,u32", 61))
INSTRUCTION(TESTP, "testp",
    FORM("finite|infinite|number|notanumber|normal|subnormal f32|f64", "=pred,T", 20))
INSTRUCTION(COPYSIGN, "copysign", FORM("f32|f64", BINARY, 20))
INSTRUCTION(RCP, "rcp", APPROXIMATE ROUNDED(UNARY) FORM("approx ftz f64", UNARY, 20))
INSTRUCTION(SQRT, "sqrt", APPROXIMATE ROUNDED(UNARY))
INSTRUCTION(RSQRT, "rsqrt", APPROXIMATE FORM("approx ftz? f64", UNARY, 13))
INSTRUCTION(SIN, "sin", APPROXIMATE)
INSTRUCTION(COS, "cos", APPROXIMATE)
INSTRUCTION(LG2, "lg2", APPROXIMATE)
INSTRUCTION(EX2, "ex2",
    APPROXIMATE
    FORM("approx " HALVES, UNARY, 75)
    FORM("approx ftz " BFLOATS, UNARY, 90))
INSTRUCTION(TANH, "tanh", FORM("approx f32|" HALVES, UNARY, 75) FORM("approx " BFLOATS, UNARY, 90))

// Bits

#define LOGIC FORM("pred|" BITS, BINARY, 10)

INSTRUCTION(AND, "and", LOGIC)
INSTRUCTION(OR, "or", LOGIC)
INSTRUCTION(XOR, "xor", LOGIC)
INSTRUCTION(NOT, "not", FORM("pred|" BITS, UNARY, 10))
INSTRUCTION(CNOT, "cnot", FORM(BITS, UNARY, 10))
INSTRUCTION(LOP3, "lop3",
    FORM("b32", "=T,T,T,T,#u32", 50)
    FORM("and|or b32", "=T|pred,T,T,T,#u32,pred", 70))
INSTRUCTION(SHL, "shl", FORM(BITS, "=T,T,u32", 10))
INSTRUCTION(SHR, "shr", FORM(BITS "|" INTEGER, "=T,T,u32", 10))
INSTRUCTION(SHF, "shf", FORM("l|r clamp|wrap b32", "=T,T,T,u32", 32))
INSTRUCTION(POPC, "popc", FORM("b32|b64", "=u32,T", 20))
INSTRUCTION(CLZ, "clz", FORM("b32|b64", "=u32,T", 20))
INSTRUCTION(BFIND, "bfind", FORM("shiftamt? " WORD, "=u32,T", 20))
INSTRUCTION(FNS, "fns", FORM("b32", "=T,T,u32,s32", 30))
INSTRUCTION(BREV, "brev", FORM("b32|b64", UNARY, 20))
INSTRUCTION(BFE, "bfe", FORM(WORD, "=T,T,u32,u32", 20))
INSTRUCTION(BFI, "bfi", FORM("b32|b64", "=T,T,T,u32,u32", 20))
INSTRUCTION(SZEXT, "szext", FORM("clamp|wrap " INT32, "=T,T,u32", 70))
INSTRUCTION(BMSK, "bmsk", FORM("clamp|wrap b32", "=T,u32,u32", 70))
INSTRUCTION(PRMT, "prmt", FORM("b32 f4e|b4e|rc8|ecl|ecr|rc16?", TERNARY, 20))

// Comparison and selection

#define ORDER "eq|ne|lt|le|gt|ge"
#define FLOAT_ORDER ORDER "|equ|neu|ltu|leu|gtu|geu|num|nan"
#define COMPARISON(test, types, operands, target) \
    FORM(test " " types, operands, target) \
    FORM(test " and|or|xor " types, operands ",pred", target)
#define INTEGER_COMPARISONS(result, operands, target) \
    COMPARISON("eq|ne", result BITS, operands, target) \
    COMPARISON(ORDER, result SIGNED, operands, target) \
    COMPARISON(ORDER "|lo|ls|hi|hs", result UNSIGNED, operands, target)

INSTRUCTION(SETP, "setp",
    INTEGER_COMPARISONS("", "=pred|pred,T,T", 10)
    COMPARISON(FLOAT_ORDER, "ftz? f32", "=pred|pred,T,T", 10)
    COMPARISON(FLOAT_ORDER, "f64", "=pred|pred,T,T", 13)
    COMPARISON(FLOAT_ORDER, "ftz? f16", "=pred,T,T", 53)
    COMPARISON(FLOAT_ORDER, "ftz? f16x2", "=pred|pred,T,T", 53)
    COMPARISON(FLOAT_ORDER, "bf16", "=pred,T,T", 90)
    COMPARISON(FLOAT_ORDER, "bf16x2", "=pred|pred,T,T", 90))
INSTRUCTION(SET, "set",
    INTEGER_COMPARISONS(INT32 "|f32 ", "=T,U,U", 10)
    COMPARISON("eq|ne", "f16|bf16@90 " BITS, "=T,U,U", 53)
    COMPARISON(ORDER, "f16|bf16@90 " INTEGER, "=T,U,U", 53)
    COMPARISON(FLOAT_ORDER, "ftz? " INT32 "|f32|f16@53 f32", "=T,U,U", 10)
    COMPARISON(FLOAT_ORDER, INT32 "|f32|f16@53 f64", "=T,U,U", 13)
    COMPARISON(FLOAT_ORDER, "ftz? u16|s16|" INT32 "|f16 f16", "=T,U,U", 53)
    COMPARISON(FLOAT_ORDER, "ftz? " INT32 "|f16x2 f16x2", "=T,U,U", 53)
    COMPARISON(FLOAT_ORDER, "bf16 f16|f32|f64", "=T,U,U", 90)
    COMPARISON(FLOAT_ORDER, "u16|s16|" INT32 "|bf16 bf16", "=T,U,U", 90)
    COMPARISON(FLOAT_ORDER, INT32 "|bf16x2 bf16x2", "=T,U,U", 90))
INSTRUCTION(SELP, "selp", FORM(SCALAR, "=T,T,T,pred", 10))
INSTRUCTION(SLCT, "slct",
    FORM(SCALAR " s32", "=T,T,T,U", 10)
    FORM("ftz? " SCALAR " f32", "=T,T,T,U", 10))

// Moves and conversions

#define CONVERSION "=~T,~&U"
#define SHARED "shared|shared::cta"
#define SPACE "global|const|local|param|param::entry|" SHARED

INSTRUCTION(MOV, "mov",
    FORM("pred|b128@70|" SCALAR, "=<T,<&T", 10)
    FORM("v2|v4 " SCALAR, "={v}T,{v}&T", 10))
INSTRUCTION(CVT, "cvt",
    FORM(ANY_INTEGER " " ANY_INTEGER, CONVERSION, 10)
    FORM("sat u8 s8|" INTEGER, CONVERSION, 10)
    FORM("sat s8 u8|" INTEGER, CONVERSION, 10)
    FORM("sat u16 s8|s16|" WORD, CONVERSION, 10)
    FORM("sat s16 u16|" WORD, CONVERSION, 10)
    FORM("sat u32 s8|" SIGNED "|u64", CONVERSION, 10)
    FORM("sat s32 u32|u64|s64", CONVERSION, 10)
    FORM("sat u64 s8|" SIGNED, CONVERSION, 10)
    FORM("sat s64 u64", CONVERSION, 10)
    FORM(INTEGRAL " ftz? sat? " ANY_INTEGER " f32", CONVERSION, 10)
    FORM(INTEGRAL " sat? " ANY_INTEGER " f16|f64", CONVERSION, 10)
    FORM(INTEGRAL " " INTEGER " bf16", CONVERSION, 90)
    FORM(ROUND " ftz? sat? f32 " ANY_INTEGER "|f64", CONVERSION, 10)
    FORM(ROUND " sat? f16|f64 " ANY_INTEGER, CONVERSION, 10)
    FORM(ROUND " bf16 " INTEGER "|f64", CONVERSION, 90)
    FORM(INTEGRAL "? ftz? sat? f32 f32", CONVERSION, 10)
    FORM(INTEGRAL "? sat? f64 f64", CONVERSION, 13)
    FORM(INTEGRAL "? sat? f16 f16", CONVERSION, 10)
    FORM(INTEGRAL "? bf16 bf16", CONVERSION, 90)
    FORM("ftz? sat? f64 f32", CONVERSION, 13)
    FORM("ftz? sat? f32 f16", CONVERSION, 10)
    FORM("sat? f64 f16", CONVERSION, 13)
    FORM("ftz@90? f32 bf16", CONVERSION, 80)
    FORM("f64 bf16", CONVERSION, 90)
    FORM(ROUND " ftz? sat? f16 f32", CONVERSION, 10)
    FORM(ROUND " sat? f16 f64", CONVERSION, 13)
    FORM("rn|rz relu? satfinite? f16|bf16 f32", CONVERSION, 80)
    FORM(ROUND " ftz? bf16 f32", CONVERSION, 80)
    FORM(ROUND "? bf16 f16", CONVERSION, 90)
    FORM(ROUND "? f16 bf16", CONVERSION, 90)
    FORM("rn|rz relu? satfinite? f16x2|bf16x2 f32", "=T,U,U", 80)
    FORM("rna satfinite? tf32 f32", "=T,U", 80)
    FORM("rn|rz relu? tf32 f32", "=T,U", 90))
INSTRUCTION(CVT_PACK, "cvt.pack",
    FORM("sat u16|s16 s32", "=u32,U,U", 72)
    FORM("sat u8|s8|u4@75|s4@75|u2@75|s2@75 s32 b32", "=u32,U,U,V", 72))
INSTRUCTION(CVTA, "cvta", FORM("to? " SPACE " u64", "=T,&T", 20))
INSTRUCTION(ISSPACEP, "isspacep", FORM(SPACE, "=pred,u64", 20))

// Memory

#define SCOPE "cta|gpu|sys|cluster@90"
#define MOVED "v2|v4? b8|u8|s8|b128@70|" SCALAR
#define LOAD "=~{v}T,[]"
#define STORE "[],~{v}T"
#define PARAM "param|param::entry|param::func"
#define EVICTION "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate"
#define PREFETCH "L2::64B|L2::128B|L2::256B? "
#define HINT "L2::cache_hint@80? "
#define PRIORITY "L2::evict_last|L2::evict_normal|L2::evict_first|L2::evict_unchanged"
#define ATOMIC(order, operation, operands, target) \
    FORM(order "? " SCOPE "? global|" SHARED "? " HINT operation, operands ",b64?", target)
#define REDUCTIONS(order, operands) \
    ATOMIC(order, "and|or|xor b32|b64", operands, 11) \
    ATOMIC(order, "add " INT32 "|u64|f32|f64@60", operands, 11) \
    ATOMIC(order, "inc|dec u32", operands, 11) \
    ATOMIC(order, "min|max " WORD, operands, 11) \
    ATOMIC(order, "add noftz f16@70|f16x2|bf16@90|bf16x2@90", operands, 60)
#define ANY_ORDER "relaxed|acquire|release|acq_rel"

INSTRUCTION(LD, "ld",
    FORM("weak? global? ca|cg|cs|lu|cv|" EVICTION "? " HINT PREFETCH MOVED, LOAD ",b64?", 10)
    FORM("weak? const|local|" PARAM "|" SHARED " ca|cg|cs|lu|cv? " MOVED, LOAD, 10)
    FORM("global nc ca|cg|cs|" EVICTION "? " HINT PREFETCH MOVED, LOAD ",b64?", 32)
    FORM("volatile global? " PREFETCH MOVED, LOAD, 10)
    FORM("volatile " SHARED " " MOVED, LOAD, 10)
    FORM("mmio? relaxed|acquire " SCOPE " global? " EVICTION "? " HINT PREFETCH MOVED, LOAD ",b64?", 70)
    FORM("relaxed|acquire " SCOPE " " SHARED " " MOVED, LOAD, 70))
INSTRUCTION(LDU, "ldu", FORM("global? " MOVED, LOAD, 10))
INSTRUCTION(ST, "st",
    FORM("weak? global? wb|cg|cs|wt|" EVICTION "? " HINT MOVED, STORE ",b64?", 10)
    FORM("weak? local|param|param::func|" SHARED " wb|cg|cs|wt? " MOVED, STORE, 10)
    FORM("volatile global|" SHARED "? " MOVED, STORE, 10)
    FORM("mmio? relaxed|release " SCOPE " global? " EVICTION "? " HINT MOVED, STORE ",b64?", 70)
    FORM("relaxed|release " SCOPE " " SHARED " " MOVED, STORE, 70))
INSTRUCTION(ATOM, "atom",
    REDUCTIONS(ANY_ORDER, "=T,[],T")
    ATOMIC(ANY_ORDER, "exch b32|b64", "=T,[],T", 11)
    ATOMIC(ANY_ORDER, "cas b16@70|b32|b64", "=T,[],T,T", 11))
INSTRUCTION(RED, "red", REDUCTIONS("relaxed|release", "[],T"))
INSTRUCTION(MEMBAR, "membar", FORM("cta|gl|sys", "", 10) FORM("proxy alias", "", 60))
INSTRUCTION(FENCE, "fence",
    FORM("sc|acq_rel|acquire|release? " SCOPE, "", 70)
    FORM("proxy alias|async@90 global|shared::cta?", "", 70))
INSTRUCTION(PREFETCH_LINE, "prefetch",
    FORM("global|local? L1|L2", "[]", 20)
    FORM("global? L2::evict_last|L2::evict_normal", "[]", 80))
INSTRUCTION(PREFETCHU, "prefetchu", FORM("L1", "[]", 20))
INSTRUCTION(APPLYPRIORITY, "applypriority", FORM("global? L2::evict_normal", "[],#u32", 80))
INSTRUCTION(DISCARD, "discard", FORM("global? L2", "[],#u32", 80))
INSTRUCTION(CREATEPOLICY, "createpolicy",
    FORM("range global? " PRIORITY " L2::evict_first|L2::evict_unchanged? b64", "=T,[],u32,u32", 80)
    FORM("fractional? " PRIORITY " L2::evict_first|L2::evict_unchanged? b64", "=T,f32?", 80)
    FORM("cvt L2 b64", UNARY, 80))
INSTRUCTION(CP_ASYNC, "cp.async",
    FORM("ca|cg " SHARED " global " PREFETCH, "[],[],#u32,*?", 80)
    FORM("ca|cg " SHARED " global L2::cache_hint " PREFETCH, "[],[],#u32,*?,b64", 80))
INSTRUCTION(CP_ASYNC_COMMIT_GROUP, "cp.async.commit_group", FORM("", "", 80))
INSTRUCTION(CP_ASYNC_WAIT_GROUP, "cp.async.wait_group", FORM("", "#u32", 80))
INSTRUCTION(CP_ASYNC_WAIT_ALL, "cp.async.wait_all", FORM("", "", 80))
INSTRUCTION(ALLOCA, "alloca", FORM("u64", "=T,T,#u32?", 52))
INSTRUCTION(STACKSAVE, "stacksave", FORM("u64", "=T", 52))
INSTRUCTION(STACKRESTORE, "stackrestore", FORM("u64", "T", 52))

// Control

INSTRUCTION(BRA, "bra", FORM("uni?", "label", 10))
INSTRUCTION(BRX, "brx.idx", FORM("uni?", "u32,labels", 30))
INSTRUCTION(CALL, "call", FORM("uni?", "call", 10))
INSTRUCTION(RET, "ret", FORM("uni?", "", 10))
INSTRUCTION(EXIT, "exit", FORM("", "", 10))
INSTRUCTION(TRAP, "trap", FORM("", "", 10))
INSTRUCTION(BRKPT, "brkpt", FORM("", "", 11))
INSTRUCTION(NANOSLEEP, "nanosleep", FORM("u32", "T", 70))
INSTRUCTION(PMEVENT, "pmevent", FORM("mask?", "#u32", 10))
INSTRUCTION(GRIDDEPCONTROL, "griddepcontrol", FORM("launch_dependents|wait", "", 90))

// Threads that work together

#define BARRIERS(aligned, target) \
    FORM("cta? sync" aligned, "u32,u32?", target) \
    FORM("cta? arrive" aligned, "u32,u32", target) \
    FORM("cta? red popc" aligned " u32", "=T,u32,u32?,pred", target) \
    FORM("cta? red and|or" aligned " pred", "=T,u32,u32?,pred", target)
#define ARRIVALS \
    FORM("release|relaxed? cta? " SHARED "? b64", "=T,[],u32?", 80) \
    FORM("noComplete release? cta? " SHARED "? b64", "=T,[],u32", 80)
#define WAITS(hint, target) \
    FORM("acquire|relaxed? cta? " SHARED "? b64", "=pred,[],T" hint, target) \
    FORM("parity acquire|relaxed? cta? " SHARED "? b64", "=pred,[],u32" hint, target)

INSTRUCTION(BAR, "bar", BARRIERS("", 10))
INSTRUCTION(BARRIER, "barrier", BARRIERS(" aligned?", 30))
INSTRUCTION(BAR_WARP, "bar.warp", FORM("sync", "b32", 30))
INSTRUCTION(ACTIVEMASK, "activemask", FORM("b32", "=T", 30))
INSTRUCTION(SHFL, "shfl",
    FORM("sync up|down|bfly|idx b32", "=T|pred,T,T,T,T", 30)
    OLD_FORM("up|down|bfly|idx b32", "=T|pred,T,T,T", 30, 62))
INSTRUCTION(VOTE, "vote",
    FORM("sync all|any|uni pred", "=T,pred,b32", 30)
    FORM("sync ballot b32", "=T,pred,b32", 30)
    OLD_FORM("all|any|uni pred", "=T,pred", 12, 62)
    OLD_FORM("ballot b32", "=T,pred", 20, 62))
INSTRUCTION(MATCH, "match",
    FORM("any sync b32|b64", "=b32,T,b32", 70)
    FORM("all sync b32|b64", "=b32|pred,T,b32", 70))
INSTRUCTION(REDUX, "redux",
    FORM("sync add|min|max " INT32, "=T,T,b32", 80)
    FORM("sync and|or|xor b32", "=T,T,b32", 80))
INSTRUCTION(ELECT, "elect", FORM("sync", "=b32|pred,b32", 90))
INSTRUCTION(MBARRIER_INIT, "mbarrier.init", FORM(SHARED "? b64", "[],u32", 80))
INSTRUCTION(MBARRIER_INVAL, "mbarrier.inval", FORM(SHARED "? b64", "[]", 80))
INSTRUCTION(MBARRIER_ARRIVE, "mbarrier.arrive", ARRIVALS)
INSTRUCTION(MBARRIER_ARRIVE_DROP, "mbarrier.arrive_drop", ARRIVALS)
INSTRUCTION(MBARRIER_TEST_WAIT, "mbarrier.test_wait", WAITS("", 80))
INSTRUCTION(MBARRIER_TRY_WAIT, "mbarrier.try_wait", WAITS(",u32?", 90))
INSTRUCTION(MBARRIER_PENDING_COUNT, "mbarrier.pending_count", FORM("b64", "=u32,T", 80))
INSTRUCTION(CP_ASYNC_MBARRIER_ARRIVE, "cp.async.mbarrier.arrive",
    FORM("noinc? " SHARED "? b64", "[]", 80))

// Video

#define TWO_INT32 INT32 " " INT32
#define THREE_INT32 TWO_INT32 " " INT32
#define VIDEO(words) \
    FORM(words, "=.u32,.u32,.u32,u32?", 20) \
    FORM(words " add|min|max", "=u32,.u32,.u32,u32", 20)
#define SIMD_VIDEO FORM(THREE_INT32 " sat|add?", "=.u32,.u32,.u32,u32", 30)
#define SIMD_COMPARISON FORM(TWO_INT32 " " ORDER " add?", "=.u32,.u32,.u32,u32", 30)

INSTRUCTION(VADD, "vadd", VIDEO(THREE_INT32 " sat?"))
INSTRUCTION(VSUB, "vsub", VIDEO(THREE_INT32 " sat?"))
INSTRUCTION(VABSDIFF, "vabsdiff", VIDEO(THREE_INT32 " sat?"))
INSTRUCTION(VMIN, "vmin", VIDEO(THREE_INT32 " sat?"))
INSTRUCTION(VMAX, "vmax", VIDEO(THREE_INT32 " sat?"))
INSTRUCTION(VSHL, "vshl", VIDEO(TWO_INT32 " u32 sat? clamp|wrap"))
INSTRUCTION(VSHR, "vshr", VIDEO(TWO_INT32 " u32 sat? clamp|wrap"))
INSTRUCTION(VSET, "vset", VIDEO(TWO_INT32 " " ORDER))
INSTRUCTION(VMAD, "vmad",
    FORM(THREE_INT32 " sat? shr7|shr15?", "=u32,-.u32,-.u32,-u32", 20)
    FORM(THREE_INT32 " po sat? shr7|shr15?", "=u32,.u32,.u32,u32", 20))
INSTRUCTION(VADD2, "vadd2", SIMD_VIDEO)
INSTRUCTION(VSUB2, "vsub2", SIMD_VIDEO)
INSTRUCTION(VAVRG2, "vavrg2", SIMD_VIDEO)
INSTRUCTION(VABSDIFF2, "vabsdiff2", SIMD_VIDEO)
INSTRUCTION(VMIN2, "vmin2", SIMD_VIDEO)
INSTRUCTION(VMAX2, "vmax2", SIMD_VIDEO)
INSTRUCTION(VSET2, "vset2", SIMD_COMPARISON)
INSTRUCTION(VADD4, "vadd4", SIMD_VIDEO)
INSTRUCTION(VSUB4, "vsub4", SIMD_VIDEO)
INSTRUCTION(VAVRG4, "vavrg4", SIMD_VIDEO)
INSTRUCTION(VABSDIFF4, "vabsdiff4", SIMD_VIDEO)
INSTRUCTION(VMIN4, "vmin4", SIMD_VIDEO)
INSTRUCTION(VMAX4, "vmax4", SIMD_VIDEO)
INSTRUCTION(VSET4, "vset4", SIMD_COMPARISON)

// Matrices

#define TILE "m16n16k16|m8n32k16|m32n8k16"
#define IN_MEMORY(layout, shape, type) "sync aligned? " layout " " shape " global|" SHARED "? " type
#define MULTIPLICAND(packed_layout, large, small) \
    FORM(IN_MEMORY("row|col", TILE, "f16"), "={8}f16x2,[],u32?", 70) \
    FORM(IN_MEMORY("row|col", large, "s8|u8"), "={4}b32,[],u32?", 72) \
    FORM(IN_MEMORY("row|col", "m16n16k16", "s8|u8"), "={2}b32,[],u32?", 72) \
    FORM(IN_MEMORY("row|col", small, "s8|u8"), "={1}b32,[],u32?", 72) \
    FORM(IN_MEMORY("row|col", large, "bf16"), "={8}b32,[],u32?", 80) \
    FORM(IN_MEMORY("row|col", "m16n16k16", "bf16"), "={4}b32,[],u32?", 80) \
    FORM(IN_MEMORY("row|col", small, "bf16"), "={2}b32,[],u32?", 80) \
    FORM(IN_MEMORY("row|col", "m16n16k8", "tf32"), "={4}b32,[],u32?", 80) \
    FORM(IN_MEMORY("row|col", "m8n8k4", "f64"), "={1}T,[],u32?", 80) \
    FORM(IN_MEMORY(packed_layout, "m8n8k32", "s4|u4"), "={1}b32,[],u32?", 75) \
    FORM(IN_MEMORY(packed_layout, "m8n8k128", "b1"), "={1}b32,[],u32?", 75)
#define ACCUMULATOR(before, after) \
    FORM(IN_MEMORY("row|col", TILE, "f16"), before "{4}f16x2" after, 70) \
    FORM(IN_MEMORY("row|col", TILE, "f32|s32@72"), before "{8}T" after, 70) \
    FORM(IN_MEMORY("row|col", "m16n16k8", "f32"), before "{8}T" after, 80) \
    FORM(IN_MEMORY("row|col", "m8n8k4", "f64"), before "{2}T" after, 80) \
    FORM(IN_MEMORY("row|col", "m8n8k32|m8n8k128", "s32"), before "{2}T" after, 75)
#define ANY_LAYOUTS "sync aligned? row|col row|col "
#define ROW_COL "sync aligned row col "
#define PRODUCT(c, a, b) "={" #c "}T,{" #a "}b32,{" #b "}b32,{" #c "}T"
#define HALF_PRODUCT(c, a, b) "={" #c "}f16x2,{" #a "}b32,{" #b "}b32,{" #c "}f16x2"
#define SPARSE "sp|sp::ordered_metadata " ROW_COL
#define METADATA ",b32,#u32"
#define BYTE_TYPES " s32 s8|u8 s8|u8 s32 satfinite?"
#define NIBBLE_TYPES " s32 s4|u4 s4|u4 s32 satfinite?"
#define BIT_TYPES " s32 b1 b1 s32 xor|and@80 popc"

INSTRUCTION(WMMA_LOAD_A, "wmma.load.a", MULTIPLICAND("row", "m32n8k16", "m8n32k16"))
INSTRUCTION(WMMA_LOAD_B, "wmma.load.b", MULTIPLICAND("col", "m8n32k16", "m32n8k16"))
INSTRUCTION(WMMA_LOAD_C, "wmma.load.c", ACCUMULATOR("=", ",[],u32?"))
INSTRUCTION(WMMA_STORE_D, "wmma.store.d", ACCUMULATOR("[],", ",u32?"))
INSTRUCTION(WMMA_MMA, "wmma.mma",
    FORM(ANY_LAYOUTS TILE " f16 f16", HALF_PRODUCT(4, 8, 8), 70)
    FORM(ANY_LAYOUTS TILE " f16 f32", "={4}f16x2,{8}b32,{8}b32,{8}f32", 70)
    FORM(ANY_LAYOUTS TILE " f32 f16", "={8}f32,{8}b32,{8}b32,{4}f16x2", 70)
    FORM(ANY_LAYOUTS TILE " f32 f32", PRODUCT(8, 8, 8), 70)
    FORM(ANY_LAYOUTS "m16n16k16" BYTE_TYPES, PRODUCT(8, 2, 2), 72)
    FORM(ANY_LAYOUTS "m8n32k16" BYTE_TYPES, PRODUCT(8, 1, 4), 72)
    FORM(ANY_LAYOUTS "m32n8k16" BYTE_TYPES, PRODUCT(8, 4, 1), 72)
    FORM(ANY_LAYOUTS "m16n16k16 f32 bf16 bf16 f32", PRODUCT(8, 4, 4), 80)
    FORM(ANY_LAYOUTS "m8n32k16 f32 bf16 bf16 f32", PRODUCT(8, 2, 8), 80)
    FORM(ANY_LAYOUTS "m32n8k16 f32 bf16 bf16 f32", PRODUCT(8, 8, 2), 80)
    FORM(ANY_LAYOUTS "m16n16k8 f32 tf32 tf32 f32", PRODUCT(8, 4, 4), 80)
    FORM(ANY_LAYOUTS "m8n8k4 " ROUND "? f64 f64 f64 f64", "={2}T,{1}T,{1}T,{2}T", 80)
    FORM(ROW_COL "m8n8k32" NIBBLE_TYPES, PRODUCT(2, 1, 1), 75)
    FORM(ROW_COL "m8n8k128" BIT_TYPES, PRODUCT(2, 1, 1), 75))
INSTRUCTION(MMA, "mma",
    FORM(ANY_LAYOUTS "m8n8k4 f16 f16 f16 f16", HALF_PRODUCT(4, 2, 2), 70)
    FORM(ANY_LAYOUTS "m8n8k4 f32 f16 f16 f16", "={8}f32,{2}b32,{2}b32,{4}f16x2", 70)
    FORM(ANY_LAYOUTS "m8n8k4 f32 f16 f16 f32", PRODUCT(8, 2, 2), 70)
    FORM(ROW_COL "m16n8k8 f16 f16 f16 f16", HALF_PRODUCT(2, 2, 1), 75)
    FORM(ROW_COL "m16n8k8 f32 f16 f16 f32", PRODUCT(4, 2, 1), 75)
    FORM(ROW_COL "m16n8k16 f16 f16 f16 f16", HALF_PRODUCT(2, 4, 2), 80)
    FORM(ROW_COL "m16n8k16 f32 f16 f16 f32", PRODUCT(4, 4, 2), 80)
    FORM(ROW_COL "m16n8k8 f32 bf16 bf16 f32", PRODUCT(4, 2, 1), 80)
    FORM(ROW_COL "m16n8k16 f32 bf16 bf16 f32", PRODUCT(4, 4, 2), 80)
    FORM(ROW_COL "m16n8k4 f32 tf32 tf32 f32", PRODUCT(4, 2, 1), 80)
    FORM(ROW_COL "m16n8k8 f32 tf32 tf32 f32", PRODUCT(4, 4, 2), 80)
    FORM(ROW_COL "m8n8k4 " ROUND "? f64 f64 f64 f64", "={2}T,{1}T,{1}T,{2}T", 80)
    FORM(ROW_COL "m8n8k16" BYTE_TYPES, PRODUCT(2, 1, 1), 75)
    FORM(ROW_COL "m16n8k16" BYTE_TYPES, PRODUCT(4, 2, 1), 80)
    FORM(ROW_COL "m16n8k32" BYTE_TYPES, PRODUCT(4, 4, 2), 80)
    FORM(ROW_COL "m8n8k32" NIBBLE_TYPES, PRODUCT(2, 1, 1), 75)
    FORM(ROW_COL "m16n8k32" NIBBLE_TYPES, PRODUCT(4, 2, 1), 80)
    FORM(ROW_COL "m16n8k64" NIBBLE_TYPES, PRODUCT(4, 4, 2), 80)
    FORM(ROW_COL "m8n8k128" BIT_TYPES, PRODUCT(2, 1, 1), 75)
    FORM(ROW_COL "m16n8k128" BIT_TYPES, PRODUCT(4, 2, 1), 80)
    FORM(ROW_COL "m16n8k256" BIT_TYPES, PRODUCT(4, 4, 2), 80)
    FORM(SPARSE "m16n8k16 f16 f16 f16 f16", HALF_PRODUCT(2, 2, 2) METADATA, 80)
    FORM(SPARSE "m16n8k32 f16 f16 f16 f16", HALF_PRODUCT(2, 4, 4) METADATA, 80)
    FORM(SPARSE "m16n8k16 f32 f16 f16 f32", PRODUCT(4, 2, 2) METADATA, 80)
    FORM(SPARSE "m16n8k32 f32 f16 f16 f32", PRODUCT(4, 4, 4) METADATA, 80)
    FORM(SPARSE "m16n8k16 f32 bf16 bf16 f32", PRODUCT(4, 2, 2) METADATA, 80)
    FORM(SPARSE "m16n8k32 f32 bf16 bf16 f32", PRODUCT(4, 4, 4) METADATA, 80)
    FORM(SPARSE "m16n8k8 f32 tf32 tf32 f32", PRODUCT(4, 2, 2) METADATA, 80)
    FORM(SPARSE "m16n8k16 f32 tf32 tf32 f32", PRODUCT(4, 4, 4) METADATA, 80)
    FORM(SPARSE "m16n8k32" BYTE_TYPES, PRODUCT(4, 2, 2) METADATA, 80)
    FORM(SPARSE "m16n8k64" BYTE_TYPES, PRODUCT(4, 4, 4) METADATA, 80)
    FORM(SPARSE "m16n8k64" NIBBLE_TYPES, PRODUCT(4, 2, 2) METADATA, 80)
    FORM(SPARSE "m16n8k128" NIBBLE_TYPES, PRODUCT(4, 4, 4) METADATA, 80))
INSTRUCTION(LDMATRIX, "ldmatrix",
    FORM("sync aligned m8n8 x1|x2|x4 trans? " SHARED "? b16", "={v}b32,[]", 75))
INSTRUCTION(MOVMATRIX, "movmatrix", FORM("sync aligned m8n8 trans b16", "=b32,b32", 75))

// Textures and surfaces

#define GEOMETRY "1d|2d|3d|a1d|a2d"
#define FETCH(mode, operands, target) \
    FORM(mode " " GEOMETRY "|cube|acube|2dms|a2dms v4 " INT32 "|f16|f32 s32|f32", \
         "={v}T|pred,[image]" operands ",*?,*?", target) \
    FORM(mode " " GEOMETRY "|cube|acube|2dms|a2dms v2 f16x2 s32|f32", \
         "={v}T|pred,[image]" operands ",*?,*?", 53)
#define EXTENT "width|height|depth"
#define OUTSIDE " trap|clamp|zero"

INSTRUCTION(TEX, "tex", FETCH("base?", "", 10) FETCH("level", ",U", 20) FETCH("grad", ",*,*", 20))
INSTRUCTION(TLD4, "tld4",
    FORM("r|g|b|a 2d|a2d|cube|acube v4 " INT32 "|f32 f32", "={v}T|pred,[image],*?,*?", 20))
INSTRUCTION(TXQ, "txq",
    FORM(EXTENT "|channel_data_type|channel_order|normalized_coords|array_size|num_mipmap_levels|"
         "num_samples|force_unnormalized_coords|filter_mode|addr_mode_0|addr_mode_1|addr_mode_2 b32",
         "=T,[image]", 10)
    FORM("level " EXTENT " b32", "=T,[image],s32", 30))
INSTRUCTION(ISTYPEP, "istypep", FORM("texref|samplerref|surfref", "=pred,&u64", 30))
INSTRUCTION(SULD, "suld",
    FORM("b " GEOMETRY " ca|cg|cs|cv? v2|v4? b8|" BITS OUTSIDE, "=~{v}T,[image]", 20))
INSTRUCTION(SUST, "sust",
    FORM("b " GEOMETRY " wb|cg|cs|wt? v2|v4? b8|" BITS OUTSIDE, "[image],~{v}T", 20)
    FORM("p 1d|2d|3d v2|v4? b32" OUTSIDE, "[image],{v}T", 20))
INSTRUCTION(SURED, "sured",
    FORM("b|p add|min|max|and|or 1d|2d|3d b32|b64|" WORD OUTSIDE, "[image],T", 20))
INSTRUCTION(SUQ, "suq",
    FORM(EXTENT "|channel_data_type|channel_order|array_size|memory_layout b32", "=T,[image]", 20))
};
// clang-format on
