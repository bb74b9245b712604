// Runs random kernels through the driver API, on whichever device that chooses.
//
//     random-kernels record FIRST LAST           prints the goldens of these seeds
//     random-kernels check GOLDENS [FIRST LAST]  compares with the goldens in a file
//     random-kernels print SEED                  prints a kernel and its launch
//
// A golden is a line with the seed, a hash of the kernel and its launch, and a hash of its output.
#include "base/file.h"
#include "base/text.h"
#include "kernel.h"

#include <cuda.h>
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct Device {
    char name[128];
    CUcontext context;
    CUdeviceptr input, output;
    uint64_t *noise; // what the input's two ends hold, and the output before each launch
} Device;

static const char *error_name(CUresult result)
{
    const char *name = "an unknown error";
    cuGetErrorName(result, &name);
    return name;
}

static void require(CUresult result, const char *call)
{
    if (result != CUDA_SUCCESS)
        errx(EXIT_FAILURE, "%s: %s", call, error_name(result));
}

#define REQUIRE(call) require(call, #call)

static Device open_device(Arena *arena)
{
    Device device = {.noise = arena_alloc(arena, MAX_OUTPUT_BYTES, 1)};
    uint64_t state = 0;
    for (size_t i = 0; i < MAX_OUTPUT_BYTES / sizeof *device.noise; i++)
        device.noise[i] = next_random(&state);

    CUdevice handle;
    REQUIRE(cuInit(0));
    REQUIRE(cuDeviceGet(&handle, 0));
    REQUIRE(cuDeviceGetName(device.name, sizeof device.name, handle));
    REQUIRE(cuDevicePrimaryCtxRetain(&device.context, handle));
    REQUIRE(cuCtxSetCurrent(device.context));
    REQUIRE(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, STACK_BYTES));
    REQUIRE(cuMemAlloc(&device.input, INPUT_BYTES));
    REQUIRE(cuMemAlloc(&device.output, MAX_OUTPUT_BYTES));
    const char *ends = (const char *)device.noise + MAX_OUTPUT_BYTES - 2 * INPUT_END_BYTES;
    REQUIRE(cuMemcpyHtoD(device.input, ends, INPUT_END_BYTES));
    REQUIRE(cuMemcpyHtoD(device.input + INPUT_BYTES - INPUT_END_BYTES, ends + INPUT_END_BYTES,
                         INPUT_END_BYTES));
    return device;
}

static CUresult launch(Device *device, Kernel *kernel, CUmodule module, void *output)
{
    CUfunction function;
    const uint32_t *grid = kernel->grid, *block = kernel->block;
    void *parameters[] = {&device->input, &device->output, kernel->numbers};
    CUresult result = cuModuleGetFunction(&function, module, "random");
    if (!result)
        result = cuMemcpyHtoD(device->output, device->noise, kernel->output_bytes);
    if (!result)
        result = cuLaunchKernel(function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                                0, NULL, parameters, NULL);
    return result ? result : cuMemcpyDtoH(output, device->output, kernel->output_bytes);
}

static const char *describe(Arena *arena, const Kernel *kernel)
{
    const uint32_t *grid = kernel->grid, *block = kernel->block;
    const char *numbers = "";
    for (unsigned i = 0; i < MAX_NUMBERS; i++)
        numbers = arena_printf(arena, "%s %" PRId32, numbers, (int32_t)kernel->numbers[i]);
    return arena_printf(arena, "// grid %u,%u,%u block %u,%u,%u\n// numbers%s\n%s", grid[0],
                        grid[1], grid[2], block[0], block[1], block[2], numbers, kernel->ptx);
}

typedef struct Golden {
    uint32_t seed, kernel;
    uint64_t output;
} Golden;

// NVIDIA's optimiser miscompiles a few of these kernels and crashes on others, so it stays off. The
// CPU device takes no notice of this option.
static CUresult load_module(CUmodule *module, const char *ptx)
{
    CUjit_option option = CU_JIT_OPTIMIZATION_LEVEL;
    void *level = 0;
    return cuModuleLoadDataEx(module, ptx, 1, &option, &level);
}

