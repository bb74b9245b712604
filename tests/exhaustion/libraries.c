// Sweeps NVRTC and the libraries. What OpenBLAS and oneDNN ask for themselves is never refused.
#include "harness/sweep.h"

#include <cublasLt.h>
#include <cublasXt.h>
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cudnn.h>
#include <cufftXt.h>
#include <curand.h>
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <math.h>
#include <nvrtc.h>
#include <stdlib.h>
#include <string.h>

#define BLAS(call) CALL_OR(CUBLAS_STATUS_ALLOC_FAILED, call)
#define FFT(call) CALL_OR(CUFFT_ALLOC_FAILED, call)
#define RAND(call) CALL_OR(CURAND_STATUS_ALLOCATION_FAILED, call)
#define DNN(call) CALL_OR(CUDNN_STATUS_ALLOC_FAILED, host_or_device(call))
#define NVRTC(call) CALL_OR(NVRTC_ERROR_OUT_OF_MEMORY, call)

static cudnnStatus_t host_or_device(cudnnStatus_t status)
{
    return status == CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED
               ? CUDNN_STATUS_ALLOC_FAILED
               : status;
}

static float *new_floats(size_t count, float value)
{
    float *floats;
    CALL(cudaMallocHost((void **)&floats, count * sizeof *floats));
    for (size_t i = 0; i < count; i++)
        floats[i] = value;
    return floats;
}

// A kernel whose threads find no memory leaves the context with that error.
static bool reset_failed_context(void)
{
    if (cudaFree(NULL) != cudaErrorMemoryAllocation)
        return false;
    shortage_end();
    CHECK(cudaDeviceReset() == cudaSuccess && cudaFree(NULL) == cudaSuccess);
    return true;
}

static void begin(void)
{
    recover_if_stuck = reset_failed_context;
    shortage_begin();
}

// Asking for all memory makes pools give back what they keep.
static void finish(void)
{
    size_t available, total;
    void *everything;
    int device;
    CALL(cudaDeviceSynchronize());
    shortage_end();
    CALL(cudaGetDeviceCount(&device));
    while (device--) {
        CALL(cudaSetDevice(device));
        CALL(cudaDeviceReset());
    }
    CALL(cudaMemGetInfo(&available, &total));
    if (available < total && cudaMalloc(&everything, total) == cudaSuccess)
        CALL(cudaFree(everything));
    CALL(cudaMemGetInfo(&available, &total));
    CHECK(available == total);
}

static void check_all(const float *values, size_t count, float expected)
{
    CALL(cudaDeviceSynchronize());
    for (size_t i = 0; i < count; i++)
        CHECK(fabsf(values[i] - expected) <= 1e-4f * fabsf(expected));
}

// OpenBLAS has a C library of its own, where the search for leaks does not look.
static void point_at_private_environment(void)
{
    static char **volatile environment;
    void *libc = dlmopen(1, LIBC_SO, RTLD_NOW | RTLD_NOLOAD);
    environment = libc ? *(char ***)dlsym(libc, "environ") : environment;
}

static void blas(void)
{
    enum { N = 8, LONG = 1 << 16 };
    float *a = new_floats(LONG, 2), *b = new_floats(LONG, 3), *c = new_floats(N * N, 1);
    const float one = 1;
    float dot;
    cublasHandle_t handle;
    begin();
    BLAS(cublasCreate(&handle));
    BLAS(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, N, N, N, &one, a, N, b, N, &one, c, N));
    check_all(c, N * N, 6 * N + 1);
    BLAS(cublasSdot(handle, LONG, a, 1, b, 1, &dot));
    CHECK(dot == 6 * LONG);
    BLAS(cublasDestroy(handle));
    finish();
    point_at_private_environment();
}

static void blas_handles(void)
{
    cublasLtHandle_t lt;
    cublasLtMatrixLayout_t layout;
    cublasLtMatmulDesc_t product;
    cublasLtMatmulPreference_t preference;
    cublasLtMatrixTransformDesc_t transform;
    cublasXtHandle_t xt;
    CALL(cudaFree(NULL));
    begin();
    BLAS(cublasLtCreate(&lt));
    BLAS(cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, 4, 4, 4));
    BLAS(cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    BLAS(cublasLtMatmulPreferenceCreate(&preference));
    BLAS(cublasLtMatrixTransformDescCreate(&transform, CUDA_R_32F));
    BLAS(cublasXtCreate(&xt));
    BLAS(cublasLoggerConfigure(true, false, false, "/dev/null"));
    BLAS(cublasLoggerConfigure(false, false, false, NULL));
    BLAS(cublasXtDestroy(xt));
    BLAS(cublasLtMatrixTransformDescDestroy(transform));
    BLAS(cublasLtMatmulPreferenceDestroy(preference));
    BLAS(cublasLtMatmulDescDestroy(product));
    BLAS(cublasLtMatrixLayoutDestroy(layout));
    BLAS(cublasLtDestroy(lt));
    finish();
}

