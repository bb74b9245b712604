#include "fft/transform.h"

#include "fft/chirp.h"
#include "fft/kernel/kernel.h"
#include "fft/native/native.h"

#include <stdlib.h>
#include <string.h>

// Packed reals lie differently when they share an array with their spectrum.
typedef enum Placement { APART, IN_PLACE, PLACEMENTS } Placement;

typedef struct Step {
    Pass pass;
    union {
        PassKernel kernel;
        NativePass native;
    };
    const char *table, *chirp; // on the device
} Step;

typedef struct Program {
    Step *steps;
    unsigned count;
    size_t work_bytes;
} Program;

// Constants on the device. Passes that need the same ones share them.
typedef struct Upload {
    CUdeviceptr address;
    const void *bytes; // only while the transform is being made
    size_t size;
} Upload;

struct Transform {
    Problem problem;
    bool is_native;
    Program programs[PLACEMENTS];
    VEC(Upload) uploads;
    Arena arena;
};

// What is needed only while a transform is being made.
typedef struct Builder {
    Transform *transform;
    const Device *device;
    Arena arena;
    Bailout bailout;
    CUstream stream;
} Builder;

static Problem placed(const Problem *problem, Placement placement)
{
    return placement == IN_PLACE ? problem_in_place(*problem) : *problem;
}

static cufftResult make_schedule(Schedule *schedule, Problem problem, const Device *device)
{
    Reach reach = device->runs_native ? native_reach(problem.is_double)
                                      : kernel_reach(device, problem.is_double);
    return schedule_make(schedule, &problem, &reach) ? CUFFT_SUCCESS : CUFFT_INVALID_SIZE;
}

cufftResult transform_measure(const Problem *problem, const Device *device, size_t *work_bytes)
{
    size_t most = 0;
    for (Placement placement = APART; placement < PLACEMENTS; placement++) {
        Schedule schedule;
        TRY(make_schedule(&schedule, placed(problem, placement), device));
        most = max_u64(most, schedule.work_bytes);
    }
    *work_bytes = most;
    return CUFFT_SUCCESS;
}

// Making

static CUresult upload(Builder *builder, const void *bytes, size_t size, const char **address)
{
    Transform *transform = builder->transform;
    VEC_EACH (known, &transform->uploads)
        if (known->size == size && memcmp(known->bytes, bytes, size) == 0) {
            *address = (const char *)known->address;
            return CUDA_SUCCESS;
        }
    VEC_PUSH(&transform->arena, &transform->uploads, (Upload){0, bytes, size});
    CUdeviceptr *memory = &VEC_LAST(&transform->uploads).address;
    TRY(driver.cuMemAlloc(memory, size));
    *address = (const char *)*memory;
    return driver.cuMemcpyHtoDAsync(*memory, bytes, size, builder->stream);
}

// The passes of a convolution lie round the one that multiplies, and all may need its constants.
static CUresult add_chirp(Builder *builder, const Schedule *schedule, unsigned middle, Step *steps)
{
    const Pass *pass = &schedule->passes[middle];
    const char *chirp;
    TRY(upload(builder, chirp_make(&builder->arena, pass), chirp_bytes(pass), &chirp));
    unsigned reach = 0;
    while (!schedule->passes[middle - reach].sides[IN].is_chirped)
        reach++;
    for (unsigned i = middle - reach; i <= middle + reach; i++)
        steps[i].chirp = chirp;
    return CUDA_SUCCESS;
}

static CUresult make_program(Builder *builder, const Schedule *schedule, Program *program)
{
    Transform *transform = builder->transform;
    *program = (Program){ARENA_ARRAY(&transform->arena, Step, schedule->count), schedule->count,
                         schedule->work_bytes};
    for (unsigned i = 0; i < schedule->count; i++) {
        Step *step = &program->steps[i];
        Table table = {&builder->arena, .is_double = transform->problem.is_double};
        step->pass = schedule->passes[i];
        if (transform->is_native)
            native_prepare(&step->native, &step->pass, &table);
        else
            TRY(kernel_prepare(&step->kernel, &step->pass, builder->device, &table));
        if (table.bytes.count > 0)
            TRY(upload(builder, table.bytes.items, table.bytes.count, &step->table));
        if (step->pass.convolves)
            TRY(add_chirp(builder, schedule, i, program->steps));
    }
    return CUDA_SUCCESS;
}

