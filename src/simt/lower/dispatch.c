// Says how each instruction is lowered, applies its guard, and lowers the jumps.
#include "simt/lower/formats.h"

typedef struct Rule {
    Formula *integer, *floating; // by the instruction's type; `integer` alone serves any type
    Statement *pure;             // only writes registers, so a guard needs no branch
    Statement *effect;
} Rule;

static void lower_hint(Lowering *l)
{
    (void)l; // caches, performance events and launch overlap: none changes a result
}

static void lower_createpolicy(Lowering *l)
{
    output(l, constant(l, 64, 0)); // only hints read it
}

static void lower_bra(Lowering *l)
{
    IrBlock *target = l->blocks[l->operands[0].value];
    if (!l->guard) {
        ir_jump(&l->b, target);
        return;
    }
    IrBlock *next = ir_new_block(l->b.function);
    ir_branch(&l->b, l->guard, target, next);
    l->b.block = next;
}

// A binary search, so that a long switch takes few tests. An index past the end takes the last
// label.
static void branch_among(Lowering *l, IrInst *index, uint32_t first, uint32_t count)
{
    if (count == 1) {
        ir_jump(&l->b, l->blocks[l->operands[1].elements[first].value]);
        return;
    }
    uint32_t half = count / 2;
    IrBlock *upper = begin_if(l, compare_const(l, IR_ULT, index, first + half));
    branch_among(l, index, first, half);
    end_if(l, upper);
    branch_among(l, index, first + half, count - half);
}

static void lower_brx(Lowering *l)
{
    branch_among(l, input(l, 0), 0, l->operands[1].count);
}

static void lower_exit(Lowering *l)
{
    ir_exit(&l->b);
}

static void lower_trap(Lowering *l)
{
    ir_fault(&l->b, CPU_FAULT_TRAP);
}

static void lower_nanosleep(Lowering *l)
{
    ir_warp_routine(&l->b, "routine_nanosleep", IR_RELAXED, 0, NULL, 0, NULL);
}

