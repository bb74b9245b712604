// Handles, illegal arguments, copies, streams, capture, threads and resets.
#include "precision.h"

#include <thread>

static const auto N = CUBLAS_OP_N, T = CUBLAS_OP_T;
static const auto LOWER = CUBLAS_FILL_MODE_LOWER;

static void check_illegal_arguments()
{
    Table table = random_table(8, 8);
    Stored a(CUDA_R_32F, table), c(CUDA_R_32F, table);
    float one = 1;
    int info = 0;
    FAILS(NOT_INITIALIZED, cublasSscal(nullptr, 8, &one, c, 1));
    FAILS(NOT_INITIALIZED, cublasSetStream(nullptr, nullptr));
    FAILS(INVALID_VALUE, cublasSetSmCountTarget(handle, -1));
    FAILS(INVALID_VALUE, cublasSgemm(handle, N, N, -1, 8, 8, &one, a, 8, a, 8, &one, c, 8));
    FAILS(INVALID_VALUE, cublasSgemm(handle, N, T, 4, 8, 4, &one, a, 8, a, 7, &one, c, 8));
    FAILS(INVALID_VALUE, cublasSgemm(handle, N, N, 8, 8, 8, nullptr, a, 8, a, 8, &one, c, 8));
    FAILS(INVALID_VALUE, cublasSgemm(handle, N, N, 8, 8, 8, &one, a, 8, a, 8, &one, nullptr, 8));
    FAILS(INVALID_VALUE, cublasSgemmStridedBatched(handle, N, N, 8, 8, 8, &one, a, 8, 0, a, 8, 0,
                                                   &one, c, 8, 0, -1));
    FAILS(INVALID_VALUE, cublasSgemv(handle, N, 8, 8, &one, a, 8, a, 0, &one, c, 1));
    FAILS(INVALID_VALUE,
          cublasSsyrk(handle, CUBLAS_FILL_MODE_FULL, N, 8, 8, &one, a, 8, &one, c, 8));
    FAILS(INVALID_VALUE, cublasSgeam(handle, T, N, 8, 8, &one, c, 8, &one, a, 8, c, 8));
    FAILS(INVALID_VALUE, cublasSdgmm(handle, CUBLAS_SIDE_LEFT, 8, 8, a, 7, a, 1, c, 8));
    FAILS(INVALID_VALUE, cublasStrttp(handle, LOWER, 8, a, 7, c));
    FAILS(INVALID_VALUE, cublasSgetrsBatched(handle, N, 8, 1, a.list<float>(), 7, nullptr,
                                             c.list<float>(), 8, &info, 1));
    CHECK(info == -5);
    FAILS(INVALID_VALUE, cublasSetVector(8, sizeof one, &one, 0, c, 1));
    OK(cublasSgemm(handle, N, N, 0, 8, 8, &one, nullptr, 1, nullptr, 8, &one, nullptr, 1));
    OK(cublasSaxpy(handle, -1, &one, a, 1, c, 1));
    CHECK(is_close(c.get(), table));
    CHECK(cublasGetStatusName(CUBLAS_STATUS_NOT_SUPPORTED) ==
          std::string("CUBLAS_STATUS_NOT_SUPPORTED"));
}

static void check_copies()
{
    Table table = random_table(5, 3);
    Stored matrix(CUDA_C_64F, nans(5, 3), 2), vector(CUDA_C_64F, nans(3, 1), 0, 4);
    OK(cublasSetMatrix(5, 3, sizeof(Number), table.values.data(), 5, matrix, matrix.leading));
    OK(cublasSetVectorAsync(3, sizeof(Number), table.values.data(), 5, vector, 4, nullptr));
    Table back = nans(5, 3), row = nans(3, 1);
    OK(cublasGetMatrix_64(5, 3, sizeof(Number), matrix, matrix.leading, back.values.data(), 5));
    OK(cublasGetVector(3, sizeof(Number), vector, 4, row.values.data(), 1));
    CHECK(is_close(matrix.get(), table) && is_close(back, table));
    CHECK(is_close(row, Table(3, 1, [&](int i, int) { return table(0, i); })));
}

// Scaling by zero is a multiplication like any other.
static void check_scaled_nans()
{
    Stored x(CUDA_R_32F, nans(100, 1));
    float zero = 0;
    OK(cublasSscal(handle, 100, &zero, x, 1));
    CHECK(is_close(x.get(), nans(100, 1)));
}

// A GPU sums in a tree, whose error hardly grows with the length.
static void check_long_sums()
{
    const int n = 1 << 23;
    std::vector<float> tenths(n, 0.1F);
    float *x, sum, dot;
    OK(cudaMalloc((void **)&x, n * sizeof *x));
    OK(cublasSetVector(n, sizeof *x, tenths.data(), 1, x, 1));
    OK(cublasSasum(handle, n, x, 1, &sum));
    OK(cublasSdot(handle, n, x, 1, x, 1, &dot));
    CHECK(is_close(single(sum), single(n * 0.1), 1e-4));
    CHECK(is_close(single(dot), single(n * 0.01), 1e-4));
    OK(cudaFree(x));
}

