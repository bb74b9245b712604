// Level 1: vectors. No size or increment is illegal here; some just leave nothing to do.
#include "blas/call.h"
#include "blas/rotation.h"

#include <string.h>

extern const KernelFile pair_kernels;

static bool is_floating(unsigned type)
{
    return type_is_known(type) && type != CUDA_R_32I && type_real(type) != CUDA_R_8I;
}

// What the Ex routines are told must fit the type of x. Other routines have it so by their rows.
static bool types_agree(const Call *call)
{
    unsigned type = call->x.type, precision = type_precision(type), real = type_real(type);
    const struct {
        const int64_t *member;
        unsigned usual, other;
    } rules[] = {
        {&call->y.type, type, type},
        {&call->executionType, precision, precision},
        {&call->alpha.type, precision, type_real(precision)},
        {&call->s.type, type, real},
        {&call->param.type, type_is_complex(type) ? TYPE_ONES : type, TYPE_ONES},
        {&call->result.type, call->routine->family == blas_dot ? type : real, TYPE_ONES},
    };
    if (call->routine->input != TYPE_NONE)
        return true;
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (call_parameter(call, rules[i].member) && *rules[i].member != rules[i].usual &&
            *rules[i].member != rules[i].other)
            return false;
    return is_floating(type);
}

static Use use_of(const Operand *operand, Matrix vector, Usage usage)
{
    return (Use){usage ? operand : NULL, vector, usage, usage ? operand->step : 0};
}

// Routines that change vectors

// The scalars follow from `how`.
static Status change(Call *call, Pairing how, Usage x_usage, Usage y_usage)
{
    if (!types_agree(call))
        return call_refuse_types(call);
    if (call->n <= 0 || (how == PAIR_SCALE && call->incx <= 0))
        return CUBLAS_STATUS_SUCCESS;
    Pair job = {.x = vector_of(call, &call->x, call->n), .how = how};
    if (y_usage)
        job.y = vector_of(call, &call->y, call->n);
    TRY(call_begin(call));

    if (how == PAIR_SCALE || how == PAIR_ADD)
        job.scalars[0] = scalar_of(call, &call->alpha);
    // OpenBLAS would scale a NaN to zero.
    bool may_be_zero = how == PAIR_SCALE && (job.scalars[0].device || scalar_is(job.scalars[0], 0));
    if (!may_be_zero && openblas_has(call)) {
        Forwarding whole = {
            .uses = {use_of(&call->x, job.x, x_usage), use_of(&call->y, job.y, y_usage)}};
        return openblas_forward(call, split(call, &call->n, call->n, whole));
    }

    if (how == PAIR_ROTATE) {
        if (call->c.type == TYPE_NONE)
            call->c.type = call->s.type;
        job.scalars[0] = scalar_of(call, &call->c);
        job.scalars[1] = scalar_of(call, &call->s);
    }
    for (size_t i = 0; how == PAIR_MODIFIED && i < COUNT_OF(job.scalars); i++) {
        Operand element = call->param;
        element.data = (char *)element.data + i * type_size(element.type);
        job.scalars[i] = scalar_of(call, &element);
    }
    return status_of(change_pair(call->work, job));
}

Status blas_copy(Call *call)
{
    return change(call, PAIR_COPY, READS, WRITES);
}

Status blas_swap(Call *call)
{
    return change(call, PAIR_SWAP, UPDATES, UPDATES);
}

Status blas_scal(Call *call)
{
    return change(call, PAIR_SCALE, UPDATES, IGNORES);
}

Status blas_axpy(Call *call)
{
    return change(call, PAIR_ADD, READS, UPDATES);
}

Status blas_rot(Call *call)
{
    return change(call, PAIR_ROTATE, UPDATES, UPDATES);
}

Status blas_rotm(Call *call)
{
    return change(call, PAIR_MODIFIED, UPDATES, UPDATES);
}

// Rotations

Status blas_rotg(Call *call)
{
    TRY(call_begin(call));
    Generation job = {call->a.data, call->b.data, call->c.data,     call->s.data,
                      call->x.data, call->y.data, call->param.data, call->a.type};
    if (call->has_device_scalars)
        return status_of(kernel_launch(call->work.queue, &pair_kernels, "generate",
                                       (Launch){.grid = {1}, .block = {1}}, ARGUMENTS(&job)));
    generate_rotation(&job);
    return CUBLAS_STATUS_SUCCESS;
}

