// A generator of the host API. The callers have checked the arguments.
#pragma once

#include "library/library.h"
#include "rand/job.h"

#include <curand.h>

typedef struct EngineFacts {
    const char *name;
    unsigned lanes, legacy_lanes;
    unsigned turn;        // slots
    unsigned state_bytes; // of a lane
    bool normals_in_pairs;
    bool skips;         // can start at any offset
    bool lane_is_block; // of `turn` threads
} EngineFacts;

extern const EngineFacts engines[]; // by Engine

typedef struct curandGenerator_st {
    Engine engine;
    bool scrambled, on_host;
    Queue queue;

    uint64_t seed, offset;
    curandOrdering_t ordering;
    unsigned dimensions;
    bool needs_seeding, needs_offset, was_seeded;

    char *memory; // the position, the states and, on a device, the table; NULL until first seeded
    const void *table;
    Owner owner;      // on a device, from the first seeding
    CUevent finished; // by the latest call that was not captured
} Generator;

static inline bool is_quasi(const Generator *generator)
{
    return generator->engine == ENGINE_sobol32 || generator->engine == ENGINE_sobol64;
}

static inline unsigned numbers_per_slot(const Generator *generator, Distribution distribution)
{
    bool is_normal = distribution == MAKE_normal || distribution == MAKE_normal_double;
    return is_normal && engines[generator->engine].normals_in_pairs ? 2 : 1;
}

// Makes the states agree with the settings, and then fills. It takes `out`, `count`, which may be
// zero, and the distribution's parameters from the job.
CUresult generator_fill(Generator *generator, Distribution distribution, Job job);

void generator_free(Generator *generator);
