// Each call must give the same when its operands' columns, rows or elements lie so far apart that
// their offsets pass 2^32. It allocates 16 GiB, of which it touches little.
// flags: -lcublas -lcufft -lcudnn
#include "../conformance/check.h"

#include <cublas_v2.h>
#include <cudnn.h>
#include <cufft.h>
#include <functional>

// Every operand is a strip through the same N lines of floats.
const int N = 70, STRIP = 256, LINE = 4 * STRIP;
const int FAR = ((1ll << 32) / (N - 1) / LINE + 1) * LINE;

static float *memory;

// The first strip has a heavy diagonal, as a real matrix or as a complex one.
static std::vector<float> outcome(const std::function<int(int)> &call, int pitch, int parts)
{
    std::vector<float> lines = table<float>(N * LINE, [=](int i) {
        return i % LINE == i / LINE * parts ? 16 : ((int)(mix(i) % 15) - 7) / 8.0f;
    });
    for (size_t i = 0; i < N; i++)
        CK(cudaMemcpy(memory + i * pitch, &lines[i * LINE], LINE * 4, cudaMemcpyDefault));
    CK(call(pitch / parts));
    for (size_t i = 0; i < N; i++)
        CK(cudaMemcpy(&lines[i * LINE], memory + i * pitch, LINE * 4, cudaMemcpyDefault));
    return lines;
}

static void compare(const char *text, const std::function<int(int)> &call, int far, int parts)
{
    std::vector<float> want = outcome(call, LINE, parts);
    std::vector<float> got = outcome(call, far, parts);
    REQUIRE(want != outcome([](int) { return 0; }, LINE, parts));
    for (size_t i = 0; i < want.size(); i++)
        if (!(fabsf(got[i] - want[i]) <= 1e-3f * (1 + fabsf(want[i]))))
            return FAIL_AT(__LINE__, "%s: float %zu is %g, want %g", text, i, got[i], want[i]);
}

