// Statuses, streams and capture, and the sequences that are not NVIDIA's.
// flags: -lcurand
#include "generator.h"

#include <algorithm>
#include <curand_kernel.h>
#include <curand_mtgp32_host.h>
#include <curand_mtgp32dc_p_11213.h>
#include <dlfcn.h>
#include <random>
#include <set>
#include <unistd.h>

static void check_library()
{
    Dl_info library;
    REQUIRE(dladdr(dlsym(RTLD_NEXT, "curandGetVersion"), &library) &&
            strstr(library.dli_fname, "libheddle-rand"));
    int version, minor;
    CK(curandGetVersion(&version));
    CK(curandGetProperty(MINOR_VERSION, &minor));
    EQ(version, CURAND_VERSION);
    EQ(minor, CURAND_VER_MINOR);
}

static void check_statuses()
{
    Generator xorwow(CURAND_RNG_PSEUDO_XORWOW, false), twister(CURAND_RNG_PSEUDO_MT19937, false),
        narrow(CURAND_RNG_QUASI_SOBOL32, false), wide(CURAND_RNG_QUASI_SOBOL64, false);
    Dev<u64> out(8);
    u32 *words = (u32 *)out.p;
    curandGenerator_t unmade;
    curandDirectionVectors32_t *vectors;
    curandDiscreteDistribution_t distribution;
    CK(curandSetQuasiRandomGeneratorDimensions(narrow, 3));

    EQ(curandGenerate(nullptr, words, 1), CURAND_STATUS_NOT_INITIALIZED);
    EQ(curandDestroyGenerator(nullptr), CURAND_STATUS_NOT_INITIALIZED);
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): it must be refused
    EQ(curandCreateGenerator(&unmade, (curandRngType_t)5), CURAND_STATUS_TYPE_ERROR);
    EQ(curandGenerate(wide, words, 1), CURAND_STATUS_TYPE_ERROR);
    EQ(curandGenerateLongLong(xorwow, out, 1), CURAND_STATUS_TYPE_ERROR);
    EQ(curandSetPseudoRandomGeneratorSeed(narrow, 1), CURAND_STATUS_TYPE_ERROR);
    EQ(curandSetQuasiRandomGeneratorDimensions(xorwow, 1), CURAND_STATUS_TYPE_ERROR);
    EQ(curandSetGeneratorOffset(twister, 1), CURAND_STATUS_TYPE_ERROR);
    EQ(curandGenerateNormal(xorwow, (float *)words, 3, 0, 1), CURAND_STATUS_LENGTH_NOT_MULTIPLE);
    EQ(curandGenerate(narrow, words, 4), CURAND_STATUS_LENGTH_NOT_MULTIPLE);
    EQ(curandSetQuasiRandomGeneratorDimensions(narrow, 0), CURAND_STATUS_OUT_OF_RANGE);
    EQ(curandSetQuasiRandomGeneratorDimensions(narrow, 20001), CURAND_STATUS_OUT_OF_RANGE);
    EQ(curandSetGeneratorOrdering(narrow, CURAND_ORDERING_PSEUDO_BEST), CURAND_STATUS_OUT_OF_RANGE);
    EQ(curandSetGeneratorOrdering(twister, CURAND_ORDERING_PSEUDO_SEEDED),
       CURAND_STATUS_OUT_OF_RANGE);
    EQ(curandGetDirectionVectors32(&vectors, CURAND_DIRECTION_VECTORS_64_JOEKUO6),
       CURAND_STATUS_OUT_OF_RANGE);
    EQ(curandGenerate(xorwow, nullptr, 1), CURAND_STATUS_OUT_OF_RANGE);
    for (double lambda : {0.0, -1.0, 400001.0, (double)NAN}) {
        EQ(curandGeneratePoisson(xorwow, words, 1, lambda), CURAND_STATUS_OUT_OF_RANGE);
        EQ(curandCreatePoissonDistribution(lambda, &distribution), CURAND_STATUS_OUT_OF_RANGE);
    }
    CK(curandGenerate(xorwow, words, 0));
    SAME(out.host(), std::vector<u64>(8));
}