// clang-format off
static const Rule rules[PTX_OPCODE_COUNT] = {
    [PTX_ADD] = {.integer = integer_add, .floating = float_arithmetic},
    [PTX_SUB] = {.integer = integer_sub, .floating = float_arithmetic},
    [PTX_MUL] = {.integer = integer_mul, .floating = float_arithmetic},
    [PTX_MAD] = {.integer = integer_mad, .floating = float_arithmetic},
    [PTX_DIV] = {.integer = integer_div, .floating = float_div},
    [PTX_ABS] = {.integer = integer_abs, .floating = float_sign},
    [PTX_NEG] = {.integer = integer_neg, .floating = float_sign},
    [PTX_MIN] = {.integer = integer_min_max, .floating = float_min_max},
    [PTX_MAX] = {.integer = integer_min_max, .floating = float_min_max},
    [PTX_ADDC].integer = integer_add,
    [PTX_SUBC].integer = integer_sub,
    [PTX_MADC].integer = integer_mad,
    [PTX_MUL24].integer = integer_mul,
    [PTX_MAD24].integer = integer_mad,
    [PTX_SAD].integer = integer_sad,
    [PTX_REM].integer = integer_rem,
    [PTX_DP4A].integer = integer_dot,
    [PTX_DP2A].integer = integer_dot,
    [PTX_FMA].floating = float_arithmetic,
    [PTX_TESTP].floating = float_testp,
    [PTX_COPYSIGN].floating = float_copysign,
    [PTX_RCP].floating = float_rcp,
    [PTX_SQRT].floating = float_sqrt,
    [PTX_RSQRT].floating = approximate_rsqrt,
    [PTX_SIN].floating = approximate_sin_cos,
    [PTX_COS].floating = approximate_sin_cos,
    [PTX_LG2].floating = approximate_lg2,
    [PTX_EX2].floating = approximate_ex2,
    [PTX_TANH].floating = approximate_tanh,

    [PTX_AND].integer = bits_logic,
    [PTX_OR].integer = bits_logic,
    [PTX_XOR].integer = bits_logic,
    [PTX_NOT].integer = bits_not,
    [PTX_CNOT].integer = bits_cnot,
    [PTX_LOP3].pure = lower_lop3,
    [PTX_SHL].integer = bits_shl,
    [PTX_SHR].integer = bits_shr,
    [PTX_SHF].integer = bits_shf,
    [PTX_POPC].integer = bits_popc,
    [PTX_CLZ].integer = bits_clz,
    [PTX_BFIND].integer = bits_bfind,
    [PTX_FNS].integer = bits_fns,
    [PTX_BREV].integer = bits_brev,
    [PTX_BFE].integer = bits_bfe,
    [PTX_BFI].integer = bits_bfi,
    [PTX_SZEXT].integer = bits_szext,
    [PTX_BMSK].integer = bits_bmsk,
    [PTX_PRMT].integer = bits_prmt,

    [PTX_SETP].pure = lower_setp,
    [PTX_SET].pure = lower_set,
    [PTX_SELP].integer = select_selp,
    [PTX_SLCT].integer = select_slct,

    [PTX_MOV].pure = lower_mov,
    [PTX_CVT].pure = lower_cvt,
    [PTX_CVT_PACK].pure = lower_cvt_pack,
    [PTX_CVTA].pure = lower_cvta,
    [PTX_ISSPACEP].pure = lower_isspacep,

    [PTX_LD].effect = lower_ld,
    [PTX_LDU].effect = lower_ld,
    [PTX_ST].effect = lower_st,
    [PTX_ATOM].effect = lower_atom,
    [PTX_RED].effect = lower_atom,
    [PTX_MEMBAR].effect = lower_fence,
    [PTX_FENCE].effect = lower_fence,
    [PTX_PREFETCH_LINE].pure = lower_hint,
    [PTX_PREFETCHU].pure = lower_hint,
    [PTX_APPLYPRIORITY].pure = lower_hint,
    [PTX_DISCARD].pure = lower_hint,
    [PTX_CREATEPOLICY].pure = lower_createpolicy,
    [PTX_CP_ASYNC].effect = lower_cp_async,
    [PTX_CP_ASYNC_COMMIT_GROUP].effect = lower_cp_async_commit,
    [PTX_CP_ASYNC_WAIT_GROUP].effect = lower_cp_async_wait,
    [PTX_CP_ASYNC_WAIT_ALL].effect = lower_cp_async_wait_all,
    [PTX_ALLOCA].effect = lower_alloca,
    [PTX_STACKSAVE].pure = lower_stacksave,
    [PTX_STACKRESTORE].pure = lower_stackrestore,

    [PTX_BRA].pure = lower_bra, // branches on the guard itself
    [PTX_BRX].effect = lower_brx,
    [PTX_CALL].effect = lower_call,
    [PTX_RET].effect = lower_ret,
    [PTX_EXIT].effect = lower_exit,
    [PTX_TRAP].effect = lower_trap,
    [PTX_BRKPT].effect = lower_trap,
    [PTX_NANOSLEEP].effect = lower_nanosleep,
    [PTX_PMEVENT].pure = lower_hint,
    [PTX_GRIDDEPCONTROL].pure = lower_hint,

    [PTX_BAR].effect = lower_barrier,
    [PTX_BARRIER].effect = lower_barrier,
    [PTX_BAR_WARP].effect = lower_bar_warp,
    [PTX_ACTIVEMASK].effect = lower_activemask,
    [PTX_SHFL].effect = lower_shfl,
    [PTX_VOTE].effect = lower_vote,
    [PTX_MATCH].effect = lower_match,
    [PTX_REDUX].effect = lower_redux,
    [PTX_ELECT].effect = lower_elect,
    [PTX_MBARRIER_INIT].effect = lower_mbarrier_init,
    [PTX_MBARRIER_INVAL].pure = lower_hint,
    [PTX_MBARRIER_ARRIVE].effect = lower_mbarrier_arrive,
    [PTX_MBARRIER_ARRIVE_DROP].effect = lower_mbarrier_arrive,
    [PTX_MBARRIER_TEST_WAIT].effect = lower_mbarrier_test,
    [PTX_MBARRIER_TRY_WAIT].effect = lower_mbarrier_test,
    [PTX_MBARRIER_PENDING_COUNT].pure = lower_mbarrier_pending_count,
    [PTX_CP_ASYNC_MBARRIER_ARRIVE].effect = lower_cp_async_arrive,

    [PTX_TEX].effect = lower_tex, [PTX_TLD4].effect = lower_tex,
    [PTX_TXQ].effect = lower_txq, [PTX_SUQ].effect = lower_txq,
    [PTX_ISTYPEP].effect = lower_istypep,
    [PTX_SULD].effect = lower_suld, [PTX_SUST].effect = lower_sust,
    [PTX_SURED].effect = lower_sured,

    [PTX_WMMA_LOAD_A].effect = lower_wmma_load,
    [PTX_WMMA_LOAD_B].effect = lower_wmma_load,
    [PTX_WMMA_LOAD_C].effect = lower_wmma_load,
    [PTX_WMMA_STORE_D].effect = lower_wmma_store,
    [PTX_WMMA_MMA].effect = lower_mma,
    [PTX_MMA].effect = lower_mma,
    [PTX_LDMATRIX].effect = lower_ldmatrix,
    [PTX_MOVMATRIX].effect = lower_movmatrix,

    [PTX_VMAD].pure = lower_vmad,
    [PTX_VADD].pure = lower_video, [PTX_VADD2].pure = lower_video, [PTX_VADD4].pure = lower_video,
    [PTX_VSUB].pure = lower_video, [PTX_VSUB2].pure = lower_video, [PTX_VSUB4].pure = lower_video,
    [PTX_VMIN].pure = lower_video, [PTX_VMIN2].pure = lower_video, [PTX_VMIN4].pure = lower_video,
    [PTX_VMAX].pure = lower_video, [PTX_VMAX2].pure = lower_video, [PTX_VMAX4].pure = lower_video,
    [PTX_VSET].pure = lower_video, [PTX_VSET2].pure = lower_video, [PTX_VSET4].pure = lower_video,
    [PTX_VSHL].pure = lower_video, [PTX_VAVRG2].pure = lower_video, [PTX_VAVRG4].pure = lower_video,
    [PTX_VSHR].pure = lower_video, [PTX_VABSDIFF].pure = lower_video,
    [PTX_VABSDIFF2].pure = lower_video, [PTX_VABSDIFF4].pure = lower_video,
};
// clang-format on

