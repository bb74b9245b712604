// Compares results with digests that were recorded on a GPU, from the same program built by nvcc.
//
//     PROGRAM --record > NAME.golden    writes the digests instead
//     PROGRAM --dump > FILE             writes each case's name, size and bytes, to find a
//     difference
#pragma once

#include "check.h"

#include <map>
#include <string>

class Recording
{
    std::map<std::string, u64> digests;
    std::string mode;

  public:
    Recording(int argc, char **argv, std::map<std::string, u64> recorded)
        : digests(std::move(recorded)), mode(argc > 1 ? argv[1] : "")
    {
        if (mode != "--record")
            return;
        cudaDeviceProp device;
        int version;
        CK(cudaGetDeviceProperties(&device, 0));
        CK(cudaDriverGetVersion(&version));
        printf("// Recorded on an %s, driver API %d.\n", device.name, version);
    }

    void check(const std::string &name, const void *data, size_t size)
    {
        u64 digest = 0;
        for (size_t i = 0; i < size / sizeof(u32); i++) {
            digest = (digest ^ static_cast<const u32 *>(data)[i]) * 0x9e3779b97f4a7c15;
            digest ^= digest >> 29;
        }
        if (mode == "--record") {
            printf("{\"%s\", 0x%016llx},\n", name.c_str(), digest);
        } else if (mode == "--dump") {
            printf("%s\n%zu\n", name.c_str(), size);
            fwrite(data, 1, size, stdout);
        } else if (!digests.count(name) || digests[name] != digest) {
            FAIL_AT(__LINE__, "%s differs from the recording", name.c_str());
        }
    }

    bool is_comparing() const { return mode.empty(); }
    int finish() const { return is_comparing() ? done() : 0; }
};

// Collects the value of each CASE(expression) for one of `inputs` inputs.
struct Cases {
    enum { LIMIT = 256, NAME_SIZE = 96 };
    const char *volatile *names; // every thread stores the same
    u64 *values;
    int inputs, input, count;

    template <class T> __host__ __device__ void add(const char *name, T value)
    {
        static_assert(sizeof value <= sizeof(u64), "a case's value fits a word");
        u64 bits = 0;
        memcpy(&bits, (const void *)&value, sizeof value);
        names[count] = name;
        values[count++ * inputs + input] = bits;
    }
};
#define CASE(...) cases.add(#__VA_ARGS__, __VA_ARGS__)

template <void (*list)(Cases &)>
__global__ void __launch_bounds__(256) run_cases(const char **names, u64 *values)
{
    Cases cases = {names, values, int(gridDim.x * 256), int(blockIdx.x * 256 + threadIdx.x), 0};
    list(cases);
}

__global__ void copy_names(const char **names, char *text)
{
    const char *name = names[threadIdx.x];
    for (int at = 0; name && name[at] && at < Cases::NAME_SIZE - 1; at++)
        text[threadIdx.x * Cases::NAME_SIZE + at] = name[at];
}

template <void (*list)(Cases &)>
void check_on_device(Recording &recording, const std::string &prefix, int inputs)
{
    Dev<const char *> pointers(Cases::LIMIT);
    Dev<char> text(Cases::LIMIT * Cases::NAME_SIZE);
    Dev<u64> results(Cases::LIMIT * inputs);
    run_cases<list><<<inputs / 256, 256>>>(pointers, results);
    copy_names<<<1, Cases::LIMIT>>>(pointers, text);
    std::vector<char> names = text.host();
    std::vector<u64> values = results.host();
    REQUIRE(names[0]);
    for (int i = 0; i < Cases::LIMIT && names[i * Cases::NAME_SIZE]; i++)
        recording.check(prefix + &names[i * Cases::NAME_SIZE], &values[i * inputs],
                        inputs * sizeof(u64));
}

// The host must give what the device gave.
inline void check_on_host(Recording &recording, const std::string &prefix, int inputs,
                          void (*list)(Cases &))
{
    const char *names[Cases::LIMIT];
    std::vector<u64> values(Cases::LIMIT * inputs);
    Cases cases = {};
    for (int input = 0; input < inputs; input++) {
        cases = {names, values.data(), inputs, input, 0};
        list(cases);
    }
    for (int i = 0; i < cases.count && recording.is_comparing(); i++)
        recording.check(prefix + names[i], &values[i * inputs], inputs * sizeof(u64));
}

// Random bits in which runs of zeros and ones are common, as at the edges of every format.
__host__ __device__ inline u64 edgy_bits(u32 seed, int width)
{
    u32 dice = mix(seed);
    u64 bits = (u64)mix(dice) << 32 | mix(~dice), low = ~0ULL >> (64 - width + (dice >> 8) % width);
    switch (dice % 8) {
    case 0: return bits & low;
    case 1: return bits | ~low;
    case 2: return bits | low;
    case 3: return bits & ~low;
    case 4: return (low + (dice >> 20) % 3) ^ (u64)(dice >> 31) << (width - 1);
    default: return bits;
    }
}

// Half of these lie within `spread` binades of 1, and the others anywhere.
__host__ __device__ inline float edgy_float(u32 seed, int spread)
{
    u32 bits = edgy_bits(seed, 32), exponent = 127 - spread + mix(~seed) % (2 * spread);
    return as<float>(mix(seed + 1) % 2 ? bits : (bits & 0x807fffff) | exponent << 23);
}

__host__ __device__ inline double edgy_double(u32 seed, int spread)
{
    u64 bits = edgy_bits(seed, 64), exponent = 1023 - spread + mix(~seed) % (2 * spread);
    return as<double>(mix(seed + 1) % 2 ? bits : (bits & 0x800fffffffffffff) | exponent << 52);
}
