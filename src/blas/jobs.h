// What the kernels are given. Each exists in the four precisions, and its name ends in the letter:
// product_s. Elements of other types are converted as they are loaded and stored.
#pragma once

#include "blas/matrix.h"

enum {
    BLOCK_THREADS = 256,
    WARP_LANES = 32,
    PACK_BYTES = 16, // the most that a thread loads at once
    PRODUCT_TILE = 64,
    COMBINE_TILE = 32,
    COMBINE_PLAIN_WIDTH = 16,
    MIRRORED_TILE = 64,
    SOLVE_LEAF = WARP_LANES,
    SOLVE_COLUMNS = 32, // for a block
};

typedef enum Activation { ACTIVATION_NONE, ACTIVATION_RELU, ACTIVATION_GELU } Activation;

// D = activation(alpha * value + beta * C + bias), wherever D is stored. A scalar of zero keeps
// what it multiplies from being read.
typedef struct Outcome {
    Matrix c, d;
    Matrix bias; // none if its data is NULL
    Scalar alpha, beta;
    int64_t batch;
    Activation activation;
} Outcome;

// The value is A * B.
typedef struct Product {
    Matrix a, b;
    Outcome out;
} Product;

// A product whose B has one column. It is cut into as many slices of the sum as D has columns.
typedef struct VectorProduct {
    Product product;
    int64_t slice_length;
    unsigned lane_bits; // two to this power threads share a row
} VectorProduct;

// The value comes from A's and B's elements in the same place.
typedef enum Combining { COMBINE_FIRST, COMBINE_TIMES, COMBINE_TIMES_GELU_SLOPE } Combining;

typedef struct Combination {
    Matrix a, b;
    Outcome out;
    Combining how;
} Combination;

// Changes two vectors, element by element.
typedef enum Pairing {
    PAIR_COPY,
    PAIR_SWAP,
    PAIR_SCALE,    // x alone; the scalar is alpha
    PAIR_ADD,      // alpha
    PAIR_ROTATE,   // c and s
    PAIR_MODIFIED, // the five of rotm
} Pairing;

typedef struct Pair {
    Matrix x, y;
    Scalar scalars[5];
    Pairing how;
    bool has_packs; // the vectors can be read PACK_BYTES at a time
} Pair;

typedef enum Reducing {
    REDUCE_DOT,
    REDUCE_NORM,
    REDUCE_MAGNITUDES,
    REDUCE_LARGEST,
    REDUCE_SMALLEST
} Reducing;

enum { PARTIAL_BYTES = 32 };

// One block writes the result. Several write a partial result each, for one more to combine.
typedef struct Reduction {
    Matrix x, y;
    void *result, *partials;
    unsigned partial_count; // to combine, or zero
    unsigned result_type;
    Reducing how;
    bool has_packs;
} Reduction;

// B = inverse(A) * B, for a triangular A. Outside a chain it has at most SOLVE_LEAF rows.
typedef struct Substitution {
    Matrix a, b;
    bool is_lower;
} Substitution;

enum { CHAIN_ORDER = 2048 }; // with more blocks, their waiting would crowd the cache

// It starts as zeros.
typedef struct Progress {
    unsigned turns;
    uint64_t slots[]; // one for each word of each block's unknowns
} Progress;

// One system with one right-hand side, of at most CHAIN_ORDER rows.
typedef struct Chain {
    Substitution system;
    Progress *progress;
} Chain;

// For the kernels that work on a batch of dense matrices, a block to each.
typedef struct Factoring {
    Matrix a;
    Matrix b, tau; // of QR: what Q's adjoint is applied to, and the reflectors' scalars
    int *pivots;   // a.rows for each matrix, counted from one; or NULL
    int *infos;    // where each matrix's diagonal is first zero, counted from one
    bool undoes_pivots;
} Factoring;

// The arguments of rotg and of rotmg.
typedef struct Generation {
    void *a, *b, *c, *s, *x, *y, *param;
    unsigned type;
} Generation;
