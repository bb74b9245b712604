// cuBLASLt's product and transformation.
#include "blas/lt.h"

#include "blas/call.h"
#include "blas/types.h"

#define MATMUL "cublasLtMatmul"

// Which sums of rows an epilogue writes to the bias.
typedef enum Gradient { GRADIENT_NONE, GRADIENT_OF_D, GRADIENT_OF_A, GRADIENT_OF_B } Gradient;

typedef struct Epilogue {
    cublasLtEpilogue_t name;
    Activation activation;
    bool adds_bias, writes_aux, reads_aux;
    Gradient gradient;
} Epilogue;

static const Epilogue EPILOGUES[] = {
    {.name = CUBLASLT_EPILOGUE_DEFAULT},
    {.name = CUBLASLT_EPILOGUE_BIAS, .adds_bias = true},
    {CUBLASLT_EPILOGUE_RELU, .activation = ACTIVATION_RELU},
    {CUBLASLT_EPILOGUE_RELU_BIAS, ACTIVATION_RELU, .adds_bias = true},
    {CUBLASLT_EPILOGUE_GELU, .activation = ACTIVATION_GELU},
    {CUBLASLT_EPILOGUE_GELU_BIAS, ACTIVATION_GELU, .adds_bias = true},
    {CUBLASLT_EPILOGUE_GELU_AUX, ACTIVATION_GELU, .writes_aux = true},
    {CUBLASLT_EPILOGUE_GELU_AUX_BIAS, ACTIVATION_GELU, .adds_bias = true, .writes_aux = true},
    {CUBLASLT_EPILOGUE_DGELU, .reads_aux = true},
    {CUBLASLT_EPILOGUE_DGELU_BGRAD, .reads_aux = true, .gradient = GRADIENT_OF_D},
    {CUBLASLT_EPILOGUE_BGRADA, .gradient = GRADIENT_OF_A},
    {CUBLASLT_EPILOGUE_BGRADB, .gradient = GRADIENT_OF_B},
};

// A checked product, which lacks only its operands' addresses and its scalars.
typedef struct Plan {
    Product product;
    Matrix bias, aux;
    Epilogue epilogue;
} Plan;

static Status read_layout(const char *routine, cublasLtMatrixLayout_t descriptor, unsigned op,
                          int64_t batch, Matrix *matrix)
{
    const LtLayout *layout = (const LtLayout *)descriptor;
    REQUIRE(layout && op <= CUBLAS_OP_C && layout->batch_mode <= CUBLASLT_BATCH_MODE_POINTER_ARRAY,
            INVALID_VALUE);
    REQUIRE(batch >= 0 && (layout->batch == batch || (layout->batch == 1 && !layout->batch_mode)),
            INVALID_VALUE);
    if (layout->order > CUBLASLT_ORDER_ROW || layout->plane_offset)
        return refuse_feature(routine, "tiled orders or planar complex matrices");
    if (!type_is_known(layout->type))
        return refuse_feature(routine, "this type of matrix");
    bool is_row_major = layout->order == CUBLASLT_ORDER_ROW;
    Matrix stored = matrix_dense(NULL, layout->type, is_row_major ? layout->columns : layout->rows,
                                 is_row_major ? layout->rows : layout->columns, layout->leading);
    REQUIRE(stored.rows >= 0 && stored.columns >= 0 && layout->leading >= stored.rows,
            INVALID_VALUE);
    stored.is_indirect = layout->batch_mode == CUBLASLT_BATCH_MODE_POINTER_ARRAY;
    stored.batch_step = layout->batch > 1 && !stored.is_indirect ? layout->batch_stride : 0;
    *matrix = matrix_under(op, is_row_major ? matrix_transposed(stored) : stored);
    return CUBLAS_STATUS_SUCCESS;
}

static int64_t batch_of(cublasLtMatrixLayout_t layout)
{
    return layout ? ((const LtLayout *)layout)->batch : 1;
}

static bool have_same_shape(const Matrix *a, const Matrix *b)
{
    return a->rows == b->rows && a->columns == b->columns;
}