static void blas_on_two_devices(void)
{
    enum { N = 8 };
    float *a = new_floats(N * N, 2), *b = new_floats(N * N, 3), *c = new_floats(N * N, 1);
    const float one = 1, zero = 0;
    cublasXtHandle_t xt;
    begin();
    BLAS(cublasXtCreate(&xt));
    BLAS(cublasXtDeviceSelect(xt, 2, (int[]){0, 1}));
    BLAS(cublasXtSetBlockDim(xt, N / 2));
    BLAS(cublasXtSgemm(xt, CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &one, a, N, b, N, &zero, c, N));
    check_all(c, N * N, 6 * N);
    BLAS(cublasXtDestroy(xt));
    finish();
    point_at_private_environment();
}

// The transform of an impulse is flat.
static void transform_impulse(int length)
{
    float *in = new_floats(2 * length, 0), *out = new_floats(2 * length, 0);
    cufftHandle plan;
    in[0] = in[1] = 3;
    begin();
    FFT(cufftPlan1d(&plan, length, CUFFT_C2C, 1));
    FFT(cufftExecC2C(plan, (cufftComplex *)in, (cufftComplex *)out, CUFFT_FORWARD));
    check_all(out, 2 * length, 3);
    FFT(cufftDestroy(plan));
    finish();
}

static void fft(void)
{
    transform_impulse(1009); // a prime, which takes tables and a work area
}

static void fft_kernels(void)
{
    transform_impulse(16);
}

static cudaError_t capture_transform(cufftHandle plan, cudaStream_t stream, float *values,
                                     cudaGraph_t *graph)
{
    CALL(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    cufftResult result =
        cufftExecC2C(plan, (cufftComplex *)values, (cufftComplex *)values, CUFFT_FORWARD);
    cudaError_t end = cudaStreamEndCapture(stream, graph);
    CHECK(!result || (result == CUFFT_ALLOC_FAILED && end == cudaErrorStreamCaptureInvalidated));
    return result ? cudaErrorMemoryAllocation : end;
}

static void captured_fft(void)
{
    enum { LENGTH = 16 };
    float *values = new_floats(2 * LENGTH, 0);
    cufftHandle plan;
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    values[0] = values[1] = 3;
    CALL(cudaStreamCreate(&stream));
    FFT(cufftPlan1d(&plan, LENGTH, CUFFT_C2C, 1));
    FFT(cufftSetStream(plan, stream));
    begin();
    CALL(capture_transform(plan, stream, values, &graph));
    CALL(cudaGraphInstantiateWithFlags(&exec, graph, 0));
    CALL(cudaGraphLaunch(exec, stream));
    check_all(values, 2 * LENGTH, 3);
    CALL(cudaGraphExecDestroy(exec));
    CALL(cudaGraphDestroy(graph));
    FFT(cufftDestroy(plan));
    finish();
}

static void fft_on_two_devices(void)
{
    enum { N = 32 };
    float *values = new_floats(2 * N * N, 0);
    cufftHandle plan;
    cudaLibXtDesc *spread;
    size_t work[2];
    values[0] = values[1] = 3;
    begin();
    FFT(cufftCreate(&plan));
    FFT(cufftXtSetGPUs(plan, 2, (int[]){0, 1}));
    FFT(cufftMakePlan2d(plan, N, N, CUFFT_C2C, work));
    FFT(cufftXtMalloc(plan, &spread, CUFFT_XT_FORMAT_INPLACE));
    FFT(cufftXtMemcpy(plan, spread, values, CUFFT_COPY_HOST_TO_DEVICE));
    shortage_end(); // a transform in place that fails has spoilt its input
    FFT(cufftXtExecDescriptorC2C(plan, spread, spread, CUFFT_FORWARD));
    FFT(cufftXtMemcpy(plan, values, spread, CUFFT_COPY_DEVICE_TO_HOST));
    check_all(values, 2 * N * N, 3);
    FFT(cufftXtFree(spread));
    FFT(cufftDestroy(plan));
    finish();
}

// A call that fails must not move the sequence on.
static void generate(curandRngType_t type, bool is_on_host, float *values, size_t count)
{
    curandGenerator_t generator;
    RAND((is_on_host ? curandCreateGeneratorHost : curandCreateGenerator)(&generator, type));
    RAND(curandGenerateUniform(generator, values, count / 2));
    RAND(curandGenerateUniform(generator, values + count / 2, count / 2));
    CALL(cudaDeviceSynchronize());
    RAND(curandDestroyGenerator(generator));
}

static void random_numbers(void)
{
    enum { COUNT = 64 };
    static const curandRngType_t types[] = {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_QUASI_SOBOL32};
    float *on_device = new_floats(COUNT_OF(types) * COUNT, 0);
    float on_host[COUNT_OF(types) * COUNT], expected[COUNT];
    begin();
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        generate(types[i], false, on_device + i * COUNT, COUNT);
        generate(types[i], true, on_host + i * COUNT, COUNT);
    }
    shortage_end();
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        generate(types[i], true, expected, COUNT);
        for (size_t j = 0; j < COUNT; j++)
            CHECK(on_device[i * COUNT + j] == expected[j] && on_host[i * COUNT + j] == expected[j]);
    }
    finish();
}

