// Random kernels whose output PTX defines: free of races, in bounds, and with every loop bounded.
#pragma once

#include "base/arena.h"

// The input is so large that a 32-bit index can wrap inside it. Only its two ends are ever read.
#define INPUT_BYTES (UINT64_C(1) << 32)

enum {
    INPUT_END_BYTES = 2 << 20,
    MAX_OUTPUT_BYTES = 16 << 20,
    MAX_NUMBERS = 32,
    STACK_BYTES = 2048,
};

// Its name is `random`, and its parameters are the input, the output and `numbers`.
typedef struct Kernel {
    const char *ptx;
    uint32_t grid[3], block[3];
    uint32_t numbers[MAX_NUMBERS];
    uint32_t output_bytes;
} Kernel;

Kernel generate_kernel(Arena *arena, uint32_t seed);

// The next number of a SplitMix64 sequence.
uint64_t next_random(uint64_t *state);