static bool has_known_types(const LtMatmul *matmul, const Product *job)
{
    unsigned input = job->a.type, output = job->out.d.type;
    unsigned scalar = scalar_type_for(matmul->compute, output);
    if (job->b.type != input || job->out.c.type != output)
        return false;
    // Integers may also be scaled by floats, and narrowed again.
    if (input == CUDA_R_8I && output == CUDA_R_8I)
        return scalar == CUDA_R_32I && matmul->scale == CUDA_R_32F;
    return matmul->scale == scalar && is_product_of(input, output, scalar);
}

static Status plan_epilogue(const LtMatmul *matmul, Plan *plan)
{
    const Epilogue *epilogue = EPILOGUES;
    while (epilogue < EPILOGUES + COUNT_OF(EPILOGUES) && epilogue->name != matmul->epilogue)
        epilogue++;
    if (epilogue == EPILOGUES + COUNT_OF(EPILOGUES))
        return refuse_feature(MATMUL, "this epilogue");
    plan->epilogue = *epilogue;

    const Matrix *d = &plan->product.out.d;
    unsigned usual_bias = d->type == CUDA_R_8I ? CUDA_R_32F : d->type;
    unsigned bias_type = matmul->bias_type < 0 ? usual_bias : (unsigned)matmul->bias_type;
    unsigned aux_type = matmul->aux_type < 0 ? d->type : (unsigned)matmul->aux_type;
    bool has_aux = epilogue->reads_aux || epilogue->writes_aux;
    bool has_bias = epilogue->adds_bias || epilogue->gradient;
    unsigned precision = type_precision(d->type);
    bool has_gelu = epilogue->activation == ACTIVATION_GELU || epilogue->reads_aux;
    if ((type_is_complex(d->type) && epilogue != EPILOGUES) ||
        (has_gelu && precision != CUDA_R_32F) ||
        (has_bias && type_precision(bias_type) != precision) ||
        (has_aux && type_precision(aux_type) != precision))
        return refuse_feature(MATMUL, "this epilogue with these types");
    REQUIRE(!has_aux || matmul->aux_leading >= d->rows, INVALID_VALUE);

    int64_t length = epilogue->gradient == GRADIENT_OF_B ? d->columns : d->rows;
    plan->bias = matrix_dense(matmul->bias, bias_type, length, 1, length);
    plan->bias.batch_step = matmul->bias_stride;
    plan->aux = matrix_dense(matmul->aux, aux_type, d->rows, d->columns, matmul->aux_leading);
    plan->aux.batch_step = matmul->aux_stride;
    return CUBLAS_STATUS_SUCCESS;
}

static Status plan_matmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor,
                          cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                          cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d, Plan *plan)
{
    const LtMatmul *matmul = (const LtMatmul *)descriptor;
    REQUIRE(is_handle(handle), NOT_INITIALIZED);
    REQUIRE(matmul, INVALID_VALUE);
    Product *job = &plan->product;
    *job = (Product){.out.batch = batch_of(d)};
    TRY(read_layout(MATMUL, a, matmul->transa, job->out.batch, &job->a));
    TRY(read_layout(MATMUL, b, matmul->transb, job->out.batch, &job->b));
    TRY(read_layout(MATMUL, c ? c : d, matmul->transc, job->out.batch, &job->out.c));
    TRY(read_layout(MATMUL, d, CUBLAS_OP_N, job->out.batch, &job->out.d));
    REQUIRE(job->a.rows == job->out.d.rows && job->b.columns == job->out.d.columns &&
                job->a.columns == job->b.rows && have_same_shape(&job->out.c, &job->out.d),
            INVALID_VALUE);

    if (!has_known_types(matmul, job))
        return refuse_feature(MATMUL, "this combination of types");
    if (matmul->pointer_mode > CUBLASLT_POINTER_MODE_DEVICE)
        return refuse_feature(MATMUL, "vectors of scalars");
    if (matmul->fill != CUBLAS_FILL_MODE_FULL || matmul->transc)
        return refuse_feature(MATMUL, "a triangular or transposed C");
    for (size_t i = 0; i < COUNT_OF(matmul->scaling); i++)
        if (matmul->scaling[i])
            return refuse_feature(MATMUL, "the scaling factors of 8-bit floats");
    return plan_epilogue(matmul, plan);
}

