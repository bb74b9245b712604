// What the host API and the code that makes numbers know of each other.
//
// A pseudorandom generator is many lanes, each a sequence of its own, which take turns at filling a
// few slots of the output. All that changes, the position too, lies in the generator's memory. So
// each launch of a captured call goes on with the sequence.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ENGINES(X) X(xorwow) X(mrg32k3a) X(philox) X(mtgp32) X(mt19937) X(sobol32) X(sobol64)

#define DISTRIBUTIONS(X, engine) \
    X(engine, bits)              \
    X(engine, uniform)           \
    X(engine, uniform_double) X(engine, normal) X(engine, normal_double) X(engine, poisson)

#define ENUMERATOR(engine) ENGINE_##engine,
typedef enum Engine { ENGINES(ENUMERATOR) } Engine;
#undef ENUMERATOR

#define ENUMERATOR(engine, distribution) MAKE_##distribution,
typedef enum Distribution { DISTRIBUTIONS(ENUMERATOR, ) DISTRIBUTION_COUNT } Distribution;
#undef ENUMERATOR

enum {
    SMALL_STATE_BYTES = 48, // of a lane of XORWOW, MRG32k3a or Philox
    TWISTER_STATE_BYTES = 4 * 1025,
    MTGP_TURN = 256, // slots, and threads of the block that is a lane
    MT_TURN = 224,   // likewise
    PHILOX_TURN = 4,
    SOBOL_DIMENSIONS = 20000,
};

#define SOBOL_TABLE(Word)                                    \
    struct {                                                 \
        Word shifts[SOBOL_DIMENSIONS];                       \
        Word directions[SOBOL_DIMENSIONS][8 * sizeof(Word)]; \
    }
typedef SOBOL_TABLE(unsigned) SobolTable32;
typedef SOBOL_TABLE(unsigned long long) SobolTable64;

typedef struct Job {
    uint64_t *position; // in slots; for Sobol, in points
    void *states;
    const void *table; // the engine's constants
    unsigned lanes;    // for Sobol, those of each dimension: a power of two

    // For seeding
    uint64_t seed;
    bool seed_per_lane; // instead of a subsequence of one seed

    // For filling
    void *out;
    uint64_t count; // slots; for Sobol, points
    double mean, deviation;
    bool log_normal;
} Job;

#ifdef __cplusplus
extern "C" {
#endif

// What one thread of a kernel does, or one block where a lane is a block.
typedef void Routine(const Job *job, unsigned index);

typedef struct HostRoutines {
    Routine *seed, *fill[DISTRIBUTION_COUNT];
} HostRoutines;

extern const HostRoutines host_routines[]; // by Engine

const void *mtgp32_parameters(size_t *bytes);

#ifdef __cplusplus
}
#endif
