// 1 / sqrt(x) for floats. A root and a division keep an AVX-512 processor's divider busy several
// times as long as it takes to refine that processor's estimate.
#include "codegen/emitter.h"

enum { REGISTER_LANES = 16 };

// To 14 bits.
static Ref estimate_register(Builder b, Ref x)
{
    Ref arguments[] = {x, x, const_int(REGISTER_LANES, UINT16_MAX)};
    return call_intrinsic(b, "llvm.x86.avx512.rsqrt14.ps.512", NULL, 0, arguments,
                          COUNT_OF(arguments));
}

// A scalar gets the same estimate, so that a result does not depend on its shape.
static Ref estimate(Builder b, Ref x)
{
    if (length_of(x) == 1)
        return LLVMBuildExtractElement(b, estimate_register(b, splat(b, x, REGISTER_LANES)),
                                       const_int(32, 0), "");
    Ref parts[CPU_WARP_LANES / REGISTER_LANES];
    for (unsigned part = 0; part < COUNT_OF(parts); part++)
        parts[part] = estimate_register(b, slice(b, x, part * REGISTER_LANES, REGISTER_LANES));
    return join_vectors(b, parts, COUNT_OF(parts));
}

// Newton's step: y + y / 2 * (1 - x * y * y).
static Ref refine(Builder b, Ref x, Ref y)
{
    Ref minus_root = LLVMBuildFNeg(b, LLVMBuildFMul(b, x, y, ""), "");
    Ref error = INTRINSIC(b, "llvm.fma", minus_root, y, const_float_like(x, 1));
    Ref half = LLVMBuildFMul(b, y, const_float_like(x, 0.5), "");
    Ref refined = INTRINSIC(b, "llvm.fma", half, error, y);
    // Zero and infinity make NaN on the way, but their estimates are exact.
    return LLVMBuildSelect(b, LLVMBuildFCmp(b, LLVMRealUNO, error, error, ""), y, refined, "");
}

Ref reciprocal_root(Emitter *e, Ref x)
{
    Builder b = e->b;
    if (e->machine->has_avx512)
        return refine(b, x, estimate(b, x));
    return LLVMBuildFDiv(b, const_float_like(x, 1), INTRINSIC(b, "llvm.sqrt", x), "");
}
