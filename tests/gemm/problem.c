#include "problem.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define OK(call) assert_int_equal(call, CUDA_SUCCESS)

static uint64_t random_state;

void random_seed(uint64_t seed)
{
    random_state = seed;
}

uint32_t random_below(uint32_t limit)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (random_state >> 32) % limit;
}

static size_t size_of(cudaDataType type)
{
    switch (type) {
    case CUDA_R_8I: return 1;
    case CUDA_R_16F:
    case CUDA_R_16BF: return 2;
    case CUDA_R_64F: return 8;
    default: return 4;
    }
}

static bool is_integer(cudaDataType type)
{
    return type == CUDA_R_8I || type == CUDA_R_32I;
}

typedef union {
    int8_t i8;
    int32_t i32;
    uint16_t bf16;
    _Float16 f16;
    float f32;
    double f64;
} Element;

static Element encode(cudaDataType type, double value)
{
    uint32_t bits = (Element){.f32 = value}.i32;
    switch (type) {
    case CUDA_R_8I: return (Element){.i8 = fmax(INT8_MIN, fmin(rint(value), INT8_MAX))};
    case CUDA_R_32I: return (Element){.i32 = rint(value)};
    case CUDA_R_16F: return (Element){.f16 = value};
    case CUDA_R_16BF: return (Element){.bf16 = (bits + 0x7fff + (bits >> 16 & 1)) >> 16};
    case CUDA_R_32F: return (Element){.f32 = value};
    default: return (Element){.f64 = value};
    }
}

static double decode(cudaDataType type, Element element)
{
    switch (type) {
    case CUDA_R_8I: return element.i8;
    case CUDA_R_32I: return element.i32;
    case CUDA_R_16F: return element.f16;
    case CUDA_R_16BF: return (Element){.i32 = (uint32_t)element.bf16 << 16}.f32;
    case CUDA_R_32F: return element.f32;
    default: return element.f64;
    }
}

static void upload(const Buffer *buffer)
{
    size_t size = size_of(buffer->type);
    char *bytes = malloc(buffer->count * size);
    assert_non_null(bytes);
    for (size_t i = 0; i < buffer->count; i++) {
        Element element = encode(buffer->type, buffer->values[i]);
        memcpy(bytes + i * size, &element, size);
    }
    OK(driver.cuMemcpyHtoD(buffer->memory, bytes, buffer->count * size));
    free(bytes);
}

static double *element_of(const Buffer *buffer, int64_t matrix, int64_t row, int64_t column)
{
    return &buffer
                ->values[buffer->first + matrix * buffer->stride + column * buffer->leading + row];
}

enum { FILLED = 1, MAY_REPEAT = 2 };

// Whatever is not FILLED holds a value that spoils any sum. Most buffers are aligned, since only
// they take the fast paths.
static Buffer make_buffer(cudaDataType type, int64_t rows, int64_t columns, int64_t batch,
                          unsigned flags)
{
    Buffer buffer = {.type = type};
    buffer.first = random_below(8) ? 0 : random_below(16);
    buffer.leading = random_below(4) ? align_up(rows + 1, 16) : max_u64(rows + random_below(3), 1);
    buffer.stride = buffer.leading * columns + (random_below(8) ? 0 : random_below(16));
    if (flags & MAY_REPEAT && random_below(4) == 0)
        buffer.stride = 0;
    buffer.count = buffer.first + buffer.stride * (batch - 1) + buffer.leading * columns + 1;
    buffer.values = malloc(buffer.count * sizeof(double));
    assert_non_null(buffer.values);
    for (size_t i = 0; i < buffer.count; i++)
        buffer.values[i] = is_integer(type) ? 111 : NAN;
    for (int64_t matrix = 0; flags & FILLED && matrix < batch; matrix++)
        for (int64_t column = 0; column < columns; column++)
            for (int64_t row = 0; row < rows; row++)
                *element_of(&buffer, matrix, row, column) = random_below(9) - 4.0;
    OK(driver.cuMemAlloc(&buffer.memory, buffer.count * size_of(type)));
    upload(&buffer);
    return buffer;
}