// The launches of a graph go on with the sequence, and so does a call after them.
static void check_capture(curandRngType_t type)
{
    const size_t count = 301;
    Generator captured(type, false), direct(type, true);
    Dev<u32> out(count);
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    CK(cudaStreamCreate(&stream));
    CK(curandSetStream(captured, stream));
    CK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    CK(curandGenerate(captured, out, count));
    CK(cudaStreamEndCapture(stream, &graph));
    SAME(out.host(), std::vector<u32>(count));
    CK(cudaGraphInstantiate(&executable, graph));
    for (int launch = 0; launch < 3; launch++) {
        CK(cudaGraphLaunch(executable, stream));
        SAME(out.host(), direct.make(curandGenerate, count));
    }
    SAME(captured.make(curandGenerate, count), direct.make(curandGenerate, count));
    CK(cudaGraphExecDestroy(executable));
    CK(cudaGraphDestroy(graph));
    CK(cudaStreamDestroy(stream));
}

// The first stream is held up until the second has had every chance to overtake it.
static void check_change_of_stream(curandRngType_t type)
{
    const size_t count = 1000;
    Generator moving(type, false), direct(type, true);
    Dev<u32> out(3 * count);
    cudaStream_t streams[2];
    CK(cudaStreamCreate(&streams[0]) || cudaStreamCreate(&streams[1]));
    CK(curandGenerate(moving, out, count));
    CK(cudaLaunchHostFunc(streams[0], [](void *) { usleep(50000); }, nullptr));
    for (int i = 0; i < 2; i++)
        CK(curandSetStream(moving, streams[i]) ||
           curandGenerate(moving, out + (i + 1) * count, count));
    SAME(out.host(), direct.make(curandGenerate, 3 * count));
    CK(cudaStreamDestroy(streams[0]) || cudaStreamDestroy(streams[1]));
}

static void check_settings()
{
    Generator changed(CURAND_RNG_PSEUDO_XORWOW, false), fresh(CURAND_RNG_PSEUDO_XORWOW, true);
    changed.make(curandGenerate, 5000);
    CK(curandSetGeneratorOffset(fresh, 5000));
    for (curandGenerator_t each : {changed.handle, fresh.handle}) {
        CK(curandSetPseudoRandomGeneratorSeed(each, 9));
        CK(curandSetGeneratorOrdering(each, CURAND_ORDERING_PSEUDO_SEEDED));
    }
    std::vector<u32> words = changed.make(curandGenerate, 9000);
    SAME(words, fresh.make(curandGenerate, 9000));
    EQ(std::set<u32>(words.begin(), words.end()).size(), words.size());
}

__global__ void draw_mtgp32(curandStateMtgp32_t *states, float *out, unsigned count)
{
    for (unsigned i = blockIdx.x * 256 + threadIdx.x; i < count; i += gridDim.x * 256)
        out[i] = curand_uniform(&states[blockIdx.x]);
}

// MTGP32's lanes are the device API's states.
static void check_mtgp32(curandOrdering_t ordering, unsigned lanes)
{
    const unsigned count = 9 * 256 * lanes;
    Dev<mtgp32_kernel_params_t> parameters(1);
    Dev<curandStateMtgp32_t> states(lanes);
    Dev<float> out(count);
    CK(curandMakeMTGP32Constants(mtgp32dc_params_fast_11213, parameters));
    CK(curandMakeMTGP32KernelState(states, mtgp32dc_params_fast_11213, parameters, lanes, 777));
    draw_mtgp32<<<lanes, 256>>>(states, out, count);
    std::vector<float> want = out.host();
    want.erase(want.begin(), want.begin() + 5);
    for (bool on_host : {false, true}) {
        Generator generator(CURAND_RNG_PSEUDO_MTGP32, on_host);
        CK(curandSetGeneratorOrdering(generator, ordering));
        CK(curandSetPseudoRandomGeneratorSeed(generator, 777));
        generator.make(curandGenerateUniform, 5);
        SAME(generator.make(curandGenerateUniform, count - 5), want);
    }
}

// The first lane is the standard's sequence, and the others are not.
static void check_mt19937()
{
    const size_t turn = 224, round = turn * 768, count = 11 * round;
    Generator device(CURAND_RNG_PSEUDO_MT19937, false), host(CURAND_RNG_PSEUDO_MT19937, true);
    CK(curandSetPseudoRandomGeneratorSeed(device, 42));
    CK(curandSetPseudoRandomGeneratorSeed(host, 42));
    std::vector<u32> words = host.make(curandGenerate, count);
    SAME(device.make(curandGenerate, 3), std::vector<u32>(words.begin(), words.begin() + 3));
    SAME(device.make(curandGenerate, count - 3), std::vector<u32>(words.begin() + 3, words.end()));
    std::mt19937 standard(42);
    for (size_t i = 0; i < count / round * turn; i++)
        EQ(words[i / turn * round + i % turn], standard());
    REQUIRE(std::set<u32>(words.begin(), words.begin() + round).size() > round - 12);
}

