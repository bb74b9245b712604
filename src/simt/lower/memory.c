// Loads, stores, atomics, fences and the conversions between state spaces.
#include "simt/lower/formats.h"

static IrOrdering ordering_of(const Lowering *l)
{
    switch (pick(l, PTX_MOD_VOLATILE, PTX_MOD_ACQ_REL)) {
    case PTX_MOD_VOLATILE:
    case PTX_MOD_RELAXED: return IR_RELAXED;
    case PTX_MOD_ACQUIRE: return IR_ACQUIRE;
    case PTX_MOD_RELEASE: return IR_RELEASE;
    case PTX_MOD_ACQ_REL: return IR_ACQUIRE_RELEASE;
    default: return IR_PLAIN;
    }
}

static IrAccess access_of(Lowering *l, const PtxOperand *address)
{
    IrAccess access = read_access(l, address, l->mnemonic->space);
    access.ordering = ordering_of(l);
    return access;
}

static IrAccess writable_access_of(Lowering *l, const PtxOperand *address)
{
    IrAccess access = access_of(l, address);
    if (access.space == IR_CONSTANT || access.space == IR_PARAM)
        refuse(l, "constants and a kernel's parameters cannot be written");
    return access;
}

// Of the access that has just been emitted.
static void qualify(Lowering *l)
{
    IrInst *last = l->b.block->last, *access = last->op == IR_PICK ? last->args[0] : last;
    if (pick(l, PTX_MOD_RELAXED, PTX_MOD_ACQ_REL) || access->op == IR_ATOMIC)
        access->qualifiers = has(l, PTX_MOD_CTA) ? IR_BLOCK_ONLY : 0;
    else if (access->ordering != IR_PLAIN)
        access->qualifiers = IR_VOLATILE;
    else if (has(l, PTX_MOD_NC))
        access->qualifiers = IR_NON_COHERENT;
}

void lower_ld(Lowering *l)
{
    const PtxOperand *address = &l->operands[1];
    unsigned count = piece_count(&l->operands[0]), bits = min_u64(ptx_bits(l->type), 64);
    IrInst *pieces[IR_MAX_ELEMENTS];
    if (is_held_in_words(l, address)) {
        for (unsigned i = 0; i < count; i++)
            pieces[i] = load_from_words(l, address, i, bits);
    } else {
        IrAccess access = access_of(l, address);
        // Programs poll with the loads that pass by the first cache, as they do with volatile ones.
        if (has(l, PTX_MOD_NC))
            access.space = IR_CONSTANT;
        else if (has(l, PTX_MOD_CV) || has(l, PTX_MOD_CG))
            access.ordering = IR_RELAXED;
        ir_load(&l->b, access, bits, count, pieces);
        qualify(l);
    }
    write_pieces(l, &l->operands[0], pieces);
}

void lower_st(Lowering *l)
{
    const PtxOperand *address = &l->operands[0];
    IrInst *pieces[IR_MAX_ELEMENTS];
    unsigned count = read_pieces(l, &l->operands[1], pieces);
    if (!is_held_in_words(l, address)) {
        IrAccess access = writable_access_of(l, address);
        // Programs publish a value with its flag in one such vector, which must not come apart.
        if (count > 1 && has(l, PTX_MOD_CG))
            access.ordering = IR_RELAXED;
        ir_store(&l->b, access, count, pieces);
        qualify(l);
        return;
    }
    for (unsigned i = 0; i < count; i++)
        store_to_words(l, address, i, pieces[i]);
}