// The call may use `ld`, the elements of type T from one line to the next.
#define COMPARE(far, ...) \
    compare(#__VA_ARGS__, [&](int ld) { return (int)(__VA_ARGS__); }, far, sizeof(T) / 4)

template <class T> static T *strip(int index)
{
    return (T *)(memory + index * STRIP);
}

static const auto PLAIN = CUBLAS_OP_N, TURNED = CUBLAS_OP_T;
static const auto LOWER = CUBLAS_FILL_MODE_LOWER, UPPER = CUBLAS_FILL_MODE_UPPER;
static const auto DIVIDED = CUBLAS_DIAG_NON_UNIT;

static void check_real_blas(cublasHandle_t h)
{
    using T = float;
    T *a = strip<T>(0), *x = strip<T>(1), *y = strip<T>(2), two = 2;
    for (int sign : {1, -1}) {
        COMPARE(FAR, cublasSaxpy(h, N, &two, x, sign * ld, y, ld));
        COMPARE(FAR, cublasScopy(h, N, x, sign * ld, y, ld));
        COMPARE(FAR, cublasSswap(h, N, x, sign * ld, y, ld));
        COMPARE(FAR, cublasSrot(h, N, x, sign * ld, y, ld, &two, &two));
        COMPARE(FAR, cublasSgemv(h, PLAIN, N, N, &two, a, ld, x, sign * ld, &two, y, sign * ld));
        COMPARE(FAR, cublasSgemv(h, TURNED, N, N, &two, a, ld, x, sign * ld, &two, y, sign * ld));
        COMPARE(FAR, cublasSgbmv(h, PLAIN, N, N, 2, 3, &two, a, ld, x, sign * ld, &two, y, ld));
        COMPARE(FAR, cublasSsymv(h, LOWER, N, &two, a, ld, x, sign * ld, &two, y, sign * ld));
        COMPARE(FAR, cublasSger(h, N, N, &two, x, sign * ld, y, sign * ld, a, ld));
        COMPARE(FAR, cublasSsyr2(h, UPPER, N, &two, x, sign * ld, y, sign * ld, a, ld));
        COMPARE(FAR, cublasStrmv(h, UPPER, TURNED, DIVIDED, N, a, ld, x, sign * ld));
        COMPARE(FAR, cublasStrsv(h, LOWER, PLAIN, DIVIDED, N, a, ld, x, sign * ld));
        COMPARE(FAR, cublasSdgmm(h, CUBLAS_SIDE_LEFT, N, N, a, ld, x, sign * ld, y, ld));
    }
    COMPARE(FAR, cublasSscal(h, N, &two, x, ld));
    COMPARE(FAR, cublasSgemm(h, PLAIN, TURNED, N, N, N, &two, a, ld, x, ld, &two, y, ld));
    COMPARE(FAR, cublasSgemm(h, TURNED, PLAIN, N, N, N, &two, a, ld, x, ld, &two, y, ld));
    COMPARE(FAR, cublasSgemmStridedBatched(h, PLAIN, PLAIN, 9, 9, 9, &two, a, 9, ld, x, 9, ld, &two,
                                           y, 9, ld, N));
    COMPARE(FAR, cublasSsymm(h, CUBLAS_SIDE_RIGHT, LOWER, N, N, &two, a, ld, x, ld, &two, y, ld));
    COMPARE(FAR, cublasSsyr2k(h, UPPER, PLAIN, N, N, &two, a, ld, x, ld, &two, y, ld));
    COMPARE(FAR, cublasStrmm(h, CUBLAS_SIDE_LEFT, LOWER, PLAIN, DIVIDED, N, N, &two, a, ld, x, ld,
                             y, ld));
    COMPARE(FAR,
            cublasStrsm(h, CUBLAS_SIDE_RIGHT, UPPER, PLAIN, DIVIDED, N, N, &two, a, ld, x, ld));
    COMPARE(FAR, cublasSgeam(h, TURNED, PLAIN, N, N, &two, a, ld, &two, x, ld, y, ld));

    Dev<T *> matrices(std::vector<T *>{a});
    Dev<int> pivots(N), infos(1);
    COMPARE(FAR, cublasSgetrfBatched(h, N, matrices, ld, pivots, infos, 1));
    COMPARE(FAR, cublasSsbmv(h, UPPER, N, 2, &two, a, ld, x, 1, &two, y, 1));
    COMPARE(FAR, cublasSsyr(h, LOWER, N, &two, x, 1, a, ld));

    CK(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE));
    COMPARE(FAR, cublasSdot(h, N, x, -ld, y, ld, a));
    COMPARE(FAR, cublasSnrm2(h, N, x, ld, a));
    COMPARE(FAR, cublasSasum(h, N, x, ld, a));
    CK(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST));
}

static void check_complex_blas(cublasHandle_t h)
{
    using T = cuComplex;
    T *a = strip<T>(0), *x = strip<T>(1), *y = strip<T>(2), two = {2, 1};
    for (int sign : {1, -1}) {
        COMPARE(FAR, cublasCaxpy(h, N, &two, x, sign * ld, y, ld));
        COMPARE(FAR, cublasCrot(h, N, x, sign * ld, y, ld, &two.x, &two));
        COMPARE(FAR, cublasCgemv(h, PLAIN, N, N, &two, a, ld, x, sign * ld, &two, y, sign * ld));
        COMPARE(FAR, cublasChemv(h, UPPER, N, &two, a, ld, x, sign * ld, &two, y, sign * ld));
        COMPARE(FAR, cublasCsymv(h, UPPER, N, &two, a, ld, x, sign * ld, &two, y, sign * ld));
        COMPARE(FAR, cublasCsyr(h, LOWER, N, &two, x, sign * ld, a, ld));
        COMPARE(FAR, cublasCgerc(h, N, N, &two, x, sign * ld, y, sign * ld, a, ld));
        COMPARE(FAR, cublasCtrsv(h, UPPER, CUBLAS_OP_C, DIVIDED, N, a, ld, x, sign * ld));
    }
    COMPARE(FAR, cublasCgemm(h, PLAIN, CUBLAS_OP_C, N, N, N, &two, a, ld, x, ld, &two, y, ld));
    COMPARE(FAR, cublasCherk(h, LOWER, PLAIN, N, N, &two.x, a, ld, &two.x, y, ld));
}

