// The entry points of the kernels for one TARGET of kernels.def.
#include "gemm/device/helpers.cuh"
#include "gemm/device/staged.cuh"
#include "gemm/device/warpgroup.cuh"

#define TARGET (__CUDA_ARCH_LIST__ / 10)

using namespace gemm;

#define STAGED(math, layout, m, n, depth, warp_m, warp_n, stages, resident, ...)                   \
    GEMM_KERNEL((m) / (warp_m) * (n) / (warp_n) * WARP, resident)                                  \
    STAGED_NAME(math, layout, m, n, depth, warp_m, warp_n, stages)(GemmProduct product)            \
    {                                                                                              \
        StagedBlock<GEMM_##math, m, n, depth, warp_m, warp_n, stages, GEMM_LAYOUT_##layout>().run( \
            product);                                                                              \
    }

#define WARPGROUP_KERNEL(name, family, m, n, stages, resident)     \
    GEMM_KERNEL(GEMM_WARPGROUP_BLOCK_THREADS(n), resident)         \
    name(GemmTensorMaps, GemmProduct product)                      \
    {                                                              \
        const GemmTensorMaps *maps;                                \
        GEMM_FIRST_PARAMETER(name, maps);                          \
        WarpgroupBlock<family, m, n, stages>().run(maps, product); \
    }

#define WARPGROUP(family, m, n, stages, resident, ...) \
    WARPGROUP_KERNEL(WARPGROUP_NAME(family, m, n, stages), GEMM_##family, m, n, stages, resident)

#include "gemm/kernels.def"

GEMM_KERNEL(GEMM_HELPER_THREADS) gemm_pack(GemmPackings packings)
{
    pack(packings);
}

#define REDUCTION(name, math)                                      \
    GEMM_KERNEL(GEMM_HELPER_THREADS) name(GemmReduction reduction) \
    {                                                              \
        reduce<math>(reduction);                                   \
    }

REDUCTION(gemm_reduce_float, GEMM_F16)
REDUCTION(gemm_reduce_double, GEMM_F64)
REDUCTION(gemm_reduce_int, GEMM_I8)