static cufftResult build(Builder *builder)
{
    if (setjmp(builder->bailout.jump))
        return CUFFT_ALLOC_FAILED;
    Transform *transform = builder->transform;
    Problem in_place = placed(&transform->problem, IN_PLACE);
    Schedule *schedule = ARENA_NEW(&builder->arena, Schedule);
    TRY(make_schedule(schedule, transform->problem, builder->device));
    TRY(status_of(make_program(builder, schedule, &transform->programs[APART]),
                  CUFFT_INTERNAL_ERROR));
    transform->programs[IN_PLACE] = transform->programs[APART];
    if (problem_rows_coincide(&transform->problem) || !problem_rows_coincide(&in_place))
        return CUFFT_SUCCESS;
    TRY(make_schedule(schedule, in_place, builder->device));
    return status_of(make_program(builder, schedule, &transform->programs[IN_PLACE]),
                     CUFFT_INTERNAL_ERROR);
}

cufftResult transform_create(Transform **made, const Problem *problem, const Device *device)
{
    BESIDE_CAPTURE;
    Builder builder = {.device = device, .arena.bailout = &builder.bailout};
    // A stream of its own, so that the constants wait for none of the program's work.
    TRY(status_of(driver.cuStreamCreate(&builder.stream, CU_STREAM_NON_BLOCKING),
                  CUFFT_INTERNAL_ERROR));
    cufftResult result = CUFFT_ALLOC_FAILED;
    if ((builder.transform = malloc(sizeof(Transform)))) {
        *builder.transform =
            (Transform){*problem, device->runs_native, .arena.bailout = &builder.bailout};
        result = build(&builder);
    }
    CUresult waited = driver.cuStreamSynchronize(builder.stream);
    driver.cuStreamDestroy(builder.stream);
    arena_release(&builder.arena);
    if (!result)
        result = status_of(waited, CUFFT_INTERNAL_ERROR);
    if (result) {
        transform_unload(builder.transform);
        transform_free(builder.transform);
    } else {
        *made = builder.transform;
    }
    return result;
}

void transform_unload(Transform *transform)
{
    if (!transform)
        return;
    BESIDE_CAPTURE;
    VEC_EACH (known, &transform->uploads)
        if (known->address)
            driver.cuMemFree(known->address);
}

void transform_free(Transform *transform)
{
    if (transform)
        arena_release(&transform->arena);
    free(transform);
}

// Running

static CUresult run_program(const Transform *transform, const Program *program, Queue queue,
                            void *const buffers[BUFFERS], bool is_inverse)
{
    for (const Step *step = program->steps; step < program->steps + program->count; step++) {
        const Pass *pass = &step->pass;
        Operands operands = {
            .data = {buffers[pass->sides[IN].buffer], buffers[pass->sides[OUT].buffer]},
            .table = step->table,
            .chirp = step->chirp,
            .filter = step->chirp ? step->chirp + filter_offset(pass) : NULL,
            .is_inverse = is_inverse,
        };
        TRY(transform->is_native ? native_run(&step->native, pass, queue, &operands)
                                 : kernel_run(&step->kernel, pass, queue, &operands));
    }
    return CUDA_SUCCESS;
}

static CUresult run(const Transform *transform, Queue queue, void *input, void *output, void *work,
                    bool is_inverse)
{
    Placement placement = input == output ? IN_PLACE : APART;
    Problem problem = placed(&transform->problem, placement);
    SCRATCH(copy);
    SCRATCH(borrowed);
    if (placement == IN_PLACE && !problem_rows_coincide(&problem)) {
        // A row's result could land on another row that is still to be read.
        size_t bytes = problem_extent(&problem, IN);
        TRY(scratch_take(queue, NULL, bytes, &copy));
        TRY(driver.cuMemcpyAsync((CUdeviceptr)copy.data, (CUdeviceptr)input, bytes, queue.stream));
        placement = APART, input = copy.data;
    }
    const Program *program = &transform->programs[placement];
    if (!work && program->work_bytes > 0)
        TRY(scratch_take(queue, NULL, program->work_bytes, &borrowed));
    void *buffers[BUFFERS] = {input, output, work ? work : borrowed.data};
    return run_program(transform, program, queue, buffers, is_inverse);
}

cufftResult transform_run(const Transform *transform, Queue queue, void *input, void *output,
                          void *work, bool is_inverse)
{
    return status_of(run(transform, queue, input, output, work, is_inverse), CUFFT_EXEC_FAILED);
}
