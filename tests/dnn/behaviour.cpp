// What is not arithmetic: descriptors, queries, refusals, dropout's masks, streams and capture.
#include "harness.h"

#include <algorithm>
#include <cstring>

namespace
{

const float *const ONE = &OVERWRITE.alpha, *const ZERO = &OVERWRITE.beta;

struct Layer {
    Tensor x{{4, 8, 9, 9}, PLAIN}, w{{16, 8, 3, 3}, PLAIN}, y{{4, 16, 9, 9}, PLAIN};
    cudnnConvolutionDescriptor_t convolution;
    cudnnActivationDescriptor_t relu;

    Layer()
    {
        OK(cudnnCreateConvolutionDescriptor(&convolution));
        OK(cudnnSetConvolution2dDescriptor(convolution, 1, 1, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION,
                                           CUDNN_DATA_FLOAT));
        OK(cudnnSetConvolutionMathType(convolution, CUDNN_FMA_MATH));
        OK(cudnnCreateActivationDescriptor(&relu));
        OK(cudnnSetActivationDescriptor(relu, CUDNN_ACTIVATION_RELU, CUDNN_PROPAGATE_NAN, 0));
    }

    ~Layer()
    {
        cudnnDestroyConvolutionDescriptor(convolution);
        cudnnDestroyActivationDescriptor(relu);
    }

    cudnnStatus_t forward(const Tensor &in, const Tensor &out) const
    {
        return cudnnConvolutionForward(handle, ONE, IN(in), w.filter, w.data, convolution,
                                       CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, nullptr, 0, ZERO,
                                       IN(out));
    }
};

void test_descriptors()
{
    context = "descriptors";
    Layer layer;
    cudnnTensorDescriptor_t tensor = layer.x.desc;
    cudnnDataType_t type;
    size_t bytes;
    Sizes got(8);
    OK(cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NHWC, CUDNN_DATA_HALF, 2, 3, 4, 5));
    REFUSED(BAD_PARAM, cudnnSetTensor4dDescriptor(layer.y.desc, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT,
                                                  2, -1, 4, 5));
    OK(cudnnGetTensor4dDescriptor(tensor, &type, &got[0], &got[1], &got[2], &got[3], &got[4],
                                  &got[5], &got[6], &got[7]));
    EXPECT(type == CUDNN_DATA_HALF && got == Sizes{2, 3, 4, 5, 60, 1, 15, 3});
    OK(cudnnGetTensorSizeInBytes(tensor, &bytes));
    EXPECT(bytes == 240);

    int rank;
    OK(cudnnDeriveBNTensorDescriptor(layer.y.desc, tensor, CUDNN_BATCHNORM_SPATIAL));
    OK(cudnnGetTensorNdDescriptor(layer.y.desc, 4, &type, &rank, &got[0], &got[4]));
    EXPECT(type == CUDNN_DATA_FLOAT && rank == 4 &&
           Sizes(got.begin(), got.begin() + 4) == Sizes{1, 3, 1, 1});

    cudnnConvolutionMode_t mode;
    got.resize(6);
    OK(cudnnSetConvolution2dDescriptor(layer.convolution, 1, 2, 3, 4, 5, 6, CUDNN_CONVOLUTION,
                                       CUDNN_DATA_FLOAT));
    OK(cudnnGetConvolution2dDescriptor(layer.convolution, &got[0], &got[1], &got[2], &got[3],
                                       &got[4], &got[5], &mode, &type));
    EXPECT(mode == CUDNN_CONVOLUTION && got == Sizes{1, 2, 3, 4, 5, 6});
    REFUSED(BAD_PARAM,
            cudnnSetConvolution2dDescriptor(layer.convolution, -1, 0, 1, 1, 1, 1, mode, type));
    REFUSED(BAD_PARAM,
            cudnnSetConvolution2dDescriptor(layer.convolution, 0, 0, 0, 1, 1, 1, mode, type));
    EXPECT(strcmp(cudnnGetErrorString(CUDNN_STATUS_BAD_PARAM), "CUDNN_STATUS_BAD_PARAM") == 0);
}

