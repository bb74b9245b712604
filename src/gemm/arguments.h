// What the host and the kernels agree on: their arguments, and the sizes in shared memory.
#pragma once

#include "gemm/gemm.h"

// How inputs are multiplied.
typedef enum { GEMM_F32, GEMM_F64, GEMM_TF32, GEMM_F16, GEMM_BF16, GEMM_I8 } GemmMath;

// The layouts of a staged kernel's tiles, named as BLAS names the transposes that give them.
enum {
    GEMM_A_K_MAJOR = 1,
    GEMM_B_K_MAJOR = 2,
    GEMM_TRANSPOSES = 4, // it also takes operands of other layouts

    GEMM_LAYOUT_nt = 0,
    GEMM_LAYOUT_tt = GEMM_A_K_MAJOR,
    GEMM_LAYOUT_nn = GEMM_B_K_MAJOR,
    GEMM_LAYOUT_tn = GEMM_A_K_MAJOR | GEMM_B_K_MAJOR,
    GEMM_LAYOUT_as_nt = GEMM_TRANSPOSES | GEMM_LAYOUT_nt,
    GEMM_LAYOUT_as_tn = GEMM_TRANSPOSES | GEMM_LAYOUT_tn,
};

// The kernels see both op(A) and the transpose of op(B) as *operands* of some rows, each k deep.
// One is *k-major* if a row's elements are neighbours in memory.
typedef struct {
    GemmMatrix matrix;
    bool is_pointer_array, is_k_major;
} GemmOperand;

// What becomes of the sums.
typedef struct {
    int32_t m, n;
    GemmScalar alpha, beta;
    GemmOperand c, d, bias;
    cudaDataType type, bias_type;
    GemmActivation activation;
} GemmOutput;

// An *item* of work is one tile of one product, over one of the `splits` parts of k.
typedef struct {
    uint32_t tiles_m, tiles_n, splits, items;
    uint32_t steps, steps_per_split;
} GemmSchedule;

// With several splits, `output` is that of their partial sums: a matrix for each.
typedef struct {
    GemmSchedule schedule;
    GemmOperand a, b;
    int32_t k;
    GemmMath math;
    GemmScalar alpha;
    GemmOutput output;
} GemmProduct;

typedef struct {
    CUtensorMap a, b;
} GemmTensorMaps;

typedef struct {
    GemmOperand partials;
    uint32_t splits, blocks_per_product;
    GemmOutput output;
} GemmReduction;

// The copy of an operand as aligned lines of `chunks` chunks, with nothing between them.
typedef struct {
    GemmOperand from;
    CUdeviceptr to;
    uint32_t length, chunks, lines, blocks_per_matrix, blocks;
    bool transposes;
} GemmPacking;

typedef struct {
    GemmPacking a, b;
    uint32_t element_bytes;
} GemmPackings;

enum {
    GEMM_CHUNK_BYTES = 16,     // the widest access, and the alignment that fast copies need
    GEMM_HELPER_THREADS = 256, // in a block that packs or reduces

    // A warp turns its sums around in shared memory, a *patch* at a time.
    GEMM_PATCH_M = 32,
    GEMM_PATCH_N = 16,
    GEMM_PATCH_PITCH = GEMM_PATCH_M + 8,

    // The copy engine moves *boxes* of 64 rows, each as deep as one line of its swizzle.
    GEMM_BOX_ROWS = 64,
    GEMM_SWIZZLE_BYTES = 128,
    GEMM_SWIZZLE_PERIOD = 8 * GEMM_SWIZZLE_BYTES,
    GEMM_WARPGROUP_THREADS = 128,
};

#define GEMM_ELEMENT_BYTES(math) \
    ((math) == GEMM_F64 ? 8 : (math) == GEMM_I8 ? 1 : (math) >= GEMM_F16 ? 2 : 4)

// A line of a staged tile is padded so that the lines which a warp reads at once fall in different
// banks. Tensor cores take 32 bytes from each line of a wide type, unless ldmatrix can serve.
#define GEMM_LINE_BYTES(math, rows, depth, k_major)              \
    (((k_major) ? (depth) : (rows)) * GEMM_ELEMENT_BYTES(math) + \
     ((math) == GEMM_F64 || ((math) == GEMM_TF32 && !(k_major)) ? 32 : 16))

#define GEMM_TILE_BYTES(math, rows, depth, k_major) \
    (((k_major) ? (rows) : (depth)) * GEMM_LINE_BYTES(math, rows, depth, k_major))

// A block of warpgroups has a producer, and a consumer for each box of its columns.
#define GEMM_WARPGROUP_BLOCK_THREADS(n) (((n) / GEMM_BOX_ROWS + 1) * GEMM_WARPGROUP_THREADS)

// Room to align the stages; the stages, each with two barriers; and a patch for every 16 columns.
#define GEMM_WARPGROUP_BLOCK_BYTES(m, n, stages)                                                  \
    (GEMM_SWIZZLE_PERIOD + (stages) * (((m) + (n)) * GEMM_SWIZZLE_BYTES + 2 * sizeof(uint64_t)) + \
     (n) * GEMM_PATCH_PITCH * sizeof(float))
