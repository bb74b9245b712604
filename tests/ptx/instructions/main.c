// Runs the cases of cases.h through the driver API, and compares them with what a GPU answered.
//
//     instruction_test [--record] [--limit N] [--show PREFIX] GOLDEN
//
// --record writes GOLDEN instead of reading it. --limit is the number of spellings of each form; a
// golden serves the limit that it was recorded with. --show runs only the cases that start with
// PREFIX and prints their operands and results, to be compared between two devices.
#include "base/file.h"
#include "base/map.h"
#include "base/text.h"
#include "bounds.h"
#include "cases.h"

#include <cuda.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { DEFAULT_LIMIT = 8, BATCH = 48 };

#define CHECK(call)                                          \
    do {                                                     \
        CUresult status = (call);                            \
        if (status != CUDA_SUCCESS)                          \
            bail_out(NULL, "%s returned %d", #call, status); \
    } while (0)

typedef struct Tester {
    Arena arena;
    const char *shown;
    FILE *recording;
    Map goldens; // from a case's name to its line
    CUdevice device;
    CUdeviceptr operands, results, cells;
    char *host_results;
    unsigned failures;
} Tester;

static void upload_operands(Tester *t)
{
    size_t size = source_offset((Source){PTX_TYPE_COUNT, 0});
    char *planes = arena_alloc(&t->arena, size, 1);
    for (int type = PTX_PRED; type <= PTX_F64; type++) {
        unsigned bytes = plane_bits(type) / 8;
        for (Stream stream = 0; stream < STREAM_COUNT && bytes <= 8; stream++)
            for (unsigned thread = 0; thread < THREADS; thread++) {
                uint64_t value = operand_value(type, stream, thread);
                memcpy(planes + source_offset((Source){type, stream}) + thread * bytes, &value,
                       bytes);
            }
    }
    CHECK(cuMemAlloc(&t->operands, size));
    CHECK(cuMemcpyHtoD(t->operands, planes, size));
}

static void open_device(Tester *t)
{
    CUcontext context;
    CHECK(cuInit(0));
    CHECK(cuDeviceGet(&t->device, 0));
    CHECK(cuDevicePrimaryCtxRetain(&context, t->device));
    CHECK(cuCtxSetCurrent(context));
    upload_operands(t);
    t->host_results = arena_alloc(&t->arena, BATCH * MAX_PLANES, PLANE_BYTES);
    CHECK(cuMemAlloc(&t->results, BATCH * MAX_PLANES * PLANE_BYTES));
    CHECK(cuMemAlloc(&t->cells, THREADS * CELL_BYTES));
}

static uint64_t source_at(const Case *test, unsigned index, unsigned thread)
{
    Source source = test->sources[index];
    return index < test->source_count ? operand_value(source.type, source.stream, thread) : 0;
}

// PTX does not say which NaN an operation in single or double precision gives.
static uint64_t result_at(const Case *test, const char *planes, unsigned index, unsigned thread)
{
    PtxType type = test->results[index];
    unsigned bytes = plane_bits(type) / 8;
    uint64_t value = 0;
    memcpy(&value, planes + index * PLANE_BYTES + thread * bytes, bytes);
    bool is_wide_float = type == PTX_F32 || type == PTX_F64;
    return is_wide_float && isnan(real_value(type, value)) ? low_bits(8 * bytes - 1) : value;
}

static void print_thread(const Case *test, const char *planes, unsigned thread)
{
    printf("%s:", test->name);
    for (unsigned i = 0; i < test->source_count; i++)
        printf(" %" PRIx64, source_at(test, i, thread));
    printf(" ->");
    for (unsigned i = 0; i < test->result_count; i++)
        printf(" %" PRIx64, result_at(test, planes, i, thread));
    printf("\n");
}

static bool keeps_its_bound(const Case *test, const char *planes)
{
    for (unsigned thread = 0; thread < THREADS; thread++) {
        if (!is_within_bound(&test->mnemonic, source_at(test, 0, thread),
                             source_at(test, 1, thread), result_at(test, planes, 0, thread))) {
            printf("out of bounds: ");
            print_thread(test, planes, thread);
            return false;
        }
    }
    return true;
}

static bool matches_its_golden(Tester *t, const Case *test, const char *planes)
{
    uint64_t values[THREADS], hash = 0;
    for (unsigned i = 0; i < test->result_count; i++) {
        for (unsigned thread = 0; thread < THREADS; thread++)
            values[thread] = result_at(test, planes, i, thread);
        hash = XXH3_64bits_withSeed(values, sizeof values, hash);
    }
    const char *line = arena_printf(&t->arena, "%08" PRIx32 " %s", (uint32_t)hash, test->name);
    if (t->recording)
        return fprintf(t->recording, "%s\n", line) > 0;
    const char *golden = map_get(&t->goldens, test->name, strlen(test->name));
    if (golden && text_equal(golden, line))
        return true;
    printf("%s: %s\n", golden ? "differs" : "has no golden", test->name);
    return false;
}

static void run_batch(Tester *t, const Case *cases, unsigned count)
{
    CUmodule module;
    CUfunction kernel;
    CHECK(cuModuleLoadData(&module, make_module(&t->arena, cases, count)));
    CHECK(cuModuleGetFunction(&kernel, module, "run"));
    void *arguments[] = {&t->operands, &t->results, &t->cells};
    size_t size = 0;
    for (unsigned i = 0; i < count; i++)
        size += cases[i].result_count * PLANE_BYTES;
    CHECK(cuMemsetD8(t->results, 0xa5, size));
    CHECK(cuLaunchKernel(kernel, THREADS / BLOCK_THREADS, 1, 1, BLOCK_THREADS, 1, 1, 0, NULL,
                         arguments, NULL));
    CHECK(cuMemcpyDtoH(t->host_results, t->results, size));
    CHECK(cuModuleUnload(module));

    const char *planes = t->host_results;
    for (const Case *test = cases; test < cases + count;
         planes += test++->result_count * PLANE_BYTES) {
        for (unsigned thread = 0; t->shown && thread < THREADS; thread++)
            print_thread(test, planes, thread);
        t->failures += !(is_approximate(&test->mnemonic) ? keeps_its_bound(test, planes)
                                                         : matches_its_golden(t, test, planes));
    }
}

static void start_recording(Tester *t, const char *path)
{
    char name[256];
    int version;
    CHECK(cuDeviceGetName(name, sizeof name, t->device));
    CHECK(cuDriverGetVersion(&version));
    if (!(t->recording = fopen(path, "w")))
        bail_out(NULL, "cannot write %s: %m", path);
    fprintf(t->recording, "# %s, driver for CUDA %d.%d\n", name, version / 1000,
            version % 1000 / 10);
}

static void read_goldens(Tester *t, const char *path)
{
    Words lines = text_split(&t->arena, file_read(&t->arena, path).data, "\r\n");
    VEC_EACH (line, &lines) {
        const char *name = strchr(*line, ' ');
        if (name && **line != '#')
            *map_slot(&t->arena, &t->goldens, name + 1, strlen(name + 1)) = (void *)*line;
    }
}

static Cases choose_cases(Tester *t, unsigned limit)
{
    Cases all = make_cases(&t->arena, limit), chosen = {0};
    VEC_EACH (test, &all)
        if (!t->shown || text_after(test->name, t->shown))
            VEC_PUSH(&t->arena, &chosen, *test);
    return chosen;
}

int main(int argc, char **argv)
{
    static const struct option options[] = {{"record", no_argument, NULL, 'r'},
                                            {"limit", required_argument, NULL, 'l'},
                                            {"show", required_argument, NULL, 's'},
                                            {0}};
    Tester t = {0};
    unsigned limit = DEFAULT_LIMIT;
    bool records = false;
    int option;
    while ((option = getopt_long(argc, argv, "", options, NULL)) != -1 && option != '?') {
        records |= option == 'r';
        limit = option == 'l' ? strtoul(optarg, NULL, 10) : limit;
        t.shown = option == 's' ? optarg : t.shown;
    }
    if (option == '?' || optind + 1 != argc)
        bail_out(NULL, "usage: %s [--record] [--limit N] [--show PREFIX] GOLDEN", argv[0]);

    open_device(&t);
    (records ? start_recording : read_goldens)(&t, argv[optind]);
    Cases cases = choose_cases(&t, limit);
    for (unsigned first = 0; first < cases.count; first += BATCH)
        run_batch(&t, cases.items + first, min_u64(BATCH, cases.count - first));
    if (t.recording && fclose(t.recording))
        bail_out(NULL, "cannot write %s: %m", argv[optind]);
    printf("%u cases, %u failed\n", cases.count, t.failures);
    arena_release(&t.arena);
    return t.failures || !cases.count;
}
