// The functions of curand.h: they check their arguments and keep the settings.
#pragma GCC visibility push(default)
#include <curand.h>
#pragma GCC visibility pop

#include "rand/generator.h"
#include "rand/sobol.h"

#include <stdlib.h>

#define REQUIRE(condition, status) TRY((condition) ? CURAND_STATUS_SUCCESS : CURAND_STATUS_##status)

static curandStatus_t status_of(CUresult result)
{
    switch (result) {
    case CUDA_SUCCESS: return CURAND_STATUS_SUCCESS;
    case CUDA_ERROR_OUT_OF_MEMORY: return CURAND_STATUS_ALLOCATION_FAILED;
    case CUDA_ERROR_CONTEXT_IS_DESTROYED: return CURAND_STATUS_NOT_INITIALIZED;
    default: return CURAND_STATUS_LAUNCH_FAILURE;
    }
}

static curandStatus_t start(Queue *queue)
{
    CUresult result = queue_enter(queue);
    REQUIRE(!result || result == CUDA_ERROR_OUT_OF_MEMORY, INITIALIZATION_FAILED);
    return status_of(result);
}

static bool is_lambda(double lambda)
{
    return lambda > 0 && lambda <= 400000;
}

curandStatus_t curandGetVersion(int *version)
{
    REQUIRE(version, OUT_OF_RANGE);
    *version = CURAND_VERSION;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetProperty(libraryPropertyType type, int *value)
{
    REQUIRE(value &&
                version_part(type, CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH, value),
            OUT_OF_RANGE);
    return CURAND_STATUS_SUCCESS;
}

static bool find_engine(curandRngType_t type, Engine *engine)
{
    switch (type) {
    case CURAND_RNG_PSEUDO_DEFAULT:
    case CURAND_RNG_PSEUDO_XORWOW: *engine = ENGINE_xorwow; return true;
    case CURAND_RNG_PSEUDO_MRG32K3A: *engine = ENGINE_mrg32k3a; return true;
    case CURAND_RNG_PSEUDO_MTGP32: *engine = ENGINE_mtgp32; return true;
    case CURAND_RNG_PSEUDO_MT19937: *engine = ENGINE_mt19937; return true;
    case CURAND_RNG_PSEUDO_PHILOX4_32_10: *engine = ENGINE_philox; return true;
    case CURAND_RNG_QUASI_DEFAULT:
    case CURAND_RNG_QUASI_SOBOL32:
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32: *engine = ENGINE_sobol32; return true;
    case CURAND_RNG_QUASI_SOBOL64:
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64: *engine = ENGINE_sobol64; return true;
    default: return false;
    }
}

static curandStatus_t create(Generator **made, curandRngType_t type, bool on_host)
{
    Generator fresh = {.scrambled = type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 ||
                                    type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL64,
                       .on_host = on_host,
                       .ordering = CURAND_ORDERING_PSEUDO_DEFAULT,
                       .dimensions = 1,
                       .needs_seeding = true,
                       .needs_offset = true};
    REQUIRE(made, INITIALIZATION_FAILED);
    REQUIRE(find_engine(type, &fresh.engine), TYPE_ERROR);
    if (!on_host)
        TRY(start(&fresh.queue));
    REQUIRE(*made = malloc(sizeof fresh), ALLOCATION_FAILED);
    **made = fresh;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type)
{
    return create(generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type)
{
    return create(generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator)
{
    REQUIRE(generator, NOT_INITIALIZED);
    generator_free(generator);
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream)
{
    REQUIRE(generator, NOT_INITIALIZED);
    generator->queue.stream = stream;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed)
{
    REQUIRE(generator, NOT_INITIALIZED);
    REQUIRE(!is_quasi(generator), TYPE_ERROR);
    generator->needs_seeding |= seed != generator->seed;
    generator->seed = seed;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset)
{
    REQUIRE(generator, NOT_INITIALIZED);
    REQUIRE(engines[generator->engine].skips, TYPE_ERROR);
    generator->needs_seeding = generator->needs_offset = true;
    generator->offset = offset;
    return CURAND_STATUS_SUCCESS;
}

static bool has_ordering(const Generator *generator, curandOrdering_t ordering)
{
    switch (ordering) {
    case CURAND_ORDERING_PSEUDO_BEST:
    case CURAND_ORDERING_PSEUDO_DEFAULT:
    case CURAND_ORDERING_PSEUDO_LEGACY: return !is_quasi(generator);
    case CURAND_ORDERING_PSEUDO_SEEDED: return generator->engine == ENGINE_xorwow;
    case CURAND_ORDERING_PSEUDO_DYNAMIC:
        return !is_quasi(generator) && !generator->on_host && generator->engine != ENGINE_mt19937;
    case CURAND_ORDERING_QUASI_DEFAULT: return is_quasi(generator);
    default: return false;
    }
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering)
{
    REQUIRE(generator, NOT_INITIALIZED);
    REQUIRE(has_ordering(generator, ordering), OUT_OF_RANGE);
    generator->needs_seeding |= ordering != generator->ordering;
    generator->ordering = ordering;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                                       unsigned int dimensions)
{
    REQUIRE(generator, NOT_INITIALIZED);
    REQUIRE(is_quasi(generator), TYPE_ERROR);
    REQUIRE(dimensions >= 1 && dimensions <= SOBOL_DIMENSIONS, OUT_OF_RANGE);
    generator->needs_seeding = true;
    generator->dimensions = dimensions;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator)
{
    REQUIRE(generator, NOT_INITIALIZED);
    generator->needs_seeding = true;
    return status_of(generator_fill(generator, MAKE_bits, (Job){0}));
}

// The job's count is still that of the numbers.
static curandStatus_t generate(Generator *generator, Distribution distribution, Job job)
{
    REQUIRE(generator, NOT_INITIALIZED);
    unsigned per_slot = generator->dimensions * numbers_per_slot(generator, distribution);
    REQUIRE(job.count % per_slot == 0, LENGTH_NOT_MULTIPLE);
    if (job.count == 0)
        return CURAND_STATUS_SUCCESS;
    REQUIRE(job.out, OUT_OF_RANGE);
    job.count /= per_slot;
    return status_of(generator_fill(generator, distribution, job));
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned int *out, size_t count)
{
    REQUIRE(!generator || generator->engine != ENGINE_sobol64, TYPE_ERROR);
    return generate(generator, MAKE_bits, (Job){.out = out, .count = count});
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long *out,
                                      size_t count)
{
    REQUIRE(!generator || generator->engine == ENGINE_sobol64, TYPE_ERROR);
    return generate(generator, MAKE_bits, (Job){.out = out, .count = count});
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float *out, size_t count)
{
    return generate(generator, MAKE_uniform, (Job){.out = out, .count = count});
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double *out, size_t count)
{
    return generate(generator, MAKE_uniform_double, (Job){.out = out, .count = count});
}

static Job normal_job(void *out, size_t count, double mean, double deviation, bool log_normal)
{
    return (Job){
        .out = out, .count = count, .mean = mean, .deviation = deviation, .log_normal = log_normal};
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float *out, size_t count,
                                    float mean, float deviation)
{
    return generate(generator, MAKE_normal, normal_job(out, count, mean, deviation, false));
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double *out, size_t count,
                                          double mean, double deviation)
{
    return generate(generator, MAKE_normal_double, normal_job(out, count, mean, deviation, false));
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float *out, size_t count,
                                       float mean, float deviation)
{
    return generate(generator, MAKE_normal, normal_job(out, count, mean, deviation, true));
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double *out, size_t count,
                                             double mean, double deviation)
{
    return generate(generator, MAKE_normal_double, normal_job(out, count, mean, deviation, true));
}

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned int *out, size_t count,
                                     double lambda)
{
    REQUIRE(!generator || is_lambda(lambda), OUT_OF_RANGE);
    return generate(generator, MAKE_poisson, (Job){.out = out, .count = count, .mean = lambda});
}

curandStatus_t curandCreatePoissonDistribution(double lambda,
                                               curandDiscreteDistribution_t *distribution)
{
    REQUIRE(distribution, NOT_INITIALIZED);
    REQUIRE(is_lambda(lambda), OUT_OF_RANGE);
    TRY(start(&(Queue){0}));
    struct curandDiscreteDistribution_st contents = {lambda};
    CUdeviceptr address;
    TRY(status_of(driver.cuMemAlloc(&address, sizeof contents)));
    CUresult result = driver.cuMemcpyHtoD(address, &contents, sizeof contents);
    if (result == CUDA_SUCCESS)
        *distribution = (curandDiscreteDistribution_t)address;
    else
        driver.cuMemFree(address);
    return status_of(result);
}

curandStatus_t curandDestroyDistribution(curandDiscreteDistribution_t distribution)
{
    REQUIRE(distribution && queue_enter(&(Queue){0}) == CUDA_SUCCESS, NOT_INITIALIZED);
    REQUIRE(driver.cuMemFree((CUdeviceptr)distribution) == CUDA_SUCCESS, NOT_INITIALIZED);
    return CURAND_STATUS_SUCCESS;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `Word` is a type
#define SOBOL_GETTERS(bits, Word)                                                                  \
    curandStatus_t curandGetDirectionVectors##bits(curandDirectionVectors##bits##_t *vectors[],    \
                                                   curandDirectionVectorSet_t set)                 \
    {                                                                                              \
        bool scrambled = set == CURAND_SCRAMBLED_DIRECTION_VECTORS_##bits##_JOEKUO6;               \
        REQUIRE(vectors && (scrambled || set == CURAND_DIRECTION_VECTORS_##bits##_JOEKUO6),        \
                OUT_OF_RANGE);                                                                     \
        SobolTable##bits *table =                                                                  \
            sobol_table((bits) == 64, scrambled, SOBOL_DIMENSIONS, &(size_t){0});                  \
        REQUIRE(table, ALLOCATION_FAILED);                                                         \
        *vectors = table->directions;                                                              \
        return CURAND_STATUS_SUCCESS;                                                              \
    }                                                                                              \
    curandStatus_t curandGetScrambleConstants##bits(unsigned Word **constants)                     \
    {                                                                                              \
        REQUIRE(constants, OUT_OF_RANGE);                                                          \
        SobolTable##bits *table = sobol_table((bits) == 64, true, SOBOL_DIMENSIONS, &(size_t){0}); \
        REQUIRE(table, ALLOCATION_FAILED);                                                         \
        *constants = table->shifts;                                                                \
        return CURAND_STATUS_SUCCESS;                                                              \
    }
// NOLINTEND(bugprone-macro-parentheses)

SOBOL_GETTERS(32, int)
SOBOL_GETTERS(64, long long)
