// The routines that are told their types, cuBLASLt and cuBLASXt.
#include "precision.h"

#include <cstring>
#include <cublasLt.h>
#include <cublasXt.h>
#include <dlfcn.h>

struct Types {
    cudaDataType input, output, scalar;
    cublasComputeType_t compute;
};

static const Types PRODUCTS[] = {
    {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F},
    {CUDA_R_16F, CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
    {CUDA_R_16F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
    {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F},
    {CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
    {CUDA_R_8I, CUDA_R_32I, CUDA_R_32I, CUBLAS_COMPUTE_32I},
    {CUDA_R_8I, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
    {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32},
    {CUDA_C_8I, CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F},
};

// As the type holds it.
static Table rounded(cudaDataType type, const Table &table)
{
    return Stored(type, table).get();
}

static void check_product(Types types, int m, int n, int k)
{
    bool is_complex = types.output == CUDA_C_32F;
    Table a = random_table(k, m, is_complex), b = random_table(k, n, is_complex),
          c = random_table(m, n);
    Stored da(types.input, {a, a}, 4), db(types.input, {b, 2 * b}, 8);
    Stored alone(types.output, c, 4), strided(types.output, {c, c}),
        listed(types.output, {c, c}, 4);
    Given alpha(types.scalar, -1), beta(types.scalar, 2);
    auto T = CUBLAS_OP_T, N = CUBLAS_OP_N;
    OK(cublasGemmEx(handle, T, N, m, n, k, alpha, da, types.input, da.leading, db, types.input,
                    db.leading, beta, alone, types.output, alone.leading, types.compute,
                    CUBLAS_GEMM_DEFAULT));
    CHECK(is_close(alone.get(), rounded(types.output, -1 * a.under(T) * b + 2 * c)));
    OK(cublasGemmStridedBatchedEx(handle, T, N, m, n, k, alpha, da, types.input, da.leading, 0, db,
                                  types.input, db.leading, db.stride, beta, strided, types.output,
                                  strided.leading, strided.stride, 2, types.compute,
                                  CUBLAS_GEMM_DEFAULT_TENSOR_OP));
    CHECK(is_close(strided.get(1), rounded(types.output, -2 * a.under(T) * b + 2 * c)));
    OK(cublasGemmBatchedEx(handle, T, N, m, n, k, alpha, da.list(), types.input, da.leading,
                           db.list(), types.input, db.leading, beta, listed.list(), types.output,
                           listed.leading, 2, types.compute, CUBLAS_GEMM_DEFAULT));
    CHECK(is_close(listed.get(1), strided.get(1)));
}

static void check_halves()
{
    const int n = 24;
    Table a = random_table(n, n), x = random_table(n, 1), y = random_table(n, 1);
    Stored da(CUDA_R_16F, a), dc(CUDA_R_16F, nans(n, n)), dx(CUDA_R_16F, x),
        dy(CUDA_R_16F, y, 0, 2);
    Stored wide(CUDA_R_32F, y);
    Given two(CUDA_R_32F, 2), dot(CUDA_R_16F, 0), norm(CUDA_R_16F, 0);
    auto N = CUBLAS_OP_N;
    OK(cublasHgemm(handle, N, N, n, n, n, Given(CUDA_R_16F, 0.5), da, n, da, n,
                   Given(CUDA_R_16F, 0), dc, n));
    CHECK(is_close(dc.get(), 0.5 * a * a));
    OK(cublasHSSgemvStridedBatched(handle, N, n, n, two, da, n, 0, dx, 1, 0, two, wide, 1, 0, 1));
    CHECK(is_close(wide.get(), 2 * (a * x + y)));

    OK(cublasAxpyEx(handle, n, two, CUDA_R_32F, dx, CUDA_R_16F, 1, dy, CUDA_R_16F, 2, CUDA_R_32F));
    OK(cublasScalEx(handle, n, two, CUDA_R_32F, dx, CUDA_R_16F, 1, CUDA_R_32F));
    OK(cublasDotEx(handle, n, dx, CUDA_R_16F, 1, dy, CUDA_R_16F, 2, dot, CUDA_R_16F, CUDA_R_32F));
    OK(cublasNrm2Ex(handle, n, dx, CUDA_R_16F, 1, norm, CUDA_R_16F, CUDA_R_32F));
    CHECK(dot.get() == (2 * x.under(CUBLAS_OP_T) * (2 * x + y))(0));
    CHECK(is_close(single(norm.get()), single(2.0 * sqrt((x.under(CUBLAS_OP_T) * x)(0))), 1e-3));
    FAILS(NOT_SUPPORTED, cublasDotEx(handle, n, dx, CUDA_R_16F, 1, wide, CUDA_R_32F, 1, dot,
                                     CUDA_R_16F, CUDA_R_32F));
    FAILS(NOT_SUPPORTED,
          cublasGemmEx(handle, N, N, n, 1, n, two, da, CUDA_R_16F, n, wide, CUDA_R_32F, n, two, dx,
                       CUDA_R_16F, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}

// As attention's heads lie: the stride is less than the leading dimension, or runs backwards.
static void check_interleaved_batch(int direction)
{
    const int n = 256, depth = 64, heads = 2, first = direction > 0 ? 0 : depth;
    Table q = random_table(heads * depth, n);
    Table blank = nans(n, n), head(depth, n, [&](int i, int j) { return q(depth - first + i, j); });
    Stored dq(CUDA_R_16F, q), scores(CUDA_R_32F, {blank, blank});
    const __half *start = (__half *)dq + first;
    float one = 1, zero = 0;
    OK(cublasGemmStridedBatchedEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, n, n, depth, &one, start,
                                  CUDA_R_16F, dq.leading, direction * depth, start, CUDA_R_16F,
                                  dq.leading, direction * depth, &zero, scores, CUDA_R_32F, n,
                                  scores.stride, heads, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    CHECK(is_close(scores.get(1), head.under(CUBLAS_OP_T) * head));
}

// Three matrices of one size, of which the second group uses a corner.
static void check_groups()
{
    Table a = random_table(8, 8), corner(4, 4, [&](int i, int j) { return a(i, j); });
    Stored da(CUDA_R_32F, {a, a, a}), dc(CUDA_R_32F, {a, a, a});
    cublasOperation_t ops[] = {CUBLAS_OP_N, CUBLAS_OP_T};
    int sizes[] = {8, 4}, leading[] = {8, 8}, counts[] = {2, 1};
    float alpha[] = {1, 2}, beta[] = {0, 1};
    OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
    OK(cublasSgemmGroupedBatched(handle, ops, ops, sizes, sizes, sizes, alpha, da.list<float>(),
                                 leading, da.list<float>(), leading, beta, dc.list<float>(),
                                 leading, 2, counts));
    Table small = 2 * (corner * corner).under(CUBLAS_OP_T);
    CHECK(is_close(dc.get(1), a * a));
    CHECK(is_close(dc.get(2), a.map([&](Number value, int i, int j) {
        return value + (i < 4 && j < 4 ? small(i, j) : 0);
    })));
}

void check_mixed_types()
{
    for (const Types &types : PRODUCTS)
        for (auto [m, n, k] : {std::tuple{72, 36, 40}, {12, 1, 20}}) {
            note("types", types.input, types.output, types.scalar, n);
            switch_pointer_mode();
            check_product(types, m, n, k);
        }
    for (int round = 0; round < 2; round++) {
        note("halves", round);
        OK(cublasSetPointerMode(handle, cublasPointerMode_t(round)));
        check_halves();
    }
    check_groups();
    check_interleaved_batch(1);
    check_interleaved_batch(-1);
}

// cuBLASLt

struct Layout {
    cublasLtMatrixLayout_t layout;

    Layout(cudaDataType type, int rows, int columns, const Stored &stored, int batch = 1,
           cublasLtOrder_t order = CUBLASLT_ORDER_COL)
    {
        int64_t stride = stored.stride;
        OK(cublasLtMatrixLayoutCreate(&layout, type, rows, columns, stored.leading));
        OK(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_ORDER, &order,
                                            sizeof order));
        OK(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batch,
                                            sizeof batch));
        OK(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
                                            &stride, sizeof stride));
    }
    ~Layout() { cublasLtMatrixLayoutDestroy(layout); }
    operator cublasLtMatrixLayout_t() const { return layout; }
};

template <class Value>
void set(cublasLtMatmulDesc_t matmul, cublasLtMatmulDescAttributes_t attribute, Value value)
{
    OK(cublasLtMatmulDescSetAttribute(matmul, attribute, &value, sizeof value));
}

static bool is_heddle()
{
    Dl_info library;
    return dladdr(dlsym(RTLD_DEFAULT, "cublasLtMatmul"), &library) &&
           strstr(library.dli_fname, "libheddle");
}

static double gelu(double x)
{
    return x / 2 * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
}

static Table row_sums(const Table &table)
{
    return table * Table(table.columns, 1, [](int, int) { return 1; });
}

static void check_epilogue(cublasLtHandle_t lt, cudaDataType type, cublasLtEpilogue_t epilogue,
                           float beta)
{
    const int m = 72, n = 40, k = 16;
    bool sums_b = epilogue == CUBLASLT_EPILOGUE_BGRADB,
         is_slope = (epilogue & CUBLASLT_EPILOGUE_DGELU) == CUBLASLT_EPILOGUE_DGELU;
    bool keeps_input = (epilogue & CUBLASLT_EPILOGUE_GELU_AUX) == CUBLASLT_EPILOGUE_GELU_AUX;
    Table a = random_table(m, k), b = random_table(n, k), c = random_table(m, n);
    Table bias = random_table(sums_b ? n : m, 1), aux = 0.5 * random_table(m, n);
    Stored da(type, a), db(type, b), dc(type, c, 8), dd(type, nans(m, n)), dbias(type, bias),
        daux(type, aux, 8);
    Layout la(type, m, k, da), lb(type, n, k, db), lc(type, m, n, dc), ld(type, m, n, dd);

    cublasLtMatmulDesc_t matmul;
    OK(cublasLtMatmulDescCreate(&matmul, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    set(matmul, CUBLASLT_MATMUL_DESC_TRANSB, CUBLAS_OP_T);
    set(matmul, CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
    // NVIDIA's library refuses a pointer that the epilogue has no use for.
    if (epilogue & CUBLASLT_EPILOGUE_BIAS || epilogue >= CUBLASLT_EPILOGUE_DGELU_BGRAD)
        set(matmul, CUBLASLT_MATMUL_DESC_BIAS_POINTER, (void *)dbias);
    if (keeps_input || is_slope) {
        set(matmul, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, (void *)daux);
        set(matmul, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, (int64_t)daux.leading);
    }
    float alpha = 0.125;
    Stored workspace(CUDA_R_32F, random_table(1 << 14, 1));
    cublasStatus_t status = cublasLtMatmul(lt, matmul, &alpha, da, la, db, lb, &beta, dc, lc, dd,
                                           ld, nullptr, workspace, 1 << 16, nullptr);
    OK(cublasLtMatmulDescDestroy(matmul));
    if (status == CUBLAS_STATUS_NOT_SUPPORTED && !is_heddle())
        return (void)printf("declined: %s\n", circumstances.c_str());
    OK(status);

    Table sum = (alpha * a * b.under(CUBLAS_OP_T) + beta * c).map([&](Number value, int i, int) {
        return epilogue & CUBLASLT_EPILOGUE_BIAS ? value + bias(i) : value;
    });
    Table wanted = sum.map([&](Number value, int i, int j) {
        double x = value.real(), at = aux(i, j).real();
        return is_slope                            ? x * (gelu(at + 1e-6) - gelu(at - 1e-6)) / 2e-6
               : epilogue & CUBLASLT_EPILOGUE_GELU ? gelu(x)
               : epilogue & CUBLASLT_EPILOGUE_RELU ? fmax(x, 0)
                                                   : x;
    });
    double tolerance = type == CUDA_R_32F ? 1e-4 : 1e-2;
    CHECK(is_close(dd.get(), wanted, tolerance));
    CHECK(is_close(daux.get(), keeps_input ? sum : aux));
    CHECK(is_close(dbias.get(),
                   sums_b                                      ? row_sums(b)
                   : epilogue == CUBLASLT_EPILOGUE_BGRADA      ? row_sums(a)
                   : epilogue == CUBLASLT_EPILOGUE_DGELU_BGRAD ? row_sums(wanted)
                                                               : bias,
                   tolerance));
}

// One column takes another kernel than many.
static void check_rectified_nans(cublasLtHandle_t lt, int n)
{
    const int m = 64;
    Stored a(CUDA_R_32F, nans(m, m)), d(CUDA_R_32F, random_table(m, n));
    Layout square(CUDA_R_32F, m, m, a), narrow(CUDA_R_32F, m, n, d);
    cublasLtMatmulDesc_t matmul;
    float one = 1, zero = 0;
    OK(cublasLtMatmulDescCreate(&matmul, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    set(matmul, CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_RELU);
    OK(cublasLtMatmul(lt, matmul, &one, a, square, a, narrow, &zero, d, narrow, d, narrow, nullptr,
                      nullptr, 0, nullptr));
    CHECK(is_close(d.get(), nans(m, n)));
    OK(cublasLtMatmulDescDestroy(matmul));
}

static void check_row_major_batch(cublasLtHandle_t lt)
{
    const int m = 20, n = 36, k = 12;
    Table a = random_table(m, k), b = random_table(k, n), c = random_table(m, n);
    auto T = CUBLAS_OP_T;
    auto type = CUDA_R_32F;
    Stored da(type, {a.under(T), 2 * a.under(T)}, 4), db(type, {b.under(T), b.under(T)}),
        dc(type, {c.under(T), c.under(T)});
    Stored scalar(type, single(2)), turned(type, {c, c}, 1);
    Layout la(type, m, k, da, 2, CUBLASLT_ORDER_ROW), lb(type, k, n, db, 2, CUBLASLT_ORDER_ROW);
    Layout lc(type, m, n, dc, 2, CUBLASLT_ORDER_ROW), by_columns(type, m, n, turned, 2);

    cublasLtMatmulDesc_t matmul;
    cublasLtMatmulPreference_t preference;
    cublasLtMatmulHeuristicResult_t choice;
    int count = 0, mode = -1;
    size_t size = 0;
    OK(cublasLtMatmulDescCreate(&matmul, CUBLAS_COMPUTE_32F, type));
    OK(cublasLtMatmulPreferenceCreate(&preference));
    set(matmul, CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_DEVICE);
    OK(cublasLtMatmulDescGetAttribute(matmul, CUBLASLT_MATMUL_DESC_POINTER_MODE, nullptr, 0,
                                      &size));
    OK(cublasLtMatmulDescGetAttribute(matmul, CUBLASLT_MATMUL_DESC_POINTER_MODE, &mode, size,
                                      &size));
    CHECK(mode == CUBLASLT_POINTER_MODE_DEVICE);
    FAILS(INVALID_VALUE,
          cublasLtMatmulDescSetAttribute(matmul, CUBLASLT_MATMUL_DESC_TRANSA, &size, 1));
    FAILS(INVALID_VALUE, cublasLtMatmul(lt, matmul, scalar, db, lb, db, lb, scalar, dc, lc, dc, lc,
                                        nullptr, nullptr, 0, nullptr));
    OK(cublasLtMatmulAlgoGetHeuristic(lt, matmul, la, lb, lc, lc, preference, 1, &choice, &count));
    CHECK(count == 1);
    OK(cublasLtMatmul(lt, matmul, scalar, da, la, db, lb, scalar, dc, lc, dc, lc, &choice.algo,
                      nullptr, 0, nullptr));
    OK(cublasLtMatmulPreferenceDestroy(preference));
    OK(cublasLtMatmulDescDestroy(matmul));

    cublasLtMatrixTransformDescOpaque_t transform;
    float alpha = 3, beta = 0;
    OK(cublasLtMatrixTransformDescInit(&transform, type));
    OK(cublasLtMatrixTransform(lt, &transform, &alpha, dc, lc, &beta, nullptr, nullptr, turned,
                               by_columns, nullptr));
    CHECK(is_close(turned.get(1), 12 * a * b + 6 * c));
}

static void check_narrowed_integers(cublasLtHandle_t lt)
{
    const int n = 32;
    Table a = random_table(n, n);
    Stored da(CUDA_R_8I, a), dd(CUDA_R_8I, a);
    Layout layout(CUDA_R_8I, n, n, da);
    cublasLtMatmulDescOpaque_t matmul;
    OK(cublasLtMatmulDescInit(&matmul, CUBLAS_COMPUTE_32I, CUDA_R_32F));
    set(&matmul, CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
    float alpha = 2.5, beta = 0;
    OK(cublasLtMatmul(lt, &matmul, &alpha, da, layout, da, layout, &beta, dd, layout, dd, layout,
                      nullptr, nullptr, 0, nullptr));
    CHECK(is_close(dd.get(), (alpha * a.under(CUBLAS_OP_T) * a).map([](Number value, int, int) {
        return fmin(fmax(nearbyint(value.real()), -128), 127);
    })));
}

// NVIDIA's library can be put through these too.
void check_epilogues()
{
    cublasLtHandle_t lt;
    OK(cublasLtCreate(&lt));
    for (cudaDataType type : {CUDA_R_32F, CUDA_R_16F})
        for (auto epilogue :
             {CUBLASLT_EPILOGUE_DEFAULT, CUBLASLT_EPILOGUE_BIAS, CUBLASLT_EPILOGUE_RELU,
              CUBLASLT_EPILOGUE_RELU_BIAS, CUBLASLT_EPILOGUE_GELU, CUBLASLT_EPILOGUE_GELU_BIAS,
              CUBLASLT_EPILOGUE_GELU_AUX, CUBLASLT_EPILOGUE_GELU_AUX_BIAS, CUBLASLT_EPILOGUE_DGELU,
              CUBLASLT_EPILOGUE_DGELU_BGRAD, CUBLASLT_EPILOGUE_BGRADA, CUBLASLT_EPILOGUE_BGRADB})
            for (float beta : {0.5F, 0.0F}) {
                note("epilogue", type, epilogue, beta);
                check_epilogue(lt, type, epilogue, beta);
            }
    note("ReLU of NaNs");
    check_rectified_nans(lt, 1);
    check_rectified_nans(lt, 64);
    OK(cublasLtDestroy(lt));
}

void check_lt()
{
    cublasLtHandle_t lt;
    OK(cublasLtCreate(&lt));
    note("Lt");
    check_row_major_batch((cublasLtHandle_t)handle);
    check_narrowed_integers(lt);
    OK(cublasLtDestroy(lt));
}

// A is on the device, and B and C are on the host.
void check_xt()
{
    const int m = 70, n = 45, k = 66;
    cublasXtHandle_t xt;
    int count, devices[] = {0, 1};
    OK(cudaGetDeviceCount(&count));
    OK(cublasXtCreate(&xt));
    OK(cublasXtDeviceSelect(xt, std::min(count, 2), devices));
    OK(cublasXtSetBlockDim(xt, 32));
    for (cublasOperation_t op : OPERATIONS) {
        note("Xt", op);
        Table a = random_table(m, k, true), b = random_table(k, n, true),
              c = random_table(m, n, true);
        Table stored = b.under(op), result = c;
        Stored da(CUDA_C_64F, a.under(op), 3);
        cuDoubleComplex alpha = {1, 2}, beta = {double(op), 0};
        OK(cublasXtZgemm(xt, op, op, m, n, k, &alpha, da, da.leading,
                         (cuDoubleComplex *)stored.values.data(), stored.rows, &beta,
                         (cuDoubleComplex *)result.values.data(), m));
        CHECK(is_close(result, Number(1, 2) * a * b + beta.x * c));
    }
    OK(cublasXtDestroy(xt));
}