IrAtomic atomic_of(const Lowering *l, IrSpace space)
{
    bool is_signed = ptx_is_signed(l->type);
    switch (pick(l, PTX_MOD_AND, PTX_MOD_CAS)) {
    case PTX_MOD_AND: return IR_ATOMIC_AND;
    case PTX_MOD_OR: return IR_ATOMIC_OR;
    case PTX_MOD_XOR: return IR_ATOMIC_XOR;
    case PTX_MOD_MIN: return is_signed ? IR_ATOMIC_SMIN : IR_ATOMIC_UMIN;
    case PTX_MOD_MAX: return is_signed ? IR_ATOMIC_SMAX : IR_ATOMIC_UMAX;
    case PTX_MOD_INC: return IR_ATOMIC_INC;
    case PTX_MOD_DEC: return IR_ATOMIC_DEC;
    case PTX_MOD_EXCH: return IR_ATOMIC_EXCHANGE;
    case PTX_MOD_CAS: return IR_ATOMIC_CAS;
    default:
        if (l->type == PTX_F32 && space != IR_SHARED) // as a GPU's memory system does
            return IR_ATOMIC_FADD_FTZ;
        return ptx_is_float(l->type) ? IR_ATOMIC_FADD : IR_ATOMIC_ADD;
    }
}

static IrInst *add_halves(Lowering *l, IrInst *x, IrInst *y)
{
    PtxType type = ptx_types[l->type].element;
    IrInst *sums[2], *packed;
    for (unsigned i = 0; i < x->bits / 16U; i++) {
        IrInst *first = widen(l, extract_part(l, x, i, 16), type, 32);
        IrInst *second = widen(l, extract_part(l, y, i, 16), type, 32);
        sums[i] = narrow(l, binary(l, IR_FADD, first, second), type, ROUND_NEAREST);
    }
    regroup(l, sums, x->bits / 16, x->bits, &packed);
    return packed;
}

// The IR has no arithmetic of 16 bits, so this compares and swaps until it succeeds.
static IrInst *atomic_add_halves(Lowering *l, IrAccess access, IrInst *addend)
{
    IrBlock *attempt = ir_new_block(l->b.function), *done = ir_new_block(l->b.function);
    ir_jump(&l->b, attempt);
    l->b.block = attempt;
    IrInst *expected;
    ir_load(&l->b, (IrAccess){access.space, IR_RELAXED, access.address}, addend->bits, 1,
            &expected);
    IrInst *found =
        ir_atomic(&l->b, access, IR_ATOMIC_CAS, expected, add_halves(l, expected, addend));
    ir_branch(&l->b, ir_compare(&l->b, IR_EQ, found, expected), done, attempt);
    l->b.block = done;
    return found;
}

// atom and red
void lower_atom(Lowering *l)
{
    unsigned first = is_opcode(l, PTX_ATOM) ? 1 : 0;
    IrAccess access = writable_access_of(l, &l->operands[first]);
    if (access.ordering == IR_PLAIN)
        access.ordering = IR_RELAXED;
    IrInst *value = input(l, first + 1), *swap = has(l, PTX_MOD_CAS) ? input(l, first + 2) : NULL;
    IrInst *old;
    if (ptx_is_float(l->type) && ptx_bits(ptx_types[l->type].element) == 16) {
        old = atomic_add_halves(l, access, value);
    } else {
        old = ir_atomic(&l->b, access, atomic_of(l, access.space), value, swap);
        qualify(l);
    }
    if (first)
        output(l, old);
}

// membar and fence
void lower_fence(Lowering *l)
{
    ir_fence(&l->b, has(l, PTX_MOD_CTA) ? IR_BLOCK_SCOPE : IR_SYSTEM_SCOPE);
}

// Where the instruction's state space starts among generic addresses.
static IrInst *window_start(Lowering *l, PtxSpace space)
{
    switch (space) {
    case PTX_SPACE_SHARED: return ir_special(&l->b, IR_SHARED_BASE);
    case PTX_SPACE_LOCAL: return ir_special(&l->b, IR_LOCAL_BASE);
    case PTX_SPACE_PARAM: return ir_special(&l->b, IR_PARAM_BASE);
    default: return NULL;
    }
}