// A triangle of ones takes running sums, so its inverse takes differences.
static void check_long_system(cublasFillMode_t fill, cublasOperation_t op)
{
    const int n = 2200;
    std::vector<float> ones(size_t{n} * n, 1);
    float *a;
    OK(cudaMalloc((void **)&a, ones.size() * sizeof *a));
    OK(cublasSetMatrix(n, n, sizeof *a, ones.data(), n, a, n));
    Table sums = random_table(n, 1);
    Stored x(CUDA_R_32F, sums);
    OK(cublasStrsv(handle, fill, op, CUBLAS_DIAG_NON_UNIT, n, a, n, x, 1));
    int back = (fill == LOWER) == (op == N) ? -1 : 1;
    CHECK(is_close(x.get(), sums.map([&](Number sum, int i, int) {
        return i + back < 0 || i + back == n ? sum : sum - sums(i + back);
    })));
    OK(cudaFree(a));
}

// A graph reads scalars of the device at each launch, and has its own copy of the host's.
static void check_capture(bool has_workspace)
{
    const int n = 400;
    Table a = random_table(n, n), x = random_table(n, 1),
          ones(n * n, 1, [](int, int) { return 1; });
    Stored da(CUDA_R_64F, a), dx(CUDA_R_64F, x), dy(CUDA_R_64F, nans(n, 1)),
        dones(CUDA_R_64F, ones);
    Stored sum(CUDA_R_64F, single(0)), workspace(CUDA_R_64F, ones);
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    OK(cudaStreamCreate(&stream));
    OK(cublasSetStream(handle, stream));
    if (has_workspace)
        OK(cublasSetWorkspace(handle, (char *)workspace + 4, n * n));

    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    double alpha = 2, beta = 0;
    OK(cublasDscal(handle, n * n, &alpha, da, 1));
    OK(cublasDgemm(handle, N, N, n, 1, n, &alpha, da, n, dx, n, &beta, dy, n));
    alpha = NAN;
    OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
    OK(cublasDdot(handle, n * n, da, 1, dones, 1, sum));
    OK(cublasDaxpy(handle, n, sum, dx, 1, dy, 1));
    OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
    OK(cudaStreamEndCapture(stream, &graph));
    CHECK(is_close(da.get(), a));

    // Only a graph without memory nodes can be cloned.
    cudaGraph_t clone;
    if (has_workspace)
        OK(cudaGraphClone(&clone, graph) || cudaGraphDestroy(clone));
    OK(cudaGraphInstantiate(&exec, graph, 0));
    Number total = 0;
    for (Number value : a.values)
        total += value;
    for (double factor : {2, 4}) {
        OK(cudaGraphLaunch(exec, stream));
        CHECK(is_close(dy.get(), 2 * factor * (a * x) + factor * total * x));
    }
    OK(cudaGraphExecDestroy(exec) || cudaGraphDestroy(graph));
    OK(cublasSetStream(handle, nullptr) || cudaStreamDestroy(stream));
}

static bool multiplies(cublasHandle_t with)
{
    const int n = 48;
    Table a = random_table(n, n);
    Stored da(CUDA_R_64F, a), dc(CUDA_R_64F, a);
    double one = 1, dot = 0;
    return !cublasDgemm(with, T, N, n, n, n, &one, da, n, da, n, &one, dc, n) &&
           !cublasDdot(with, n, da, 1, da, 1, &dot) && dot == (a.under(T) * a)(0, 0) &&
           is_close(dc.get(), a.under(T) * a + a);
}

static void check_threads()
{
    std::vector<std::thread> threads;
    bool results[6];
    for (bool &result : results)
        threads.emplace_back([&result] {
            cublasHandle_t own;
            result = !cublasCreate(&own) && !cublasSetStream(own, cudaStreamPerThread) &&
                     multiplies(own) && multiplies(handle) && !cublasDestroy(own);
        });
    for (size_t i = 0; i < threads.size(); i++) {
        threads[i].join();
        CHECK(results[i]);
    }
}

static void check_reset()
{
    OK(cublasDestroy(handle));
    OK(cudaDeviceReset());
    OK(cublasCreate(&handle));
    CHECK(multiplies(handle));
}

void check_behaviour()
{
    note("behaviour");
    check_illegal_arguments();
    check_copies();
    check_scaled_nans();
    check_long_sums();
    check_long_system(LOWER, N);
    check_long_system(LOWER, T);
    check_capture(false);
    check_capture(true);
    check_threads();
    check_reset();
}
