// Seeds a generator and fills buffers from it, with kernels or on the host.
#include "rand/generator.h"

#include "rand/sobol.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    HEADER_BYTES = 256, // the position's place in a generator's memory
    BLOCK_THREADS = 32, // divides every count of lanes, and spreads 4096 over a large GPU
    HOST_ROUNDS = 8,    // of all lanes at a time, so that the output stays in the cache
};

extern const KernelFile rand_kernels;

const EngineFacts engines[] = {
    [ENGINE_xorwow] = {"xorwow", 4096, 4096, 1, SMALL_STATE_BYTES, true, true, false},
    [ENGINE_mrg32k3a] = {"mrg32k3a", 81920, 4096, 1, SMALL_STATE_BYTES, true, true, false},
    [ENGINE_philox] = {"philox", 65536, 65536, PHILOX_TURN, SMALL_STATE_BYTES, false, true, false},
    [ENGINE_mtgp32] = {"mtgp32", 192, 64, MTGP_TURN, TWISTER_STATE_BYTES, false, false, true},
    [ENGINE_mt19937] = {"mt19937", 768, 768, MT_TURN, TWISTER_STATE_BYTES, false, false, true},
    [ENGINE_sobol32] = {.name = "sobol32", .skips = true},
    [ENGINE_sobol64] = {.name = "sobol64", .skips = true},
};

#define NAME(engine, distribution) #distribution,
static const char *const distribution_names[] = {DISTRIBUTIONS(NAME, )};

static size_t table_offset(const Generator *generator)
{
    const EngineFacts *engine = &engines[generator->engine];
    return align_up(HEADER_BYTES + (size_t)engine->lanes * engine->state_bytes, HEADER_BYTES);
}

// False when memory runs out.
static bool find_table(Generator *generator, size_t *bytes)
{
    *bytes = 0;
    if (generator->engine == ENGINE_mtgp32) {
        generator->table = mtgp32_parameters(bytes);
    } else if (is_quasi(generator)) {
        generator->table = sobol_table(generator->engine == ENGINE_sobol64, generator->scrambled,
                                       generator->dimensions, bytes);
    }
    return generator->table || *bytes == 0;
}

static CUresult allocate(Generator *generator, size_t table_bytes)
{
    if (generator->on_host) {
        generator->memory = malloc(table_offset(generator));
        return generator->memory ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
    }
    if (is_quasi(generator)) // whose dimensions may grow
        table_bytes =
            generator->engine == ENGINE_sobol64 ? sizeof(SobolTable64) : sizeof(SobolTable32);
    BESIDE_CAPTURE;
    CUdeviceptr address;
    TRY(driver.cuMemAlloc(&address, table_offset(generator) + table_bytes));
    generator->memory = (char *)address;
    return CUDA_SUCCESS;
}

static void describe(const Generator *generator, Job *job)
{
    const EngineFacts *engine = &engines[generator->engine];
    bool is_legacy = generator->ordering == CURAND_ORDERING_PSEUDO_LEGACY;
    job->position = (uint64_t *)generator->memory;
    job->states = generator->memory + HEADER_BYTES;
    job->table =
        generator->on_host ? generator->table : generator->memory + table_offset(generator);
    job->lanes = is_legacy ? engine->legacy_lanes : engine->lanes;
    job->seed = generator->seed;
    job->seed_per_lane = generator->ordering == CURAND_ORDERING_PSEUDO_SEEDED;
}

// Runs a routine on the host, or else the kernel that has this name after the engine's.
static CUresult run(const Generator *generator, Routine *routine, const char *kernel,
                    const Job *job, unsigned indices)
{
    if (generator->on_host) {
        for (unsigned index = 0; index < indices; index++)
            routine(job, index);
        return CUDA_SUCCESS;
    }
    const EngineFacts *engine = &engines[generator->engine];
    char name[32];
    snprintf(name, sizeof name, "%s_%s", engine->name, kernel);
    Launch launch = {.grid = {divide_up(indices, BLOCK_THREADS)}, .block = {BLOCK_THREADS}};
    if (engine->lane_is_block)
        launch = (Launch){.grid = {indices}, .block = {engine->turn}};
    return kernel_launch(generator->queue, &rand_kernels, name, launch, ARGUMENTS(job));
}

static CUresult move_position(const Generator *generator, bool from_start, uint64_t distance)
{
    uint64_t *position = (uint64_t *)generator->memory;
    if (generator->on_host) {
        *position = (from_start ? 0 : *position) + distance;
        return CUDA_SUCCESS;
    }
    return kernel_launch(generator->queue, &rand_kernels, "move_position",
                         (Launch){.grid = {1}, .block = {1}},
                         ARGUMENTS(&position, &from_start, &distance));
}

// States that have moved on without their position would repeat or skip numbers. So if the kernel
// cannot be queued, the host waits and does its work.
static CUresult advance_position(const Generator *generator, uint64_t distance, bool is_captured)
{
    CUresult result = move_position(generator, false, distance);
    if (result != CUDA_ERROR_OUT_OF_MEMORY || is_captured)
        return result;
    CUstream stream = generator->queue.stream;
    CUdeviceptr address = (CUdeviceptr)generator->memory;
    uint64_t position;
    TRY(driver.cuStreamSynchronize(stream));
    TRY(driver.cuMemcpyDtoHAsync(&position, address, sizeof position, stream));
    position += distance;
    return driver.cuMemcpyHtoDAsync(address, &position, sizeof position, stream);
}