// A failure ends the program, since a kernel's fault leaves the context useless.
static Golden run_seed(Device *device, uint32_t seed)
{
    Arena arena = {0};
    Kernel kernel = generate_kernel(&arena, seed);
    void *output = arena_alloc(&arena, kernel.output_bytes, 1);
    CUmodule module;
    CUresult result = load_module(&module, kernel.ptx);
    if (result || (result = launch(device, &kernel, module, output)))
        errx(EXIT_FAILURE, "seed %u: %s", seed, error_name(result));
    REQUIRE(cuModuleUnload(module));

    const char *text = describe(&arena, &kernel);
    Golden golden = {seed, (uint32_t)XXH3_64bits(text, strlen(text)),
                     XXH3_64bits(output, kernel.output_bytes)};
    arena_release(&arena);
    return golden;
}

static uint64_t parse_number(const char *text, int base, uint64_t largest)
{
    char *end;
    uint64_t number = strtoull(text, &end, base);
    if (end == text || *end || number > largest)
        errx(2, "'%s' is not a number up to %" PRIu64, text, largest);
    return number;
}

static uint32_t parse_seed(const char *text)
{
    return parse_number(text, 10, INT32_MAX);
}

static Golden parse_golden(Arena *arena, const char *line)
{
    Words fields = text_split(arena, line, " ");
    if (fields.count != 3)
        errx(2, "'%s' is not a golden", line);
    return (Golden){parse_seed(fields.items[0]), parse_number(fields.items[1], 16, UINT32_MAX),
                    parse_number(fields.items[2], 16, UINT64_MAX)};
}

static void record(Arena *arena, uint32_t first, uint32_t last)
{
    Device device = open_device(arena);
    printf("# %s\n", device.name);
    for (uint32_t seed = first; seed <= last; seed++) {
        Golden golden = run_seed(&device, seed);
        printf("%u %08" PRIx32 " %016" PRIx64 "\n", seed, golden.kernel, golden.output);
    }
}

static bool check(Arena *arena, const char *path, uint32_t first, uint32_t last)
{
    Words lines = text_split(arena, file_read(arena, path).data, "\r\n");
    Device device = open_device(arena);
    unsigned checked = 0, wrong = 0;
    VEC_EACH (line, &lines) {
        if (**line == '#')
            continue;
        Golden expected = parse_golden(arena, *line);
        if (expected.seed < first || expected.seed > last)
            continue;
        Golden found = run_seed(&device, expected.seed);
        if (found.kernel != expected.kernel)
            errx(EXIT_FAILURE, "seed %u gives another kernel now: record %s again", found.seed,
                 path);
        if (found.output != expected.output)
            printf("seed %u: the output differs from the golden\n", found.seed);
        checked++;
        wrong += found.output != expected.output;
    }
    printf("%u of %u kernels agree on %s\n", checked - wrong, checked, device.name);
    return checked && !wrong;
}

int main(int argc, char **argv)
{
    Arena arena = {0};
    const char *command = argc > 1 ? argv[1] : "";
    setlinebuf(stdout);
    bool passed = true;
    if (text_equal(command, "record") && argc == 4) {
        record(&arena, parse_seed(argv[2]), parse_seed(argv[3]));
    } else if (text_equal(command, "check") && argc == 3) {
        passed = check(&arena, argv[2], 0, UINT32_MAX);
    } else if (text_equal(command, "check") && argc == 5) {
        passed = check(&arena, argv[2], parse_seed(argv[3]), parse_seed(argv[4]));
    } else if (text_equal(command, "print") && argc == 3) {
        Kernel kernel = generate_kernel(&arena, parse_seed(argv[2]));
        fputs(describe(&arena, &kernel), stdout);
    } else {
        errx(2,
             "usage: random-kernels record FIRST LAST | check GOLDENS [FIRST LAST] | print SEED");
    }
    arena_release(&arena);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