static cudnnTensorDescriptor_t new_tensor(int channels, int side)
{
    cudnnTensorDescriptor_t tensor;
    DNN(cudnnCreateTensorDescriptor(&tensor));
    DNN(cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, channels, side,
                                   side));
    return tensor;
}

static void dnn(void)
{
    enum { CHANNELS = 8, IN = 6, OUT = 4, OUTPUTS = CHANNELS * OUT * OUT, WORK = 1 << 16 };
    float *x = new_floats(CHANNELS * IN * IN, 2), *w = new_floats(CHANNELS * CHANNELS * 9, 3);
    float *y = new_floats(OUTPUTS, 1), *work = new_floats(WORK, 0);
    const float one = 1, zero = 0;
    cudnnHandle_t handle;
    cudnnFilterDescriptor_t filter;
    cudnnConvolutionDescriptor_t convolution;
    begin();
    DNN(cudnnCreate(&handle));
    cudnnTensorDescriptor_t in = new_tensor(CHANNELS, IN), out = new_tensor(CHANNELS, OUT);
    DNN(cudnnCreateFilterDescriptor(&filter));
    DNN(cudnnSetFilter4dDescriptor(filter, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, CHANNELS, CHANNELS,
                                   3, 3));
    DNN(cudnnCreateConvolutionDescriptor(&convolution));
    DNN(cudnnSetConvolution2dDescriptor(convolution, 0, 0, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION,
                                        CUDNN_DATA_FLOAT));
    DNN(cudnnConvolutionForward(handle, &one, in, x, filter, w, convolution,
                                CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, work, WORK * sizeof *work,
                                &zero, out, y));
    check_all(y, OUTPUTS, 6 * 9 * CHANNELS);
    DNN(cudnnDestroyConvolutionDescriptor(convolution));
    DNN(cudnnDestroyFilterDescriptor(filter));
    DNN(cudnnDestroyTensorDescriptor(in));
    DNN(cudnnDestroyTensorDescriptor(out));
    DNN(cudnnDestroy(handle));
    finish();
}

#define MAKE_AND_DESTROY(Kind)                       \
    cudnn##Kind##Descriptor_t made##Kind;            \
    DNN(cudnnCreate##Kind##Descriptor(&made##Kind)); \
    DNN(cudnnDestroy##Kind##Descriptor(made##Kind))

static void dnn_descriptors(void)
{
    shortage_begin();
    MAKE_AND_DESTROY(Activation);
    MAKE_AND_DESTROY(Dropout);
    MAKE_AND_DESTROY(LRN);
    MAKE_AND_DESTROY(OpTensor);
    MAKE_AND_DESTROY(Pooling);
    MAKE_AND_DESTROY(ReduceTensor);
}

static void compiling(void)
{
    nvrtcProgram program;
    const char *header = "#define ANSWER 42\n", *header_name = "answer.h", *symbol;
    char ptx[4096];
    size_t size;
    setenv("TMPDIR", scratch, true);
    shortage_begin();
    NVRTC(nvrtcCreateProgram(&program,
                             "#include \"answer.h\"\n__global__ void k(int *p) { *p = ANSWER; }",
                             NULL, 1, &header, &header_name));
    NVRTC(nvrtcAddNameExpression(program, "k"));
    NVRTC(nvrtcCompileProgram(program, 0, NULL));
    NVRTC(nvrtcGetLoweredName(program, "k", &symbol));
    NVRTC(nvrtcGetPTXSize(program, &size));
    CHECK(size <= sizeof ptx);
    NVRTC(nvrtcGetPTX(program, ptx));
    CHECK(strcmp(symbol, "_Z1kPi") == 0 && strstr(ptx, symbol) && strstr(ptx, "42;"));
    NVRTC(nvrtcDestroyProgram(&program));
}

#define TWO_DEVICES .setting = "HEDDLE_CPU_DEVICES=2"
#define PORTABLE .setting = "HEDDLE_DISABLE=native"

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        SCENARIO(blas, .is_slow = true),
        {"blas_kernels", blas, "HEDDLE_OPENBLAS=none", .is_slow = true},
        SCENARIO(blas_handles),
        SCENARIO(blas_on_two_devices, TWO_DEVICES, .is_slow = true),
        SCENARIO(fft),
        SCENARIO(captured_fft),
        SCENARIO(fft_kernels, PORTABLE, .is_slow = true),
        SCENARIO(fft_on_two_devices, TWO_DEVICES),
        SCENARIO(random_numbers, .is_slow = true),
        SCENARIO(dnn, .is_slow = true),
        {"dnn_kernels", dnn, PORTABLE, .is_slow = true},
        SCENARIO(dnn_descriptors),
        SCENARIO(compiling, .is_slow = true),
    };
    return sweep_main(argc, argv, scenarios, COUNT_OF(scenarios));
}