void test_refusals()
{
    context = "refusals";
    Layer layer;
    Tensor &x = layer.x, &y = layer.y;
    Tensor thin({4, 7, 9, 9}, PLAIN), few({3, 8, 9, 9}, PLAIN), bias({1, 15, 1, 1}, PLAIN);
    REFUSED(BAD_PARAM, layer.forward(thin, y));
    REFUSED(BAD_PARAM, layer.forward(few, y));
    REFUSED(BAD_PARAM, cudnnActivationForward(handle, layer.relu, ONE, IN(x), ZERO, IN(y)));
    REFUSED(BAD_PARAM, cudnnActivationForward(nullptr, layer.relu, ONE, IN(y), ZERO, IN(y)));
    REFUSED(BAD_PARAM, cudnnSoftmaxForward(handle, CUDNN_SOFTMAX_LOG, CUDNN_SOFTMAX_MODE_CHANNEL,
                                           ONE, IN(x), ZERO, IN(y)));
    REFUSED(BAD_PARAM, cudnnAddTensor(handle, ONE, IN(bias), ONE, IN(y)));
    REFUSED(BAD_PARAM, cudnnBatchNormalizationForwardInference(handle, CUDNN_BATCHNORM_SPATIAL, ONE,
                                                               ZERO, IN(y), IN(y), IN(bias), x.data,
                                                               x.data, x.data, 1e-5));
    if (is_heddle) {
        cudnnBackendDescriptor_t graph;
        char why[200];
        REFUSED(BAD_PARAM,
                cudnnActivationForward(handle, layer.relu, ONE, y.desc, nullptr, ZERO, IN(y)));
        cudnnLRNDescriptor_t lrn;
        Tensor other(Sizes{4, 16, 9, 9}, PLAIN);
        OK(cudnnCreateLRNDescriptor(&lrn));
        REFUSED(BAD_PARAM,
                cudnnLRNCrossChannelBackward(handle, lrn, CUDNN_LRN_CROSS_CHANNEL_DIM1, ONE, IN(y),
                                             IN(other), IN(other), ZERO, IN(y)));
        cudnnDestroyLRNDescriptor(lrn);
        REFUSED(NOT_SUPPORTED,
                cudnnBackendCreateDescriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR, &graph));
        cudnnGetLastErrorString(why, sizeof why);
        EXPECT(strstr(why, "graph API") != nullptr);
        OK(cudnnSetTensor4dDescriptor(x.desc, CUDNN_TENSOR_NCHW, CUDNN_DATA_DOUBLE, 4, 8, 9, 9));
        REFUSED(NOT_SUPPORTED, layer.forward(x, y));
        REFUSED(NOT_SUPPORTED,
                cudnnSetTensor4dDescriptor(x.desc, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1 << 16,
                                           1 << 16, 1 << 16, 1 << 16));
    }
    EXPECT(y.get() == y.values);
}

void test_queries()
{
    context = "queries";
    Layer layer;
    cudnnConvolutionFwdAlgoPerf_t forward[CUDNN_CONVOLUTION_FWD_ALGO_COUNT];
    cudnnConvolutionBwdFilterAlgoPerf_t backward;
    int most, count;
    OK(cudnnGetConvolutionForwardAlgorithmMaxCount(handle, &most));
    OK(cudnnFindConvolutionForwardAlgorithm(handle, layer.x.desc, layer.w.filter, layer.convolution,
                                            layer.y.desc, CUDNN_CONVOLUTION_FWD_ALGO_COUNT, &count,
                                            forward));
    EXPECT(count >= 2 && count <= most && !forward[0].status && forward[0].time > 0);
    OK(cudnnFindConvolutionBackwardFilterAlgorithmEx(
        handle, IN(layer.x), IN(layer.y), layer.convolution, layer.w.filter, layer.w.data, 1,
        &count, &backward, nullptr, 0));
    EXPECT(count == 1 && !backward.status && backward.memory == 0);
    if (!is_heddle) // which has dropped the query of release 7
        return;
    cudnnConvolutionBwdDataAlgo_t algorithm;
    size_t bytes;
    OK(cudnnGetConvolutionBackwardDataAlgorithm(
        handle, layer.w.filter, layer.y.desc, layer.convolution, layer.x.desc,
        CUDNN_CONVOLUTION_BWD_DATA_SPECIFY_WORKSPACE_LIMIT, 10, &algorithm));
    OK(cudnnGetConvolutionBackwardDataWorkspaceSize(
        handle, layer.w.filter, layer.y.desc, layer.convolution, layer.x.desc, algorithm, &bytes));
    EXPECT(bytes <= 10);
}

void test_fused_convolution()
{
    context = "convolution, bias and activation";
    Layer layer;
    Tensor &y = layer.y, bias({1, 16, 1, 1}, PLAIN), plain({4, 16, 9, 9}, PLAIN),
           space({1, 1 << 18, 1, 1}, PLAIN);
    OK(layer.forward(layer.x, plain));
    Values wanted = plain.get();
    y.shape.each([&](const Index &at) {
        size_t i = y.shape.number(at);
        wanted[i] = fmax(MIX.alpha * wanted[i] + MIX.beta * y.values[i] + bias.values[at[1]], 0);
    });
    if (OK(cudnnConvolutionBiasActivationForward(
            handle, &MIX.alpha, IN(layer.x), layer.w.filter, layer.w.data, layer.convolution,
            CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM, space.data, 1 << 20, &MIX.beta, IN(y),
            IN(bias), layer.relu, IN(y))))
        y.expect("y", wanted);
}