Status cublasLtMatmulAlgoCheck(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul,
                               cublasLtMatrixLayout_t Adesc, cublasLtMatrixLayout_t Bdesc,
                               cublasLtMatrixLayout_t Cdesc, cublasLtMatrixLayout_t Ddesc,
                               const cublasLtMatmulAlgo_t *algo,
                               cublasLtMatmulHeuristicResult_t *result)
{
    Plan plan;
    TRY(plan_matmul(handle, matmul, Adesc, Bdesc, Cdesc, Ddesc, &plan));
    REQUIRE(algo && result, INVALID_VALUE);
    *result = (cublasLtMatmulHeuristicResult_t){.algo = *algo, .wavesCount = 1};
    return CUBLAS_STATUS_SUCCESS;
}

Status cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul,
                                      cublasLtMatrixLayout_t Adesc, cublasLtMatrixLayout_t Bdesc,
                                      cublasLtMatrixLayout_t Cdesc, cublasLtMatrixLayout_t Ddesc,
                                      cublasLtMatmulPreference_t preference, int capacity,
                                      cublasLtMatmulHeuristicResult_t results[], int *count)
{
    REQUIRE(is_handle(handle), NOT_INITIALIZED);
    REQUIRE(preference && capacity > 0 && count, INVALID_VALUE);
    *count = 0;
    TRY(cublasLtMatmulAlgoCheck(handle, matmul, Adesc, Bdesc, Cdesc, Ddesc,
                                &(cublasLtMatmulAlgo_t){0}, results));
    *count = 1;
    return CUBLAS_STATUS_SUCCESS;
}

static Scalar scalar_in_mode(const void *address, unsigned type, unsigned pointer_mode)
{
    return pointer_mode == CUBLASLT_POINTER_MODE_DEVICE ? (Scalar){.device = address, .type = type}
                                                        : scalar_at(address, type);
}

static Status enter(cublasLtHandle_t handle, cudaStream_t stream, Work *work)
{
    work->queue = (Queue){((cublasHandle_t)handle)->work.queue.device, stream};
    return status_of(queue_enter(&work->queue));
}

static CUresult run_plan(Work work, const Plan *plan)
{
    const Epilogue *epilogue = &plan->epilogue;
    Product job = plan->product;
    Matrix d = job.out.d;
    Outcome to_d = update_of(d, ONE, ZERO, job.out.batch);
    if (epilogue->adds_bias)
        job.out.bias = matrix_repeated(plan->bias, d.columns);
    if (epilogue->writes_aux)
        job.out.d = plan->aux, to_d.activation = epilogue->activation;
    else
        job.out.activation = epilogue->activation;

    TRY(multiply(work, job));
    if (epilogue->writes_aux)
        TRY(combine(work, (Combination){.a = plan->aux, .out = to_d}));
    if (epilogue->reads_aux)
        TRY(combine(work, (Combination){d, plan->aux, to_d, COMBINE_TIMES_GELU_SLOPE}));
    if (!epilogue->gradient)
        return CUDA_SUCCESS;
    Matrix summed = epilogue->gradient == GRADIENT_OF_D   ? d
                    : epilogue->gradient == GRADIENT_OF_A ? job.a
                                                          : matrix_transposed(job.b);
    return multiply(work, (Product){summed, matrix_ones(summed.columns, 1),
                                    update_of(plan->bias, ONE, ZERO, job.out.batch)});
}

