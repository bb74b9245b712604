// Passes a call on to the routine of OpenBLAS that has its name. The table's parameters, less those
// of a batch, are Fortran's in the same order.
#include "blas/call.h"

#include <complex.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <string.h>

enum { MAX_ARGUMENTS = 14, MAX_SCALARS = 5 };

typedef struct Argument {
    union {
        int number;
        char letter;
        double scalars[MAX_SCALARS];
    };
    const void *device; // the scalars lie here instead
    uint8_t bytes;      // ... and have this size
    int8_t use;         // unless negative, it is this use; MAX_USES for an unwanted output
    bool is_split;
} Argument;

typedef struct Job {
    void *function;
    Use uses[MAX_USES];
    int64_t size, part_length, batch;
    char *results;
    unsigned result_type;
    unsigned argument_count;
    Argument arguments[MAX_ARGUMENTS];
} Job;

// cublasSgemvBatched is sgemv_. A routine that is told its types has no counterpart.
static void *find_counterpart(const Routine *routine)
{
    for (const Parameter *parameter = routine->parameters; parameter->kind; parameter++)
        if (parameter->kind == KIND_type)
            return NULL;
    const char *name = routine->name + strlen("cublas");
    char symbol[32] = {tolower(*name)}, *end = symbol + 1;
    for (name++; *name && !isupper(*name); name++)
        *end++ = *name;
    *end = '_';
    return openblas_find(symbol);
}

// OpenBLAS works out where a vector ends in ints, and counts a complex number as two.
static bool is_in_reach(const Call *call, const Operand *vector)
{
    double span = fabs((double)vector->step) * fmax(call->m, call->n);
    return vector->step == 1 || 2 * span <= INT_MAX;
}

bool openblas_has(Call *call)
{
    Routine *routine = call->routine;
    if (!call->work.queue.device->runs_native || !is_in_reach(call, &call->x) ||
        !is_in_reach(call, &call->y))
        return false;
    // The routine itself stands for "none".
    if (!routine->fortran) {
        void *function = find_counterpart(routine);
        routine->fortran = function ? function : routine;
    }
    for (const Parameter *parameter = routine->parameters; parameter->kind; parameter++) {
        int64_t value = ((const int64_t *)call)[parameter->word];
        if (parameter->kind <= KIND_step && value != (int)value)
            return false;
    }
    return routine->fortran != routine;
}

Forwarding split(const Call *call, const int64_t *size, double cost, Forwarding whole)
{
    enum { GRAIN = 16 }; // so that parts seldom share a cache line
    bool is_split = call->batchCount < call->work.queue.device->multiprocessors;
    for (const Use *use = whole.uses; use < whole.uses + MAX_USES; use++)
        is_split &= use->advance != 0 || !(use->usage & WRITES);
    whole.size = size;
    whole.part_length =
        align_up(divide_up(*size, is_split ? parts_worth(call->work, cost) : 1), GRAIN);
    return whole;
}

// The functions of level 1 have at most five parameters.
static void call_function(const Job *job, void *result, void **at)
{
#define RESULT(Type)                                                                             \
    ((Type(*)(void *, void *, void *, void *, void *))job->function)(at[0], at[1], at[2], at[3], \
                                                                     at[4])
    switch (job->result_type) {
    case CUDA_R_32F: *(float *)result = RESULT(float); break;
    case CUDA_R_64F: *(double *)result = RESULT(double); break;
    case CUDA_C_32F: *(float complex *)result = RESULT(float complex); break;
    case CUDA_C_64F: *(double complex *)result = RESULT(double complex); break;
    case CUDA_R_32I: *(int *)result = RESULT(int); break;
    default: *(int64_t *)result = RESULT(int);
    }
#undef RESULT
}