// Scrambled points stay even: the first two dimensions have one in each cell of a square grid. And
// the device API gives the same ones from the tables.
static void check_scrambling()
{
    Generator narrow(CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, false),
        wide(CURAND_RNG_QUASI_SCRAMBLED_SOBOL64, false), plain(CURAND_RNG_QUASI_SOBOL32, true);
    for (curandGenerator_t each : {narrow.handle, wide.handle, plain.handle})
        CK(curandSetQuasiRandomGeneratorDimensions(each, 2));
    std::vector<u32> points = narrow.make(curandGenerate, 2048),
                     unscrambled = plain.make(curandGenerate, 2048);
    std::vector<u64> fine = wide.make(curandGenerateLongLong, 2048);
    std::set<u32> cells, differences;
    curandDirectionVectors64_t *vectors;
    u64 *constants;
    curandStateScrambledSobol64_t state;
    CK(curandGetDirectionVectors64(&vectors, CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6));
    CK(curandGetScrambleConstants64(&constants));
    curand_init(vectors[1], constants[1], 0, &state);
    for (int i = 0; i < 1024; i++) {
        cells.insert(points[i] >> 27 << 5 | points[1024 + i] >> 27);
        differences.insert(points[i] ^ unscrambled[i]);
        EQ(fine[i] >> 32, points[i]);
        EQ(curand(&state), fine[1024 + i]);
    }
    EQ(cells.size(), 1024);
    REQUIRE(differences.size() > 256);
}

// The greatest distance between the counts' cumulative distribution and Poisson's.
static double distance_from_poisson(std::vector<u32> counts, double lambda)
{
    std::sort(counts.begin(), counts.end());
    double cumulative = 0, distance = 0;
    for (u32 k = 0; k <= counts.back(); k++) {
        cumulative += exp(k * log(lambda) - lambda - lgamma(k + 1.0));
        double below = std::upper_bound(counts.begin(), counts.end(), k) - counts.begin();
        distance = fmax(distance, fabs(below / counts.size() - cumulative));
    }
    return distance;
}

__global__ void draw_poisson(u32 *direct, u32 *discrete, double lambda,
                             curandDiscreteDistribution_t distribution)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    curandStatePhilox4_32_10_t state;
    curand_init(1, i, 0, &state);
    direct[i] = curand_poisson(&state, lambda);
    discrete[i] = curand_discrete(&state, distribution);
}

static void check_poisson(double lambda)
{
    // Sobol's points are so even that what is left is the method's own error.
    Generator sobol(CURAND_RNG_QUASI_SOBOL32, false);
    NEAR(distance_from_poisson(sobol.make(curandGeneratePoisson, 1 << 18, lambda), lambda), 0,
         1e-5);

    const size_t count = 1 << 15;
    const double likely = 2 / sqrt(count); // Kolmogorov's bound, for 999 samples in 1000
    Dev<u32> direct(count), discrete(count);
    curandDiscreteDistribution_t distribution;
    CK(curandCreatePoissonDistribution(lambda, &distribution));
    draw_poisson<<<count / 128, 128>>>(direct, discrete, lambda, distribution);
    NEAR(distance_from_poisson(direct.host(), lambda), 0, likely);
    NEAR(distance_from_poisson(discrete.host(), lambda), 0, likely);
    CK(curandDestroyDistribution(distribution));

    Generator device(CURAND_RNG_PSEUDO_DEFAULT, false), host(CURAND_RNG_PSEUDO_DEFAULT, true);
    std::vector<u32> counts = device.make(curandGeneratePoisson, count, lambda);
    SAME(counts, host.make(curandGeneratePoisson, count, lambda));
    NEAR(distance_from_poisson(counts, lambda), 0, likely);
}

int main()
{
    check_library();
    check_statuses();
    for (curandRngType_t type : {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_PHILOX4_32_10,
                                 CURAND_RNG_PSEUDO_MTGP32, CURAND_RNG_QUASI_SCRAMBLED_SOBOL32})
        check_capture(type);
    check_change_of_stream(CURAND_RNG_PSEUDO_PHILOX4_32_10);
    check_settings();
    check_mtgp32(CURAND_ORDERING_PSEUDO_DEFAULT, 192);
    check_mtgp32(CURAND_ORDERING_PSEUDO_LEGACY, 64);
    check_mt19937();
    check_scrambling();
    for (double lambda : {0.01, 63.9, 64.0, 400000.0})
        check_poisson(lambda);
    return done();
}