static CUdeviceptr start_of(const Buffer *buffer, int64_t matrix)
{
    return buffer->memory + (buffer->first + matrix * buffer->stride) * size_of(buffer->type);
}

static GemmMatrix describe(const Gemm *gemm, Buffer *buffer)
{
    if (!gemm->has_pointer_arrays)
        return (GemmMatrix){start_of(buffer, 0), buffer->leading, buffer->stride};
    OK(driver.cuMemAlloc(&buffer->pointers, gemm->batch * sizeof(CUdeviceptr)));
    for (int64_t i = 0; i < gemm->batch; i++) {
        CUdeviceptr start = start_of(buffer, i);
        OK(driver.cuMemcpyHtoD(buffer->pointers + i * sizeof start, &start, sizeof start));
    }
    return (GemmMatrix){buffer->pointers, buffer->leading, 0};
}

static void place_scalars(Problem *problem, double alpha, double beta)
{
    Gemm *gemm = &problem->gemm;
    Element scalars[] = {encode(gemm->alpha.type, alpha), encode(gemm->alpha.type, beta)};
    OK(driver.cuMemAlloc(&problem->scalars.memory, sizeof scalars));
    OK(driver.cuMemcpyHtoD(problem->scalars.memory, scalars, sizeof scalars));
    cudaDataType type = gemm->alpha.type;
    CUdeviceptr address = problem->scalars.memory;
    uint32_t on_device = random_below(4); // a bit for each
    gemm->alpha = on_device & 1 ? (GemmScalar){address, NAN, type} : (GemmScalar){0, alpha, type};
    gemm->beta = on_device & 2 ? (GemmScalar){address + sizeof *scalars, NAN, type}
                               : (GemmScalar){0, beta, type};
}

static double activate(GemmActivation activation, double x)
{
    if (activation == GEMM_GELU)
        return x / 2 * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
    return activation == GEMM_RELU ? fmax(x, 0) : x;
}

static double sum_at(const Problem *problem, int64_t matrix, int64_t i, int64_t j)
{
    bool turn_a = problem->gemm.transpose_a, turn_b = problem->gemm.transpose_b;
    const double *a = element_of(&problem->a, matrix, turn_a ? 0 : i, turn_a ? i : 0);
    const double *b = element_of(&problem->b, matrix, turn_b ? j : 0, turn_b ? 0 : j);
    int64_t a_step = turn_a ? 1 : problem->a.leading, b_step = turn_b ? problem->b.leading : 1;
    double sum = 0;
    for (int64_t k = 0; k < problem->gemm.k; k++)
        sum += a[k * a_step] * b[k * b_step];
    return sum;
}

static void solve(Problem *problem, const Buffer *c, double alpha, double beta)
{
    const Gemm *gemm = &problem->gemm;
    Buffer answer = problem->d;
    answer.values = problem->expected = malloc(answer.count * sizeof(double));
    assert_non_null(answer.values);
    memcpy(answer.values, problem->d.values, answer.count * sizeof(double));
    for (int64_t matrix = 0; matrix < gemm->batch; matrix++)
        for (int64_t j = 0; j < gemm->n; j++)
            for (int64_t i = 0; i < gemm->m; i++) {
                double x = alpha ? alpha * sum_at(problem, matrix, i, j) : 0;
                x += beta ? beta * *element_of(c, matrix, i, j) : 0;
                x += gemm->bias ? *element_of(&problem->bias, matrix, i, 0) : 0;
                *element_of(&answer, matrix, i, j) =
                    decode(gemm->output, encode(gemm->output, activate(gemm->activation, x)));
            }
}