Status cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul, const void *alpha,
                      const void *A, cublasLtMatrixLayout_t Adesc, const void *B,
                      cublasLtMatrixLayout_t Bdesc, const void *beta, const void *C,
                      cublasLtMatrixLayout_t Cdesc, void *D, cublasLtMatrixLayout_t Ddesc,
                      const cublasLtMatmulAlgo_t *algo, void *workspace, size_t workspaceBytes,
                      cudaStream_t stream)
{
    (void)algo;
    Plan plan;
    TRY(plan_matmul(handle, matmul, Adesc, Bdesc, Cdesc, Ddesc, &plan));
    const LtMatmul *settings = (const LtMatmul *)matmul;
    const Epilogue *epilogue = &plan.epilogue;
    Product *job = &plan.product;
    REQUIRE(alpha && beta && (D || !job->out.d.rows || !job->out.d.columns), INVALID_VALUE);
    REQUIRE(plan.bias.data || !(epilogue->adds_bias || epilogue->gradient), INVALID_VALUE);
    REQUIRE(plan.aux.data || !(epilogue->reads_aux || epilogue->writes_aux), INVALID_VALUE);
    job->a.data = (void *)A, job->b.data = (void *)B, job->out.c.data = (void *)C,
    job->out.d.data = D;
    job->out.alpha = scalar_in_mode(alpha, settings->scale, settings->pointer_mode);
    job->out.beta = scalar_in_mode(beta, settings->scale, settings->pointer_mode);
    REQUIRE(C != D || scalar_is(job->out.beta, 0) || matrix_is_same(&job->out.c, &job->out.d),
            INVALID_VALUE);

    Work work = {.workspace = workspace_at(workspace, workspaceBytes),
                 .allows_tf32 = compute_allows_tf32(settings->compute, false)};
    TRY(enter(handle, stream, &work));
    return status_of(run_plan(work, &plan));
}

// An input whose scalar is zero may have no layout.
static Status read_addend(cublasLtMatrixLayout_t layout, const void *data, unsigned op,
                          Scalar scalar, const Outcome *out, Matrix *matrix)
{
    if (scalar_is(scalar, 0))
        return CUBLAS_STATUS_SUCCESS;
    TRY(read_layout("cublasLtMatrixTransform", layout, op, out->batch, matrix));
    matrix->data = (void *)data;
    REQUIRE(have_same_shape(matrix, &out->d), INVALID_VALUE);
    REQUIRE(data != out->d.data || matrix_is_same(matrix, &out->d), INVALID_VALUE);
    if (type_precision(matrix->type) != type_precision(out->d.type))
        return refuse_feature("cublasLtMatrixTransform", "this combination of types");
    return CUBLAS_STATUS_SUCCESS;
}

Status cublasLtMatrixTransform(cublasLtHandle_t handle, cublasLtMatrixTransformDesc_t transform,
                               const void *alpha, const void *A, cublasLtMatrixLayout_t Adesc,
                               const void *beta, const void *B, cublasLtMatrixLayout_t Bdesc,
                               void *C, cublasLtMatrixLayout_t Cdesc, cudaStream_t stream)
{
    const LtTransform *settings = (const LtTransform *)transform;
    REQUIRE(is_handle(handle), NOT_INITIALIZED);
    REQUIRE(settings && alpha && C && settings->pointer_mode <= CUBLASLT_POINTER_MODE_DEVICE,
            INVALID_VALUE);
    Combination job = {.out.batch = batch_of(Cdesc)};
    Outcome *out = &job.out;
    TRY(read_layout(__func__, Cdesc, CUBLAS_OP_N, out->batch, &out->d));
    if (type_precision(settings->scale) != type_precision(out->d.type) ||
        type_real(settings->scale) == CUDA_R_8I)
        return refuse_feature(__func__, "this combination of types");
    out->d.data = C;
    out->alpha = scalar_in_mode(alpha, settings->scale, settings->pointer_mode);
    out->beta = beta && B ? scalar_in_mode(beta, settings->scale, settings->pointer_mode) : ZERO;
    TRY(read_addend(Adesc, A, settings->transa, out->alpha, out, &job.a));
    TRY(read_addend(Bdesc, B, settings->transb, out->beta, out, &out->c));

    Work work = {0};
    TRY(enter(handle, stream, &work));
    return status_of(combine(work, job));
}