void lower_cvta(Lowering *l)
{
    const PtxOperand *source = &l->operands[1];
    if (source->kind == PTX_OPERAND_VARIABLE && !has(l, PTX_MOD_TO)) {
        output(l, generic_address(l, read_access(l, source, l->mnemonic->space)));
        return;
    }
    IrInst *address = input(l, 1), *start = window_start(l, l->mnemonic->space);
    if (start)
        address = has(l, PTX_MOD_TO) ? binary(l, IR_SUB, address, start)
                                     : binary(l, IR_ADD, start, address);
    output(l, address);
}

static IrInst *lies_within(Lowering *l, IrInst *address, IrInst *start, IrInst *size)
{
    return ir_compare(&l->b, IR_ULT, binary(l, IR_SUB, address, start), resize(l, 64, size));
}

static IrInst *lies_in_space(Lowering *l, IrInst *address, PtxSpace space)
{
    IrInst *start = window_start(l, space), *found = constant(l, 1, 0);
    switch (space) {
    case PTX_SPACE_SHARED:
        return lies_within(l, address, start, constant(l, 32, CPU_MAX_SHARED_BYTES));
    case PTX_SPACE_LOCAL: return lies_within(l, address, start, ir_special(&l->b, IR_LOCAL_BYTES));
    case PTX_SPACE_PARAM:
        return lies_within(l, address, start, constant(l, 32, l->kernel->kernel.parameter_size));
    case PTX_SPACE_CONST:
        VEC_EACH (variable, &l->module->variables)
            if ((*variable)->space == PTX_SPACE_CONST && (*variable)->linkage != PTX_EXTERN)
                found = binary(l, IR_OR, found,
                               lies_within(l, address, ir_symbol(&l->b, (*variable)->index),
                                           constant(l, 64, (*variable)->size)));
        return found;
    default:
        for (int other = PTX_SPACE_CONST; other <= PTX_SPACE_LOCAL; other++)
            found = binary(l, IR_OR, found, lies_in_space(l, address, other));
        return invert(l, found);
    }
}

void lower_isspacep(Lowering *l)
{
    output(l, lies_in_space(l, input(l, 1), l->mnemonic->space));
}

static void copy_words(Lowering *l, IrAccess to, IrAccess from, unsigned count)
{
    IrInst *words[4];
    ir_load(&l->b, from, 32, count, words);
    ir_store(&l->b, to, count, words);
    l->b.block->last->qualifiers = IR_ASYNC;
}

// A copy is made at once, so only a tool has a use for its group.
void lower_cp_async_commit(Lowering *l)
{
    ir_emit(&l->b, IR_COMMIT_COPIES, 0, 0, 0, NULL);
}

void lower_cp_async_wait(Lowering *l)
{
    ir_emit(&l->b, IR_AWAIT_COPIES, 0, l->operands[0].value, 0, NULL);
}

void lower_cp_async_wait_all(Lowering *l)
{
    lower_cp_async_commit(l);
    ir_emit(&l->b, IR_AWAIT_COPIES, 0, 0, 0, NULL);
}

// The fourth operand says how many bytes are read, or that none are. The others become zeros.
void lower_cp_async(Lowering *l)
{
    IrAccess to = read_access(l, &l->operands[0], PTX_SPACE_SHARED);
    IrAccess from = read_access(l, &l->operands[1], PTX_SPACE_GLOBAL);
    unsigned size = l->operands[2].value;
    IrInst *wanted = input(l, 3);
    if (!wanted) {
        copy_words(l, to, from, size / 4);
        return;
    }
    if (wanted->bits == 1)
        wanted = choose(l, wanted, constant(l, 32, 0), input(l, 2));
    IrInst *is_partial = compare_const(l, IR_ULT, wanted, size);
    IrBlock *after = begin_if(l, invert(l, is_partial));
    copy_words(l, to, from, size / 4);
    end_if(l, after);

    after = begin_if(l, is_partial);
    IrInst *args[] = {generic_address(l, to), from.address, wanted, input(l, 2)};
    ir_warp_routine(&l->b, "routine_copy_and_fill", IR_PLAIN, COUNT_OF(args), args, 0, NULL);
    end_if(l, after);
}
