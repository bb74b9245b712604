// The libraries at the ends of things: a reset of the device, a fork, and static destructors.
// flags: -lcublas -lcufft -lcudnn -lcurand
#include "../conformance/check.h"

#include <cublas_v2.h>
#include <cudnn.h>
#include <cufft.h>
#include <curand.h>
#include <sys/wait.h>
#include <unistd.h>

const int SIDE = 256, COUNT = SIDE * SIDE;

struct Handles {
    cublasHandle_t blas;
    cudnnHandle_t dnn;
    cufftHandle plan;
    curandGenerator_t generator;
    cudnnTensorDescriptor_t image;
    cudnnFilterDescriptor_t filter;
    cudnnConvolutionDescriptor_t convolution;

    Handles()
    {
        CK(cublasCreate(&blas) || cudnnCreate(&dnn) || cufftPlan1d(&plan, SIDE, CUFFT_C2C, 8));
        CK(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_XORWOW));
        CK(cudnnCreateTensorDescriptor(&image) || cudnnCreateFilterDescriptor(&filter) ||
           cudnnCreateConvolutionDescriptor(&convolution));
        CK(cudnnSetConvolution2dDescriptor(convolution, 0, 0, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION,
                                           CUDNN_DATA_FLOAT));
    }

    ~Handles()
    {
        CK(cublasDestroy(blas) || cudnnDestroy(dnn) || cufftDestroy(plan));
        CK(curandDestroyGenerator(generator));
        CK(cudnnDestroyTensorDescriptor(image) || cudnnDestroyFilterDescriptor(filter) ||
           cudnnDestroyConvolutionDescriptor(convolution));
    }

    int multiply(float *in, float *out) const
    {
        float one = 1, zero = 0;
        return cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, SIDE, SIDE, SIDE, &one, in, SIDE, in,
                           SIDE, &zero, out, SIDE);
    }

    int convolve(float *in, float *out, int channels) const
    {
        float one = 1, zero = 0;
        CK(cudnnSetTensor4dDescriptor(image, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, channels, 16,
                                      16));
        CK(cudnnSetFilter4dDescriptor(filter, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, channels,
                                      channels, 1, 1));
        return cudnnConvolutionForward(dnn, &one, image, in, filter, in, convolution, {}, nullptr,
                                       0, &zero, image, out);
    }

    int transform(float *in, float *out) const
    {
        return cufftExecC2C(plan, (cufftComplex *)in, (cufftComplex *)out, CUFFT_FORWARD);
    }

    int draw(float *out) const { return curandGenerateUniform(generator, out, COUNT); }
};

// A new number of channels makes the CPU device plan a convolution again.
static void check_all(const Handles &handles, int channels)
{
    Dev<float> ones(std::vector<float>(COUNT, 1)), out(COUNT);
    CK(handles.multiply(ones, out));
    EQ(out.host()[COUNT - 1], SIDE);
    CK(handles.convolve(ones, out, channels));
    EQ(out.host()[0], channels);
    CK(handles.transform(ones, out));
    EQ(out.host()[0], SIDE);
    CK(handles.draw(out));
    NEAR(out.host()[0], 0.5, 0.5);
}

// A plan and a generator lose their memory, and must not touch what takes its place.
static void check_reset()
{
    auto *old = new Handles;
    check_all(*old, 16);
    CK(cudaDeviceReset());
    std::vector<float> ones(COUNT, 1);
    Dev<float> buffers[] = {Dev<float>(ones), Dev<float>(ones), Dev<float>(ones), Dev<float>(ones),
                            Dev<float>(ones), Dev<float>(ones), Dev<float>(ones), Dev<float>(ones)};
    Dev<float> out(COUNT);
    EQ(old->transform(buffers[0], out), CUFFT_INVALID_PLAN);
    EQ(old->draw(out), CURAND_STATUS_NOT_INITIALIZED);
    CK(old->multiply(buffers[0], out) || old->convolve(buffers[0], out, 16));
    delete old;
    for (const Dev<float> &buffer : buffers)
        SAME(buffer.host(), ones);
    check_all(Handles(), 16);
}

static void check_fork()
{
    Handles handles;
    Dev<float> in(COUNT), out(COUNT);
    pid_t child = fork();
    if (child == 0)
        _exit(!(handles.multiply(in, out) && handles.convolve(in, out, 16) &&
                handles.transform(in, out) && handles.draw(out)));
    int status = -1;
    waitpid(child, &status, 0);
    EQ(status, 0);
    check_all(handles, 16);
}

// It was made before any library was loaded by another, and so ends after them.
static struct Last {
    bool is_cpu;

    ~Last()
    {
        // NVIDIA's driver has ended by now, and then a call has only to say so.
        if (is_cpu) {
            check_all(Handles(), 24);
        } else {
            cublasHandle_t handle;
            EQ(cublasCreate(&handle), CUBLAS_STATUS_NOT_INITIALIZED);
        }
        if (done())
            fflush(stdout), _exit(1);
    }
} last;

int main()
{
    cudaDeviceProp device;
    CK(cudaGetDeviceProperties(&device, 0));
    last.is_cpu = strstr(device.name, "Heddle CPU");
    check_all(Handles(), 16);
    check_reset();
    check_fork();
}