// Routines that give a number

typedef struct Joining {
    const char *partials;
    void *result;
    unsigned count, type;
    bool are_norms;
} Joining;

static void join_partials(const void *arguments, uint64_t part)
{
    (void)part;
    const Joining *job = arguments;
    Scalar whole = ZERO;
    for (unsigned i = 0; i < job->count; i++) {
        Scalar partial = scalar_at(job->partials + i * type_size(job->type), job->type);
        whole.real = job->are_norms ? hypot(whole.real, partial.real) : whole.real + partial.real;
        whole.imaginary += partial.imaginary;
    }
    ScalarBytes bytes = scalar_bytes(whole, job->type);
    memcpy(job->result, &bytes, type_size(job->type));
}

static void list_result(const void *arguments, NativeVisitor *visit, void *state)
{
    const Joining *job = arguments;
    Matrix result = matrix_dense(job->result, job->type, 1, 1, 1);
    list_matrix(&result, 1, WRITES, visit, state);
}

// OpenBLAS has few running sums, whose error grows with their length. Those of the parts are joined
// in doubles.
enum { SUM_LENGTH = 1 << 15 };

static Status reduce_with_openblas(Call *call, const Reduction *job)
{
    Forwarding whole = {
        .uses = {use_of(&call->x, job->x, READS),
                 use_of(&call->y, job->y, job->how == REDUCE_DOT ? READS : IGNORES)},
        .results = job->result};
    if (call->n <= SUM_LENGTH || job->how >= REDUCE_LARGEST)
        return openblas_forward(call, whole);

    SCRATCH(partials);
    unsigned count = divide_up(call->n, SUM_LENGTH);
    TRY(status_of(temporary_take(&call->work, count * type_size(job->result_type), &partials)));
    Forwarding parts = whole;
    parts.size = &call->n, parts.part_length = SUM_LENGTH, parts.results = partials.data;
    TRY(openblas_forward(call, parts));
    Joining joining = {partials.data, job->result, count, job->result_type,
                       job->how == REDUCE_NORM};
    NativeTask task = {call->routine->name, join_partials, 1,
                       list_result,         &joining,      sizeof joining};
    return status_of(native_launch(call->work.queue, &task));
}

static Status reduce_to_device(Call *call, Reducing how, void *result)
{
    Reduction job = {.x = vector_of(call, &call->x, call->n),
                     .result = result,
                     .result_type = call->result.type,
                     .how = how};
    if (how == REDUCE_DOT)
        job.y = vector_of(call, &call->y, call->n);
    job.x.is_conjugated = call->traits & CONJUGATE;
    return openblas_has(call) ? reduce_with_openblas(call, &job)
                              : status_of(reduce(call->work, job));
}

static Status give_number(Call *call, Reducing how)
{
    if (!types_agree(call))
        return call_refuse_types(call);
    TRY(call_begin(call));
    CUstream stream = call->work.queue.stream;
    void *result = call->result.data;
    size_t size = type_size(call->result.type);
    if (call->n <= 0 || (how != REDUCE_DOT && call->incx <= 0)) {
        if (call->has_device_scalars)
            return status_of(driver.cuMemsetD8Async((CUdeviceptr)result, 0, size, stream));
        memset(result, 0, size);
        return CUBLAS_STATUS_SUCCESS;
    }
    if (call->has_device_scalars)
        return reduce_to_device(call, how, result);

    SCRATCH(on_device);
    TRY(status_of(temporary_take(&call->work, size, &on_device)));
    TRY(reduce_to_device(call, how, on_device.data));
    TRY(status_of(driver.cuMemcpyDtoHAsync(result, (CUdeviceptr)on_device.data, size, stream)));
    return status_of(driver.cuStreamSynchronize(stream));
}

Status blas_dot(Call *call)
{
    return give_number(call, REDUCE_DOT);
}

Status blas_nrm2(Call *call)
{
    return give_number(call, REDUCE_NORM);
}

Status blas_asum(Call *call)
{
    return give_number(call, REDUCE_MAGNITUDES);
}

Status blas_amax(Call *call)
{
    return give_number(call, REDUCE_LARGEST);
}

Status blas_amin(Call *call)
{
    return give_number(call, REDUCE_SMALLEST);
}