static void run_part(const void *arguments, uint64_t part)
{
    const Job *job = arguments;
    uint64_t splits = divide_up(job->size, job->part_length);
    int64_t first = part % splits * job->part_length;
    int length = min_u64(job->part_length, job->size - first), unwanted;

    void *at[MAX_ARGUMENTS] = {0};
    for (unsigned i = 0; i < job->argument_count; i++) {
        const Argument *argument = &job->arguments[i];
        if (argument->use == MAX_USES) {
            at[i] = &unwanted;
        } else if (argument->use >= 0) {
            const Use *use = &job->uses[argument->use];
            // What runs backwards is given by its lowest address, which is that of its end.
            int64_t skipped = use->advance < 0 ? first + length - job->size : first;
            at[i] = matrix_base(&use->matrix, part / splits) +
                    skipped * use->advance * type_size(use->matrix.type);
        } else {
            at[i] = (void *)(argument->is_split ? &length
                             : argument->device ? argument->device
                                                : argument);
        }
    }
    if (job->results)
        call_function(job, job->results + part * type_size(job->result_type), at);
    else
        ((FortranRoutine *)job->function)(at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7],
                                          at[8], at[9], at[10], at[11], at[12], at[13]);
}

static void list_ranges(const void *arguments, NativeVisitor *visit, void *state)
{
    const Job *job = arguments;
    for (const Argument *each = job->arguments; each < job->arguments + job->argument_count; each++)
        if (each->device &&
            !visit(state, (NativeRange){each->device, each->bytes, 1, each->bytes, true, false}))
            return;
    for (const Use *use = job->uses; use < job->uses + MAX_USES && use->operand; use++)
        if (!list_matrix(&use->matrix, job->batch, use->usage, visit, state))
            return;
    size_t bytes = divide_up(job->size, job->part_length) * type_size(job->result_type);
    if (job->results)
        visit(state, (NativeRange){job->results, bytes, 1, bytes, false, true});
}

static Argument argument_for(const Call *call, const Forwarding *forwarding,
                             const Parameter *parameter)
{
    const int64_t *member = (const int64_t *)call + parameter->word;
    const Operand *operand = (const Operand *)member;
    Argument argument = {.use = -1, .is_split = member == forwarding->size};
    if (choice_letters(parameter->kind)) {
        argument.letter = choice_letters(parameter->kind)[*member];
    } else if (parameter->kind < KIND_in) {
        argument.number = *member;
    } else if (parameter->kind < KIND_scalar) {
        argument.use = MAX_USES;
        for (int i = MAX_USES - 1; i >= 0; i--)
            if (forwarding->uses[i].operand == operand)
                argument.use = i;
    } else {
        argument.bytes =
            type_size(operand->type) * (parameter->kind == KIND_scalars ? MAX_SCALARS : 1);
        if (call->has_device_scalars)
            argument.device = operand->data;
        else
            memcpy(argument.scalars, operand->data, argument.bytes);
    }
    return argument;
}

Status openblas_forward(Call *call, Forwarding forwarding)
{
    Job job = {.function = call->routine->fortran,
               .size = forwarding.size ? *forwarding.size : 1,
               .part_length = forwarding.size ? forwarding.part_length : 1,
               .batch = call->batchCount,
               .results = forwarding.results,
               .result_type = call->result.type};
    memcpy(job.uses, forwarding.uses, sizeof job.uses);

    const Parameter *parameter = call->routine->parameters;
    if (forwarding.repeats_size)
        job.arguments[job.argument_count++] = argument_for(call, &forwarding, parameter);
    for (; parameter->kind && parameter->kind < KIND_sum; parameter++)
        if (parameter->kind != KIND_batch && parameter->kind != KIND_stride)
            job.arguments[job.argument_count++] = argument_for(call, &forwarding, parameter);

    NativeTask task = {.name = call->routine->name,
                       .run = run_part,
                       .part_count = divide_up(job.size, job.part_length) * job.batch,
                       .list_ranges = list_ranges,
                       .arguments = &job,
                       .argument_size =
                           offsetof(Job, arguments) + job.argument_count * sizeof(Argument)};
    return status_of(native_launch(call->work.queue, &task));
}
