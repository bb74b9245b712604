// Hopper's wgmma, in which four warps multiply tiles in shared memory while they go on running.
// Like mma_warp.cuh it computes the transpose: 64 rows of our B by 64 to 256 rows of our A.
#pragma once

#include "gemm/device/box_loader.cuh"

namespace gemm
{

// One instruction goes 32 bytes deep.
constexpr int WGMMA_SLICES = GEMM_SWIZZLE_BYTES / 32;

// Describes a slice of a tile of boxes. Eight lines lie together in either layout. A k-major slice
// is 32 bytes of each line; another is 16 whole lines of each box.
template <bool K_MAJOR> GEMM_INLINE uint64_t describe(SharedAddress tile, int slice)
{
    constexpr uint64_t UNIT = 16, SWIZZLE_128 = 1;
    constexpr uint64_t LAYOUT =
        BOX_BYTES / UNIT << 16 | GEMM_SWIZZLE_PERIOD / UNIT << 32 | SWIZZLE_128 << 62;
    constexpr uint32_t SLICE_BYTES = (K_MAJOR ? GEMM_SWIZZLE_BYTES : BOX_BYTES) / WGMMA_SLICES;
    return LAYOUT + tile / UNIT + slice * SLICE_BYTES / UNIT;
}

#define NAMES_64                                                           \
    "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15" \
    ", %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define NAMES_128                                                                      \
    NAMES_64                                                                           \
    ", %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47" \
    ", %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define NAMES_256                                                                                  \
    NAMES_128                                                                                      \
    ", %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79"             \
    ", %80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95"             \
    ", %96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111" \
    ", %112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, " \
    "%127"

#define SUMS_8(as, i) as(sums[i][0]), as(sums[i][1]), as(sums[i][2]), as(sums[i][3])
#define SUMS_32(as, i) SUMS_8(as, i), SUMS_8(as, (i) + 1), SUMS_8(as, (i) + 2), SUMS_8(as, (i) + 3)
#define SUMS_64(as, i) SUMS_32(as, i), SUMS_32(as, (i) + 4)
#define SUMS_128(as, i) SUMS_64(as, i), SUMS_64(as, (i) + 8)
#define SUMS_256(as, i) SUMS_128(as, i), SUMS_128(as, (i) + 16)

#define WGMMA_OF(rows, kind, options, constraint)                                              \
    asm volatile(                                                                              \
        "wgmma.mma_async.sync.aligned.m64n" #rows kind " {" NAMES_##rows                       \
        "}, %[b], %[a], 1" options ";"                                                         \
        : SUMS_##rows(constraint, 0)                                                           \
        : [a] "l"(a), [b] "l"(b), [turn_a] "n"(int(!A_K_MAJOR)), [turn_b] "n"(int(!B_K_MAJOR)) \
        : "memory")

#define WGMMA(...)                       \
    do {                                 \
        if constexpr (BLOCKS == 8)       \
            WGMMA_OF(64, __VA_ARGS__);   \
        else if constexpr (BLOCKS == 16) \
            WGMMA_OF(128, __VA_ARGS__);  \
        else                             \
            WGMMA_OF(256, __VA_ARGS__);  \
    } while (0)

// Starts to add one slice's product to the sums. Only 16-bit types can be other than k-major.
template <GemmMath MATH, bool A_K_MAJOR, bool B_K_MAJOR, int BLOCKS>
GEMM_INLINE void wgmma(SumOf<MATH> (&sums)[BLOCKS][4], SharedAddress tile_a, SharedAddress tile_b,
                       int slice)
{
    static_assert(GEMM_ELEMENT_BYTES(MATH) == 2 || (A_K_MAJOR && B_K_MAJOR));
    uint64_t a = describe<A_K_MAJOR>(tile_a, slice), b = describe<B_K_MAJOR>(tile_b, slice);
    if constexpr (MATH == GEMM_F16)
        WGMMA("k16.f32.f16.f16", ", 1, 1, %[turn_b], %[turn_a]", "+f");
    else if constexpr (MATH == GEMM_BF16)
        WGMMA("k16.f32.bf16.bf16", ", 1, 1, %[turn_b], %[turn_a]", "+f");
    else if constexpr (MATH == GEMM_TF32)
        WGMMA("k8.f32.tf32.tf32", ", 1, 1", "+f");
    else
        WGMMA("k32.s32.s8.s8", "", "+r");
}

GEMM_INLINE void wgmma_begin()
{
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

GEMM_INLINE void wgmma_commit()
{
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

template <int PENDING> GEMM_INLINE void wgmma_await_all_but()
{
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(PENDING) : "memory");
}

// The compiler takes the sums for ready when wgmma has been issued. This keeps their uses behind
// the wait, and their first values ahead of the fence.
template <class Sum, int BLOCKS> GEMM_INLINE void pin(Sum (&sums)[BLOCKS][4])
{
    UNROLLED (int i = 0; i < 4 * BLOCKS; i++) {
        if constexpr (std::is_same_v<Sum, float>)
            asm volatile("" : "+f"(sums[i / 4][i % 4]));
        else
            asm volatile("" : "+r"(sums[i / 4][i % 4]));
    }
}

} // namespace gemm