struct Dropout {
    static constexpr float PROBABILITY = 0.25;
    const Sizes sizes = {8, 16, 10, 10};
    Tensor x, y;
    cudnnDropoutDescriptor_t desc;
    void *states, *reserve;
    size_t state_bytes, reserve_bytes;

    explicit Dropout(Form form) : x(sizes, form), y(sizes, form)
    {
        OK(cudnnCreateDropoutDescriptor(&desc));
        OK(cudnnDropoutGetStatesSize(handle, &state_bytes));
        OK(cudnnDropoutGetReserveSpaceSize(x.desc, &reserve_bytes));
        OK(cudaMalloc(&states, state_bytes));
        OK(cudaMalloc(&reserve, reserve_bytes));
        seed(1);
    }

    ~Dropout()
    {
        cudaFree(states), cudaFree(reserve);
        cudnnDestroyDropoutDescriptor(desc);
    }

    void seed(int value)
    {
        OK(cudnnSetDropoutDescriptor(desc, handle, PROBABILITY, states, state_bytes, value));
    }
    void forward() { OK(cudnnDropoutForward(handle, desc, IN(x), IN(y), reserve, reserve_bytes)); }

    // Checks y against it.
    Values mask() const
    {
        Values factors = y.get(), wanted = x.values;
        for (size_t i = 0; i < factors.size(); i++)
            wanted[i] *= factors[i] = factors[i] != 0 ? 1 / (1 - PROBABILITY) : 0;
        y.expect("y", wanted);
        double dropped =
            double(std::count(factors.begin(), factors.end(), 0)) / double(factors.size());
        EXPECT(fabs(dropped - PROBABILITY) < 0.02);
        return factors;
    }
};

void test_dropout(Form form)
{
    context = "dropout" + form.name();
    Dropout dropout(form);
    Values first = (dropout.forward(), dropout.mask());
    Tensor dy(dropout.sizes, form), dx(dropout.sizes, form);
    OK(cudnnDropoutBackward(handle, dropout.desc, IN(dy), IN(dx), dropout.reserve,
                            dropout.reserve_bytes));
    Values gradient = dy.values;
    for (size_t i = 0; i < gradient.size(); i++)
        gradient[i] *= first[i];
    dx.expect("dx", gradient);

    OK(cudnnRestoreDropoutDescriptor(dropout.desc, handle, Dropout::PROBABILITY, dropout.states,
                                     dropout.state_bytes, 1));
    EXPECT((dropout.forward(), dropout.mask()) != first);
    EXPECT((dropout.seed(2), dropout.forward(), dropout.mask()) != first);
    EXPECT((dropout.seed(1), dropout.forward(), dropout.mask()) == first);
}

// Nothing runs while it is captured, and each launch of the graph reads the inputs afresh.
void test_capture()
{
    context = "capture";
    Layer layer;
    Dropout dropout(PLAIN);
    Tensor sums({1, 16, 1, 1}, PLAIN);
    auto queue_work = [&] {
        OK(layer.forward(layer.x, layer.y));
        OK(cudnnActivationForward(handle, layer.relu, ONE, IN(layer.y), ZERO, IN(layer.y)));
        OK(cudnnConvolutionBackwardBias(handle, ONE, IN(layer.y), ZERO, IN(sums)));
        dropout.forward();
    };
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t launchable;
    OK(cudaStreamCreate(&stream));
    OK(cudnnSetStream(handle, stream));
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    queue_work();
    OK(cudaStreamEndCapture(stream, &graph));
    EXPECT(layer.y.get() == layer.y.values && sums.get() == sums.values);
    OK(cudaGraphInstantiate(&launchable, graph, 0));

    Values last_mask;
    for (int launch = 0; launch < 2; launch++) {
        layer.x.prepare(MIX);
        OK(cudaGraphLaunch(launchable, stream));
        Values replayed = sums.get(), mask = dropout.mask();
        EXPECT(mask != last_mask);
        last_mask = mask;
        queue_work();
        EXPECT(sums.get() == replayed);
    }
    OK(cudnnSetStream(handle, nullptr));
    cudaGraphExecDestroy(launchable), cudaGraphDestroy(graph), cudaStreamDestroy(stream);
}

} // namespace

void test_behaviour()
{
    test_capture(); // first, so that the kernels are loaded during the capture
    test_descriptors();
    test_queries();
    test_fused_convolution();
    test_dropout(PLAIN);
    test_dropout({NHWC, true});
    test_refusals();
}