static int transform(cufftType type, long long length, long long stride, long long distance,
                     long long batch)
{
    cufftHandle plan;
    size_t bytes;
    long long per_input = type == CUFFT_R2C ? 2 : 1;
    CK(cufftCreate(&plan));
    CK(cufftMakePlanMany64(plan, 1, &length, &length, stride > 1 ? per_input * stride : 1,
                           per_input * distance, &length, stride, distance, type, batch, &bytes));
    CK(type == CUFFT_R2C
           ? cufftExecR2C(plan, strip<float>(0), strip<cufftComplex>(1))
           : cufftExecC2C(plan, strip<cufftComplex>(0), strip<cufftComplex>(1), CUFFT_INVERSE));
    return cufftDestroy(plan);
}

static void check_fft()
{
    using T = cufftComplex;
    for (cufftType type : {CUFFT_C2C, CUFFT_R2C})
        for (int length : {N, 67}) {
            COMPARE(FAR, transform(type, length, 1, ld, N));
            COMPARE(FAR, transform(type, length, ld, 1, 3));
        }
}

// One of its first three dimensions runs through the lines.
struct Tensor {
    cudnnTensorDescriptor_t descriptor;

    Tensor(int dimension, int ld)
    {
        int sizes[] = {4, 4, 4, 4}, strides[] = {64, 16, 4, 1};
        for (int i = 0; i < dimension; i++)
            strides[i] /= 4;
        sizes[dimension] = N, strides[dimension] = ld;
        CK(cudnnCreateTensorDescriptor(&descriptor));
        CK(cudnnSetTensorNdDescriptor(descriptor, CUDNN_DATA_FLOAT, 4, sizes, strides));
    }
    ~Tensor() { cudnnDestroyTensorDescriptor(descriptor); }
    operator cudnnTensorDescriptor_t() const { return descriptor; }
};

// A tensor spans less than 2^31 elements.
static void check_dnn(cudnnHandle_t h, int along)
{
    using T = float;
    const int far = FAR / 2 - LINE, channels = along == 1 ? N : 4;
    T *x = strip<T>(1), *y = strip<T>(2), one = 1, zero = 0;
    Dev<T> w(table<T>(channels * channels * 9, [](int i) { return (int)(mix(i) % 5) - 2; }));
    cudnnFilterDescriptor_t filter;
    cudnnConvolutionDescriptor_t convolution;
    cudnnPoolingDescriptor_t pooling;
    CK(cudnnCreateFilterDescriptor(&filter));
    CK(cudnnCreateConvolutionDescriptor(&convolution));
    CK(cudnnCreatePoolingDescriptor(&pooling));
    CK(cudnnSetFilter4dDescriptor(filter, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, channels, channels,
                                  3, 3));
    CK(cudnnSetConvolution2dDescriptor(convolution, 1, 1, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION,
                                       CUDNN_DATA_FLOAT));
    CK(cudnnSetPooling2dDescriptor(pooling, CUDNN_POOLING_MAX, CUDNN_PROPAGATE_NAN, 3, 3, 1, 1, 1,
                                   1));
#define IN(data) Tensor(along, ld), data
    COMPARE(far, cudnnConvolutionForward(h, &one, IN(x), filter, w, convolution, {}, nullptr, 0,
                                         &zero, IN(y)));
    COMPARE(far, cudnnConvolutionBackwardData(h, &one, filter, w, IN(x), convolution, {}, nullptr,
                                              0, &zero, IN(y)));
    COMPARE(far, cudnnPoolingForward(h, pooling, &one, IN(x), &zero, IN(y)));
    COMPARE(far, cudnnSoftmaxForward(h, CUDNN_SOFTMAX_LOG, CUDNN_SOFTMAX_MODE_CHANNEL, &one, IN(x),
                                     &one, IN(y)));
    CK(cudnnDestroyFilterDescriptor(filter));
    CK(cudnnDestroyConvolutionDescriptor(convolution));
    CK(cudnnDestroyPoolingDescriptor(pooling));
}

int main()
{
    cublasHandle_t blas;
    cudnnHandle_t dnn;
    CK(cudaMalloc(&memory, ((N - 1ull) * FAR + LINE) * sizeof(float)));
    CK(cublasCreate(&blas));
    CK(cudnnCreate(&dnn));
    check_fft();
    for (int along = 0; along < 3; along++)
        check_dnn(dnn, along);
    check_real_blas(blas);
    check_complex_blas(blas);
    return done();
}