static CUresult seed_states(const Generator *generator, size_t table_bytes)
{
    Job job = {0};
    describe(generator, &job);
    if (!generator->on_host && table_bytes)
        TRY(driver.cuMemcpyHtoDAsync((CUdeviceptr)job.table, generator->table, table_bytes,
                                     generator->queue.stream));
    if (generator->needs_offset || !engines[generator->engine].skips)
        TRY(move_position(generator, true, generator->offset));
    return run(generator, host_routines[generator->engine].seed, "seed", &job, job.lanes);
}

// The first seeding stays out of a capture, or every launch of the graph would start again.
static CUresult seed_aside(const Generator *generator, size_t table_bytes)
{
    BESIDE_CAPTURE;
    Generator aside = *generator;
    TRY(driver.cuStreamCreate(&aside.queue.stream, CU_STREAM_NON_BLOCKING));
    CUresult result = seed_states(&aside, table_bytes);
    if (result == CUDA_SUCCESS)
        result = driver.cuStreamSynchronize(aside.queue.stream);
    driver.cuStreamDestroy(aside.queue.stream);
    return result;
}

static CUresult seed(Generator *generator, bool is_captured)
{
    if (!generator->needs_seeding)
        return CUDA_SUCCESS;
    size_t table_bytes;
    if (!find_table(generator, &table_bytes))
        return CUDA_ERROR_OUT_OF_MEMORY;
    if (!generator->memory)
        TRY(allocate(generator, table_bytes));
    TRY((!generator->was_seeded && is_captured ? seed_aside : seed_states)(generator, table_bytes));
    generator->was_seeded = true;
    generator->needs_seeding = generator->needs_offset = false;
    return CUDA_SUCCESS;
}

// Enough to keep the device busy, and few enough that each makes several points.
static unsigned sobol_lanes(const Generator *generator, uint64_t points)
{
    if (generator->on_host)
        return 1;
    const Device *device = generator->queue.device;
    unsigned lanes = BLOCK_THREADS,
             enough = device->multiprocessors * (device->is_cpu ? 128 : 2048);
    while (lanes < points / 8 && lanes * generator->dimensions < enough)
        lanes *= 2;
    return lanes;
}

static size_t slot_bytes(const Generator *generator, Distribution distribution)
{
    bool is_double = distribution == MAKE_uniform_double || distribution == MAKE_normal_double;
    return numbers_per_slot(generator, distribution) * (is_double ? sizeof(double) : sizeof(float));
}

static CUresult fill(Generator *generator, Distribution distribution, Job job, bool is_captured)
{
    TRY(seed(generator, is_captured));
    if (job.count == 0)
        return CUDA_SUCCESS;
    describe(generator, &job);
    Routine *routine = host_routines[generator->engine].fill[distribution];
    const char *kernel = distribution_names[distribution];
    if (is_quasi(generator)) {
        job.lanes = sobol_lanes(generator, job.count);
        TRY(run(generator, routine, kernel, &job, job.lanes * generator->dimensions));
        return advance_position(generator, job.count, is_captured);
    }

    uint64_t turn = engines[generator->engine].turn;
    for (uint64_t left = job.count; left > 0; left -= job.count) {
        job.count = generator->on_host ? min_u64(left, HOST_ROUNDS * turn * job.lanes) : left;
        TRY(run(generator, routine, kernel, &job, min_u64(job.lanes, job.count / turn + 2)));
        TRY(advance_position(generator, job.count, is_captured));
        job.out = (char *)job.out + job.count * slot_bytes(generator, distribution);
    }
    return CUDA_SUCCESS;
}

// Each call goes on from the state that the last one left, so it waits for that, on whichever
// stream.
static CUresult fill_in_order(Generator *generator, Distribution distribution, Job job)
{
    CUstream stream = generator->queue.stream;
    CUstreamCaptureStatus capture;
    TRY(driver.cuStreamIsCapturing(stream, &capture));
    if (capture != CU_STREAM_CAPTURE_STATUS_NONE)
        return fill(generator, distribution, job, true);
    if (!generator->finished)
        TRY(driver.cuEventCreate(&generator->finished, CU_EVENT_DISABLE_TIMING));
    TRY(driver.cuStreamWaitEvent(stream, generator->finished, 0));
    TRY(fill(generator, distribution, job, false));
    return driver.cuEventRecord(generator->finished, stream) ? driver.cuStreamSynchronize(stream)
                                                             : CUDA_SUCCESS;
}

CUresult generator_fill(Generator *generator, Distribution distribution, Job job)
{
    if (generator->on_host)
        return fill(generator, distribution, job, false);
    if (!generator->owner.context) {
        TRY(queue_enter(&generator->queue));
        TRY(owner_note(&generator->owner));
    }
    TRY(owner_push(generator->owner));
    CUresult result = fill_in_order(generator, distribution, job);
    context_pop();
    return result;
}

void generator_free(Generator *generator)
{
    if (generator->on_host) {
        free(generator->memory);
    } else if (owner_push(generator->owner) == CUDA_SUCCESS) {
        BESIDE_CAPTURE;
        if (generator->memory)
            driver.cuMemFree((CUdeviceptr)generator->memory);
        if (generator->finished)
            driver.cuEventDestroy(generator->finished);
        context_pop();
    }
    free(generator);
}
