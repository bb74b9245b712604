// How a warp's registers hold a matrix, and what the routines that multiply matrices are told.
// The layouts are the PTX ISA's for mma, and an H100's for wmma, where the ISA leaves them open.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A fragment is a matrix seen as lines: the rows of A and of the sum, the columns of B. It is cut
// into blocks of eight lines. In a block each four lanes take one line, a run of elements each.
typedef struct Fragment {
    unsigned lines, length;
    unsigned run;
    unsigned stack; // how many blocks lie one below another before the next lies beside them
} Fragment;

typedef struct FragmentPlace {
    unsigned line, along;
} FragmentPlace;

// In one lane.
static inline unsigned fragment_elements(Fragment fragment)
{
    return fragment.lines * fragment.length / 32;
}

// The place of lane 0's element. Lane i's is i / 4 lines down and i % 4 runs along.
static inline FragmentPlace fragment_place(Fragment fragment, unsigned element)
{
    unsigned block = element / fragment.run, stack = block / fragment.stack;
    unsigned across = fragment.length / (4 * fragment.run);
    return (FragmentPlace){8 * (stack / across * fragment.stack + block % fragment.stack),
                           4 * fragment.run * (stack % across) + element % fragment.run};
}

// A product has at least as many rows as columns; one that has fewer is computed transposed.
typedef union MatrixProduct {
    struct {
        uint8_t rows, columns;
        uint8_t depth;        // A's elements in a row, which are half of B's if A is sparse
        uint8_t element_bits; // of A and B; single bits count as words of 32
        uint8_t step;         // how many products are added in one rounding
        uint8_t selector;     // which lanes hold a sparse A's metadata
        bool is_sparse : 1;
        bool has_half_inputs : 1, has_half_sum : 1; // else they have a float's exponent
        bool is_a_signed : 1, is_b_signed : 1, saturates : 1;
        bool counts_xor : 1; // else single bits are multiplied
    };
    uint64_t word;
} MatrixProduct;

static inline Fragment fragment_of_a(MatrixProduct product)
{
    unsigned run = product.element_bits < 32 ? 32 / product.element_bits : 1;
    return (Fragment){product.rows, product.depth, run, product.rows > 8 ? 2 : 1};
}

static inline Fragment fragment_of_b(MatrixProduct product)
{
    return (Fragment){product.columns, product.depth << product.is_sparse,
                      fragment_of_a(product).run, 1};
}

static inline Fragment fragment_of_sum(MatrixProduct product)
{
    return (Fragment){product.rows, product.columns, 2, fragment_of_a(product).stack};
}

// The word routines' operands: the two halves of the product's word, the metadata, the registers of
// A and of B, and the elements of C. Their results are the elements of D.
enum { MATRIX_PRODUCT_LOW, MATRIX_PRODUCT_HIGH, MATRIX_METADATA, MATRIX_REGISTERS };
enum { MATRIX_MAX_REGISTERS = 8 }; // of one fragment; also the most elements of a sum
