// Touches each part of Heddle that needs something of the system's, or something downloaded.
#include <cublas_v2.h>
#include <cuda.h>
#include <cufft.h>
#include <curand.h>
#include <nvrtc.h>
#include <omp.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>

#include <cassert>
#include <cstdio>
#include <vector>

constexpr int SIDE = 32, COUNT = SIDE * SIDE;

static void succeed(int status)
{
    assert(status == 0);
}

static void fill_with_nvrtc(float *values)
{
    const char *source = R"(extern "C" __global__ void fill(float *x) { x[threadIdx.x] = 1; })";
    nvrtcProgram program;
    size_t size;
    succeed(nvrtcCreateProgram(&program, source, "fill.cu", 0, nullptr, nullptr));
    succeed(nvrtcCompileProgram(program, 0, nullptr));
    succeed(nvrtcGetPTXSize(program, &size));
    std::vector<char> ptx(size);
    succeed(nvrtcGetPTX(program, ptx.data()));

    CUmodule module;
    CUfunction fill;
    void *arguments[] = {&values};
    succeed(cuModuleLoadData(&module, ptx.data()));
    succeed(cuModuleGetFunction(&fill, module, "fill"));
    succeed(cuLaunchKernel(fill, 1, 1, 1, COUNT, 1, 1, 0, nullptr, arguments, nullptr));
}

int main()
try {
    thrust::device_vector<float> ones(COUNT), result(2 * COUNT);
    float *in = ones.data().get(), *out = result.data().get(), one = 1, zero = 0;
    fill_with_nvrtc(in);
    printf("nvrtc and thrust %g\n", thrust::reduce(ones.begin(), ones.end()));

    cublasHandle_t blas;
    succeed(cublasCreate(&blas));
    succeed(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, SIDE, SIDE, SIDE, &one, in, SIDE, in, SIDE,
                        &zero, out, SIDE));
    printf("cublas %g\n", float(result[COUNT - 1]));

    cufftHandle plan;
    succeed(cufftPlan1d(&plan, COUNT, CUFFT_R2C, 1));
    succeed(cufftExecR2C(plan, in, reinterpret_cast<cufftComplex *>(out)));
    printf("cufft %g\n", float(result[0]));

    curandGenerator_t sobol;
    succeed(curandCreateGenerator(&sobol, CURAND_RNG_QUASI_SOBOL32));
    succeed(curandGenerateUniform(sobol, out, 4));
    printf("curand %g\n", float(result[2]));

    int threads = 0;
#pragma omp parallel num_threads(3) reduction(+ : threads)
    threads += omp_in_parallel();
    printf("openmp %d\n", threads);
} catch (const std::exception &error) {
    puts(error.what());
    return 1;
}
