// Flushing subnormals by hand makes a product cost eight operations. x86 has a mode that flushes
// exactly as a GPU does, but it covers every instruction of the kernel. Fast-math kernels mostly
// have none that minds.
#include "simt/lower/formats.h"

static bool only_moves(const Lowering *l)
{
    return is_opcode(l, PTX_MOV) || is_opcode(l, PTX_LD) || is_opcode(l, PTX_ST) ||
           is_opcode(l, PTX_SELP) || is_opcode(l, PTX_COPYSIGN);
}

// Binary16 is computed in binary32, where it is never subnormal.
static bool is_half(PtxType type)
{
    return type == PTX_F16 || type == PTX_F16X2;
}

static bool is_short(PtxType type)
{
    return is_half(type) || type == PTX_BF16 || type == PTX_BF16X2;
}

static bool conversion_needs_subnormals(const Lowering *l)
{
    PtxType to = l->type, from = l->mnemonic->types[1];
    if (to == PTX_F32 && (is_short(from) || !ptx_is_float(from)))
        return false;
    if (from == PTX_F64)
        return to == PTX_F32 ? !flushes(l, to) : is_short(to);
    if (from != PTX_F32)
        return to != PTX_F64 || ptx_is_float(from);
    return !is_short(to) && !(flushes(l, from) && to != PTX_TF32);
}

bool needs_subnormals(const Lowering *l)
{
    bool has_wide_floats = false;
    for (unsigned i = 0; i < COUNT_OF(l->mnemonic->types); i++)
        has_wide_floats |= ptx_is_float(l->mnemonic->types[i]) && !is_half(l->mnemonic->types[i]);
    if (!has_wide_floats || only_moves(l))
        return false;
    if (pick(l, PTX_MOD_RZ, PTX_MOD_RP)) // these look at the error of rounding to nearest
        return true;
    if (is_opcode(l, PTX_CVT))
        return conversion_needs_subnormals(l);
    if (is_opcode(l, PTX_ATOM) || is_opcode(l, PTX_RED))
        return l->type != PTX_F32 || l->mnemonic->space == PTX_SPACE_SHARED;
    if (l->type != PTX_F32)
        return l->type != PTX_F64 || l->mnemonic->types[1];
    return !has(l, PTX_MOD_FTZ) && !is_opcode(l, PTX_TANH);
}
