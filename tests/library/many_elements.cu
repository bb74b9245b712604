// Calls on more than 2^32 elements. It fills 16 GiB.
// flags: -lcublas -lcufft -lcurand
#include "../conformance/check.h"

#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>

const int SIDE = 1 << 16;
const int64_t COUNT = (int64_t)SIDE * (SIDE + 1);

static float *x;

static float at(int64_t index)
{
    float value;
    CK(cudaMemcpy(&value, x + index, sizeof value, cudaMemcpyDefault));
    return value;
}

static void set(int64_t index, float value)
{
    CK(cudaMemcpy(x + index, &value, sizeof value, cudaMemcpyDefault));
}

static void check_generator(curandRngType_t type)
{
    curandGenerator_t whole, end;
    float want;
    CK(curandCreateGenerator(&whole, type));
    CK(curandCreateGeneratorHost(&end, type));
    CK(curandGenerateUniform(whole, x, COUNT));
    CK(curandSetGeneratorOffset(end, COUNT - 1));
    CK(curandGenerateUniform(end, &want, 1));
    EQ(at(COUNT - 1), want);
    CK(curandDestroyGenerator(whole));
    CK(curandDestroyGenerator(end));
}

// Of uniform numbers.
static void check_vectors(cublasHandle_t handle)
{
    float two = 2, number;
    int64_t index;
    set(COUNT - 2, 3);
    CK(cublasSscal_64(handle, COUNT, &two, x, 1));
    EQ(at(COUNT - 2), 6);
    CK(cublasIsamax_64(handle, COUNT, x, 1, &index));
    EQ(index, COUNT - 1);
    CK(cublasSasum_64(handle, COUNT, x, 1, &number));
    NEAR(number / COUNT, 1, 1e-3);
    CK(cublasSdot_64(handle, COUNT, x, 1, x, 1, &number));
    NEAR(number / COUNT, 4 / 3.0, 1e-3);
}

// x[i, j] = i % 7 * (j % 5)
static void check_matrices(cublasHandle_t handle)
{
    const int columns = SIDE + 1, last = (SIDE - 1) % 7;
    Dev<float> down(table<float>(2 * SIDE, [](int i) { return i < SIDE ? i % 7 : 0; }));
    Dev<float> across(table<float>(2 * columns, [](int j) { return j % 5; })), y(columns);
    float one = 1, zero = 0, squares = 0;
    CK(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, SIDE, columns, 2, &one, down, SIDE, across,
                   columns, &zero, x, SIDE));
    EQ(at(COUNT - 1), last * (SIDE % 5));
    CK(cublasSgemv(handle, CUBLAS_OP_T, SIDE, columns, &one, x, SIDE, down, 1, &zero, y, 1));
    for (int i = 0; i < SIDE; i++)
        squares += i % 7 * (i % 7);
    SAME(y.host(), table<float>(columns, [=](int j) { return j % 5 * squares; }));
}

// The last transform has one impulse.
static void check_transforms()
{
    cufftHandle plan;
    const int length = 256;
    CK(cudaMemset(x + COUNT - 2 * length, 0, 2 * length * sizeof *x));
    set(COUNT - 2 * length + 1, 5);
    CK(cufftPlan1d(&plan, length, CUFFT_C2C, COUNT / 2 / length));
    CK(cufftExecC2C(plan, (cufftComplex *)x, (cufftComplex *)x, CUFFT_FORWARD));
    EQ(at(COUNT - 1), 5);
    CK(cufftDestroy(plan));
}

int main()
{
    cublasHandle_t handle;
    CK(cudaMalloc(&x, COUNT * sizeof *x));
    CK(cublasCreate(&handle));
    check_generator(CURAND_RNG_PSEUDO_PHILOX4_32_10);
    check_generator(CURAND_RNG_PSEUDO_XORWOW);
    check_vectors(handle);
    check_matrices(handle);
    check_transforms();
    return done();
}