static void apply_formula(Lowering *l, Formula *formula)
{
    unsigned count = l->mnemonic->rule_count - 1;
    IrInst *in[PTX_MAX_OPERANDS], *halves[2];
    for (unsigned i = 0; i < count; i++)
        in[i] = input(l, i + 1);
    if (!ptx_is_packed(l->type)) {
        output(l, formula(l, in));
        return;
    }
    l->type = ptx_types[l->type].element;
    for (unsigned half = 0; half < 2; half++) {
        IrInst *parts[PTX_MAX_OPERANDS];
        for (unsigned i = 0; i < count; i++)
            parts[i] = extract_part(l, in[i], half, 16);
        halves[half] = formula(l, parts);
    }
    output(l, concatenate(l, halves[0], halves[1]));
}

void lower_instruction(Lowering *l, const PtxInstruction *instruction)
{
    const Rule *rule = &rules[instruction->mnemonic->opcode];
    l->instruction = instruction;
    l->mnemonic = instruction->mnemonic;
    l->operands = instruction->operands;
    l->type = l->mnemonic->types[0];
    l->needs_subnormals |= needs_subnormals(l);
    IrInst *guard = instruction->guard ? read_operand(l, instruction->guard) : NULL;

    if (rule->effect) {
        IrBlock *after = guard ? begin_if(l, guard) : NULL;
        rule->effect(l);
        if (after)
            end_if(l, after);
        return;
    }
    l->guard = guard;
    if (rule->pure)
        rule->pure(l);
    else if (rule->floating && ptx_is_float(l->type))
        apply_formula(l, rule->floating);
    else if (rule->integer)
        apply_formula(l, rule->integer);
    else
        refuse(l, "the CPU device does not have this instruction");
    l->guard = NULL;
}
