#include "fft/problem.h"

#include "library/library.h"

// Far beyond any memory, and small enough that sums of offsets in bytes cannot overflow.
#define MAX_SPAN (UINT64_C(1) << 48)

static const struct {
    cufftType type;
    Kind kind;
    bool is_double;
    cudaDataType data[ENDS];
} types[] = {
    {CUFFT_C2C, COMPLEX_TO_COMPLEX, false, {CUDA_C_32F, CUDA_C_32F}},
    {CUFFT_R2C, REAL_TO_COMPLEX, false, {CUDA_R_32F, CUDA_C_32F}},
    {CUFFT_C2R, COMPLEX_TO_REAL, false, {CUDA_C_32F, CUDA_R_32F}},
    {CUFFT_Z2Z, COMPLEX_TO_COMPLEX, true, {CUDA_C_64F, CUDA_C_64F}},
    {CUFFT_D2Z, REAL_TO_COMPLEX, true, {CUDA_R_64F, CUDA_C_64F}},
    {CUFFT_Z2D, COMPLEX_TO_REAL, true, {CUDA_C_64F, CUDA_R_64F}},
};

cufftResult refuse_feature(const char *feature)
{
    complain("cuFFT does not support %s", feature);
    return CUFFT_NOT_SUPPORTED;
}

cufftResult type_of_data(cudaDataType input, cudaDataType output, cudaDataType execution,
                         cufftType *type)
{
    if (execution == CUDA_C_16F || execution == CUDA_C_16BF)
        return refuse_feature("transforms in half or bfloat16 precision");
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].data[IN] == input && types[i].data[OUT] == output &&
            execution == (types[i].is_double ? CUDA_C_64F : CUDA_C_32F)) {
            *type = types[i].type;
            return CUFFT_SUCCESS;
        }
    return CUFFT_INVALID_TYPE;
}

static cufftResult read_type(Problem *problem, cufftType type)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].type == type) {
            problem->kind = types[i].kind;
            problem->is_double = types[i].is_double;
            return CUFFT_SUCCESS;
        }
    return CUFFT_INVALID_TYPE;
}

static bool multiply(uint64_t *product, uint64_t factor)
{
    return !__builtin_mul_overflow(*product, factor, product) && *product <= MAX_SPAN;
}

static cufftResult read_lengths(Problem *problem, const Request *request)
{
    uint64_t elements = 1;
    for (int d = 0; d < DIMENSIONS; d++) {
        long long length = d == BATCH          ? request->batch
                           : d < request->rank ? request->lengths[request->rank - 1 - d]
                                               : 1;
        if (length < 1 || !multiply(&elements, length))
            return CUFFT_INVALID_SIZE;
        problem->lengths[d] = length;
    }
    return CUFFT_SUCCESS;
}

static unsigned reals_per_element(const Problem *problem, End end)
{
    return end_is_real(problem, end) ? 1 : 2;
}

static void pack(Problem *problem, End end)
{
    uint64_t stride = reals_per_element(problem, end);
    for (unsigned d = 0; d < DIMENSIONS; d++) {
        problem->strides[end][d] = stride;
        stride *= stored_length(problem, end, d);
    }
}

static cufftResult embed(Problem *problem, End end, const struct Embedding *embedding)
{
    uint64_t *strides = problem->strides[end];
    bool is_batched = problem->lengths[BATCH] > 1;
    if (embedding->stride < 1 || (is_batched && embedding->distance < 1))
        return CUFFT_INVALID_VALUE;
    strides[0] = strides[BATCH] = reals_per_element(problem, end);
    if (!multiply(&strides[0], embedding->stride) ||
        !multiply(&strides[BATCH], is_batched ? embedding->distance : 0))
        return CUFFT_INVALID_SIZE;
    for (unsigned d = 1; d < problem->rank; d++) {
        long long room = embedding->lengths[problem->rank - d];
        // The rows of the input may overlap.
        long long least =
            end == OUT && problem->lengths[d] > 1 ? stored_length(problem, end, d - 1) : 1;
        strides[d] = strides[d - 1];
        if (room < least || !multiply(&strides[d], room))
            return CUFFT_INVALID_SIZE;
    }
    for (unsigned d = 0; d < DIMENSIONS; d++)
        if (!multiply(&(uint64_t){strides[d]}, problem->lengths[d]))
            return CUFFT_INVALID_SIZE;
    return CUFFT_SUCCESS;
}

// Whether some dimension's step ends within the span of those whose steps are no longer.
static bool may_overlap(const Problem *problem, End end)
{
    const uint64_t *strides = problem->strides[end];
    for (unsigned d = 0; d < DIMENSIONS; d++) {
        uint64_t span = 0;
        for (unsigned inner = 0; inner < DIMENSIONS; inner++)
            if (inner != d && strides[inner] <= strides[d])
                span += (stored_length(problem, end, inner) - 1) * strides[inner];
        if (stored_length(problem, end, d) > 1 && strides[d] <= span)
            return true;
    }
    return false;
}

cufftResult problem_from_request(Problem *problem, const Request *request)
{
    if (request->rank < 1 || request->rank > MAX_RANK || !request->has_lengths ||
        request->embeddings[IN].is_given != request->embeddings[OUT].is_given)
        return CUFFT_INVALID_VALUE;
    *problem = (Problem){
        .rank = request->rank,
        .is_packed = !request->embeddings[IN].is_given,
    };
    TRY(read_type(problem, request->type));
    TRY(read_lengths(problem, request));
    for (End end = IN; end < ENDS; end++)
        if (problem->is_packed)
            pack(problem, end);
        else
            TRY(embed(problem, end, &request->embeddings[end]));
    // All but the last of its passes work in the input.
    if (problem->kind == COMPLEX_TO_REAL && problem->rank > 1 && may_overlap(problem, IN))
        return refuse_feature("overlapping input in a 2-D or 3-D transform from complex to real");
    return CUFFT_SUCCESS;
}

Problem problem_in_place(Problem problem)
{
    for (End end = IN; end < ENDS; end++)
        if (problem.is_packed && end_is_real(&problem, end))
            for (unsigned d = 1; d < DIMENSIONS; d++)
                problem.strides[end][d] = problem.strides[!end][d];
    return problem;
}

bool problem_rows_coincide(const Problem *problem)
{
    const uint64_t *in = problem->strides[IN], *out = problem->strides[OUT];
    for (unsigned d = 1; d < DIMENSIONS; d++)
        if (problem->lengths[d] > 1 && in[d] != out[d])
            return false;
    if (problem->kind == COMPLEX_TO_COMPLEX)
        return in[0] == out[0];
    return in[0] == reals_per_element(problem, IN) && out[0] == reals_per_element(problem, OUT);
}

uint64_t problem_extent(const Problem *problem, End end)
{
    uint64_t reals = reals_per_element(problem, end);
    for (unsigned d = 0; d < DIMENSIONS; d++)
        reals += (stored_length(problem, end, d) - 1) * problem->strides[end][d];
    return reals * real_bytes(problem->is_double);
}