void problem_make(Problem *problem, Gemm shape)
{
    static const double ALPHAS[] = {1, 1, 1, -2, 3, 0.25, 0.25, 0}, BETAS[] = {0, 0, 1, -3};
    *problem = (Problem){.gemm = shape};
    Gemm *gemm = &problem->gemm;
    int64_t m = gemm->m, n = gemm->n, k = gemm->k, batch = gemm->batch;
    double alpha = ALPHAS[random_below(COUNT_OF(ALPHAS))],
           beta = BETAS[random_below(COUNT_OF(BETAS))];
    if (is_integer(gemm->alpha.type))
        alpha = ceil(alpha);
    place_scalars(problem, alpha, beta);

    unsigned input = (alpha ? FILLED : 0) | MAY_REPEAT, old = beta ? FILLED : 0;
    bool turn_a = gemm->transpose_a, turn_b = gemm->transpose_b, in_place = random_below(2);
    problem->a = make_buffer(gemm->input, turn_a ? k : m, turn_a ? m : k, batch, input);
    problem->b = make_buffer(gemm->input, turn_b ? n : k, turn_b ? k : n, batch, input);
    problem->d = make_buffer(gemm->output, m, n, batch, in_place ? old : 0);
    if (!in_place)
        problem->c = make_buffer(gemm->output, m, n, batch, old | MAY_REPEAT);
    gemm->has_pointer_arrays = random_below(6) == 0;
    gemm->a = describe(gemm, &problem->a);
    gemm->b = describe(gemm, &problem->b);
    gemm->d = describe(gemm, &problem->d);
    gemm->c = in_place ? gemm->d : describe(gemm, &problem->c);

    if (random_below(3) == 0) {
        gemm->bias_type = random_below(2) ? gemm->output : gemm->alpha.type;
        problem->bias = make_buffer(gemm->bias_type, m, 1, batch, FILLED | MAY_REPEAT);
        gemm->bias = start_of(&problem->bias, 0);
        gemm->bias_stride = problem->bias.stride;
    }
    bool has_gelu = gemm->output != CUDA_R_64F && !is_integer(gemm->output);
    gemm->activation = random_below(2) ? GEMM_IDENTITY : random_below(has_gelu ? 3 : 2);
    solve(problem, in_place ? &problem->d : &problem->c, alpha, beta);
}

void problem_free(Problem *problem)
{
    Buffer *buffers[] = {&problem->a, &problem->b,    &problem->c,
                         &problem->d, &problem->bias, &problem->scalars};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        free(buffers[i]->values);
        OK(driver.cuMemFree(buffers[i]->memory));
        OK(driver.cuMemFree(buffers[i]->pointers));
    }
    free(problem->expected);
}

void problem_reset(const Problem *problem)
{
    upload(&problem->d);
}

// Only GELU rounds, and an output of 16 bits may then fall on the other side of a tie.
static bool agrees(const Gemm *gemm, double got, double want)
{
    double unit = size_of(gemm->output) == 2 ? 0x1p-7 : 0x1p-20;
    return got == want || (isnan(got) && isnan(want)) ||
           (gemm->activation == GEMM_GELU && fabs(got - want) <= unit * fabs(want) + 1e-6);
}

bool problem_is_solved(const Problem *problem, const char *by)
{
    const Gemm *gemm = &problem->gemm;
    const Buffer *d = &problem->d;
    size_t size = size_of(d->type), wrong = 0;
    char *bytes = malloc(d->count * size);
    assert_non_null(bytes);
    OK(driver.cuMemcpyDtoH(bytes, d->memory, d->count * size));
    for (size_t i = 0; i < d->count; i++) {
        Element element = {0};
        memcpy(&element, bytes + i * size, size);
        double got = decode(d->type, element), want = problem->expected[i];
        if (!agrees(gemm, got, want) && wrong++ == 0)
            print_error("%s: %ld x %ld x %ld, %c%c, batch %ld, types %d %d: row %ld of column %ld "
                        "is %g, not %g\n",
                        by, gemm->m, gemm->n, gemm->k, gemm->transpose_a ? 'T' : 'N',
                        gemm->transpose_b ? 'T' : 'N', gemm->batch, gemm->input, gemm->output,
                        (int64_t)(i - d->first) % d->leading, (int64_t)(i - d->first) / d->leading,
                        got, want);
    }
    free(bytes);
    return wrong == 0;
}
