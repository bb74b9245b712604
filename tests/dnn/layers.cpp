// Each layer but the convolution against its definition, and its gradient against differences.
#include "harness.h"

#include <algorithm>

namespace
{

using Function = std::function<Values(const Values &)>;
using Forward = std::function<cudnnStatus_t(Blend, Tensor &x, Tensor &y)>;
using Backward = std::function<cudnnStatus_t(Blend, Tensor &x, Tensor &y, Tensor &dy, Tensor &dx)>;

#define FORWARD(call, ...)                                                 \
    [&](Blend b, Tensor &x, Tensor &y) {                                   \
        return call(handle, __VA_ARGS__, &b.alpha, IN(x), &b.beta, IN(y)); \
    }
#define BACKWARD(call, ...)                                                                \
    [&](Blend b, Tensor &x, Tensor &y, Tensor &dy, Tensor &dx) {                           \
        return call(handle, __VA_ARGS__, &b.alpha, IN(y), IN(dy), IN(x), &b.beta, IN(dx)); \
    }

const Sizes SMALL = {2, 7, 3, 4};

void check_layer(const std::string &name, const Sizes &in, const Sizes &out, const Function &f,
                 const Forward &forward, const Backward &backward)
{
    Values inputs = Tensor(in, PLAIN).values, weights = Tensor(out, PLAIN).values;
    Values outputs = f(inputs), gradient = numerical_gradient(f, inputs, weights);
    for (Form form : FORMS)
        for (Blend blend : {OVERWRITE, MIX}) {
            context = name + form.name();
            Tensor x(in, form), y(out, form), dy(out, form), dx(in, form);
            x.set(inputs), dy.set(weights), y.prepare(blend), dx.prepare(blend);
            if (OK(forward(blend, x, y)))
                y.expect("y", outputs, blend);
            y.set(outputs);
            if (OK(backward(blend, x, y, dy, dx)))
                dx.expect("dx", gradient, blend);
        }
}

Values tabulate(const Shape &shape, const std::function<double(const Index &)> &element)
{
    Values values;
    shape.each([&](const Index &at) { values.push_back(element(at)); });
    return values;
}

// The sums over the dimensions in which `kept` has size one.
Values sums_of(const Shape &shape, const Shape &kept,
               const std::function<double(const Index &)> &term)
{
    Values sums(kept.count());
    shape.each([&](const Index &at) { sums[kept.number(at)] += term(at); });
    return sums;
}

void test_activations()
{
    constexpr double COEFFICIENT = 0.625, SWISH_BETA = 1.5;
    const std::pair<cudnnActivationMode_t, double (*)(double)> FUNCTIONS[] = {
        {CUDNN_ACTIVATION_SIGMOID, [](double x) { return 1 / (1 + exp(-x)); }},
        {CUDNN_ACTIVATION_RELU, [](double x) { return fmax(x, 0); }},
        {CUDNN_ACTIVATION_TANH, [](double x) { return tanh(x); }},
        {CUDNN_ACTIVATION_CLIPPED_RELU, [](double x) { return fmin(fmax(x, 0), COEFFICIENT); }},
        {CUDNN_ACTIVATION_ELU, [](double x) { return x > 0 ? x : COEFFICIENT * expm1(x); }},
        {CUDNN_ACTIVATION_SWISH, [](double x) { return x / (1 + exp(-SWISH_BETA * x)); }},
    };
    cudnnActivationDescriptor_t activation;
    OK(cudnnCreateActivationDescriptor(&activation));
    for (auto row : FUNCTIONS) {
        OK(cudnnSetActivationDescriptor(activation, row.first, CUDNN_PROPAGATE_NAN, COEFFICIENT));
        OK(cudnnSetActivationDescriptorSwishBeta(activation, SWISH_BETA));
        auto f = [&](Values x) {
            return std::transform(x.begin(), x.end(), x.begin(), row.second), x;
        };
        check_layer("activation " + std::to_string(row.first), SMALL, SMALL, f,
                    FORWARD(cudnnActivationForward, activation),
                    BACKWARD(cudnnActivationBackward, activation));
    }
    for (cudnnNanPropagation_t nans : {CUDNN_NOT_PROPAGATE_NAN, CUDNN_PROPAGATE_NAN}) {
        context = "ReLU in place, of a NaN";
        Tensor x({1, 3, 1, 1}, PLAIN);
        x.set({-1, NAN, 2});
        OK(cudnnSetActivationDescriptor(activation, CUDNN_ACTIVATION_RELU, nans, 0));
        OK(cudnnActivationForward(handle, activation, &OVERWRITE.alpha, IN(x), &OVERWRITE.beta,
                                  IN(x)));
        x.expect("y", {0, nans ? NAN : 0, 2});
    }
    cudnnDestroyActivationDescriptor(activation);
}

void test_softmax(const Sizes &sizes, cudnnSoftmaxAlgorithm_t algorithm, cudnnSoftmaxMode_t mode)
{
    Shape shape(sizes), kept = mode == CUDNN_SOFTMAX_MODE_CHANNEL ? shape : Shape({sizes[0], 1});
    kept.sizes[1] = 1;
    auto f = [&](const Values &x) {
        Values sums =
            sums_of(shape, kept, [&](const Index &at) { return exp(x[shape.number(at)]); });
        return tabulate(shape, [&](const Index &at) {
            double share = exp(x[shape.number(at)]) / sums[kept.number(at)];
            return algorithm == CUDNN_SOFTMAX_LOG ? log(share) : share;
        });
    };
    check_layer("softmax " + std::to_string(algorithm) + std::to_string(mode), sizes, sizes, f,
                FORWARD(cudnnSoftmaxForward, algorithm, mode),
                [&](Blend b, Tensor &, Tensor &y, Tensor &dy, Tensor &dx) {
                    return cudnnSoftmaxBackward(handle, algorithm, mode, &b.alpha, IN(y), IN(dy),
                                                &b.beta, IN(dx));
                });
}

void test_lrn(int width)
{
    constexpr double FACTOR = 0.9, POWER = 0.75, K = 1.5;
    cudnnLRNDescriptor_t lrn;
    OK(cudnnCreateLRNDescriptor(&lrn));
    OK(cudnnSetLRNDescriptor(lrn, width, FACTOR, POWER, K));
    Shape shape(SMALL);
    auto f = [&](const Values &x) {
        return tabulate(shape, [&](const Index &at) {
            double squares = 0;
            Index other = at;
            for (other[1] -= (width - 1) / 2; other[1] <= at[1] + width / 2; other[1]++)
                squares += shape.holds(other) ? pow(x[shape.number(other)], 2) : 0;
            return x[shape.number(at)] * pow(K + FACTOR * squares / width, -POWER);
        });
    };
    check_layer("LRN " + std::to_string(width), SMALL, SMALL, f,
                FORWARD(cudnnLRNCrossChannelForward, lrn, CUDNN_LRN_CROSS_CHANNEL_DIM1),
                BACKWARD(cudnnLRNCrossChannelBackward, lrn, CUDNN_LRN_CROSS_CHANNEL_DIM1));
    cudnnDestroyLRNDescriptor(lrn);
}

void test_pooling(cudnnPoolingMode_t mode, const Sizes &in, const Sizes &window, const Sizes &pads,
                  const Sizes &strides)
{
    int rank = int(window.size());
    cudnnPoolingDescriptor_t pooling;
    Sizes out = in, box = {1, 1};
    box.insert(box.end(), window.begin(), window.end());
    OK(cudnnCreatePoolingDescriptor(&pooling));
    OK(cudnnSetPoolingNdDescriptor(pooling, mode, CUDNN_PROPAGATE_NAN, rank, window.data(),
                                   pads.data(), strides.data()));
    OK(cudnnGetPoolingNdForwardOutputDim(pooling, Tensor(in, PLAIN).desc, rank + 2, out.data()));
    EXPECT(out[2] == (in[2] + 2 * pads[0] - window[0]) / strides[0] + 1);
    Shape shape(in), taps(box);
    bool takes_maximum = mode == CUDNN_POOLING_MAX || mode == CUDNN_POOLING_MAX_DETERMINISTIC;
    auto f = [&](const Values &x) {
        return tabulate(out, [&](const Index &at) {
            double most = -INFINITY, sum = 0, count = 0;
            taps.each([&](const Index &tap) {
                Index from = at;
                for (int j = 0, i = 5 - rank; j < rank; j++, i++)
                    from[i] = at[i] * strides[j] - pads[j] + tap[i];
                count += shape.holds(from) || mode == CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING;
                if (shape.holds(from))
                    most = fmax(most, x[shape.number(from)]), sum += x[shape.number(from)];
            });
            return takes_maximum ? most : sum / count;
        });
    };
    check_layer("pooling " + std::to_string(mode) + " of " + std::to_string(taps.count()), in, out,
                f, FORWARD(cudnnPoolingForward, pooling), BACKWARD(cudnnPoolingBackward, pooling));

    if (takes_maximum && window == Sizes{2, 2}) {
        context = "the first of equal maxima";
        Tensor x({1, 1, 2, 2}, PLAIN), y({1, 1, 1, 1}, PLAIN), dx({1, 1, 2, 2}, PLAIN);
        x.set({0, 3, 3, 3}), y.set({3});
        OK(cudnnPoolingBackward(handle, pooling, &OVERWRITE.alpha, IN(y), IN(y), IN(x),
                                &OVERWRITE.beta, IN(dx)));
        dx.expect("dx", {0, 3, 0, 0});

        context = "a NaN in a window";
        x.set({1, NAN, 3, 2});
        for (cudnnNanPropagation_t nans : {CUDNN_NOT_PROPAGATE_NAN, CUDNN_PROPAGATE_NAN}) {
            OK(cudnnSetPooling2dDescriptor(pooling, mode, nans, 2, 2, 0, 0, 2, 2));
            OK(cudnnPoolingForward(handle, pooling, &OVERWRITE.alpha, IN(x), &OVERWRITE.beta,
                                   IN(y)));
            y.expect("y", {nans ? NAN : 3});
        }
    }
    cudnnDestroyPoolingDescriptor(pooling);
}

struct BatchNorm {
    static constexpr double EPSILON = 1e-2, MOMENTUM = 0.25;
    cudnnBatchNormMode_t mode;
    Sizes sizes, kept_sizes = mode == CUDNN_BATCHNORM_PER_ACTIVATION
                                  ? Sizes{1, sizes[1], sizes[2], sizes[3]}
                                  : Sizes{1, sizes[1], 1, 1};
    Shape shape{sizes}, kept{kept_sizes};
    double count = double(shape.count()) / double(kept.count());
    Tensor scale{kept_sizes, PLAIN}, bias{kept_sizes, PLAIN};

    Values mean(const Values &x) const
    {
        return sums_of(shape, kept, [&](const Index &at) { return x[shape.number(at)] / count; });
    }

    Values variance(const Values &x, double divisor) const
    {
        Values means = mean(x);
        return sums_of(shape, kept, [&](const Index &at) {
            return pow(x[shape.number(at)] - means[kept.number(at)], 2) / divisor;
        });
    }

    Values apply(const Values &x, const Values &scales, const Values &biases) const
    {
        Values means = mean(x), variances = variance(x, count);
        return tabulate(shape, [&](const Index &at) {
            size_t p = kept.number(at);
            return scales[p] * (x[shape.number(at)] - means[p]) / sqrt(variances[p] + EPSILON) +
                   biases[p];
        });
    }

    void test_forward(Form form, double offset, double tolerance) const
    {
        context = "batch statistics " + std::to_string(mode) + form.name();
        Tensor x(sizes, form), y(sizes, form), means(kept_sizes, PLAIN),
            variances(kept_sizes, PLAIN), saved(kept_sizes, PLAIN), inverse(kept_sizes, PLAIN);
        x.set(
            tabulate(shape, [&](const Index &at) { return x.values[shape.number(at)] + offset; }));
        Values outputs = apply(x.values, scale.values, bias.values),
               spread = variance(x.values, count);
        if (!OK(cudnnBatchNormalizationForwardTraining(
                handle, mode, &MIX.alpha, &MIX.beta, IN(x), IN(y), IN(scale), bias.data, MOMENTUM,
                means.data, variances.data, EPSILON, saved.data, inverse.data)))
            return;
        y.expect("y", outputs, MIX, tolerance);
        means.expect("running mean", mean(x.values), {MOMENTUM, 1 - MOMENTUM});
        variances.expect("running variance", variance(x.values, count - 1),
                         {MOMENTUM, 1 - MOMENTUM}, tolerance);
        saved.expect("saved mean", mean(x.values));
        inverse.expect(
            "saved inverse",
            tabulate(kept,
                     [&](const Index &at) { return 1 / sqrt(spread[kept.number(at)] + EPSILON); }),
            OVERWRITE, tolerance);

        variances.set(spread);
        OK(cudnnBatchNormalizationForwardInference(handle, mode, &OVERWRITE.alpha, &OVERWRITE.beta,
                                                   IN(x), IN(y), IN(scale), bias.data, saved.data,
                                                   variances.data, EPSILON));
        y.expect("inferred y", outputs, OVERWRITE, tolerance);
    }

    void test_gradients(cudnnBatchNormOps_t ops, Form form, bool saves) const
    {
        context = "batch normalisation " + std::to_string(mode) + std::to_string(ops) + form.name();
        Tensor x(sizes, form), z(sizes, form), y(sizes, form), dy(sizes, form), dx(sizes, form),
            dz(sizes, form);
        Tensor dscale(kept_sizes, PLAIN), dbias(kept_sizes, PLAIN), saved(kept_sizes, PLAIN),
            inverse(kept_sizes, PLAIN);
        bool adds = ops == CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION;
        std::array<Values, 4> inputs = {x.values, scale.values, bias.values, z.values};
        auto f = [&](const std::array<Values, 4> &in) {
            Values out = apply(in[0], in[1], in[2]);
            for (size_t i = 0; ops && i < out.size(); i++)
                out[i] = fmax(out[i] + (adds ? in[3][i] : 0), 0);
            return out;
        };
        auto gradient = [&](int which) {
            auto varied = inputs;
            return numerical_gradient(
                [&](const Values &in) { return varied[which] = in, f(varied); }, inputs[which],
                dy.values);
        };
        cudnnActivationDescriptor_t relu;
        OK(cudnnCreateActivationDescriptor(&relu));
        OK(cudnnSetActivationDescriptor(relu, CUDNN_ACTIVATION_RELU, CUDNN_PROPAGATE_NAN, 0));
        void *mean_data = saves ? saved.data : nullptr,
             *inverse_data = saves ? inverse.data : nullptr;
        Blend blend = ops ? OVERWRITE : MIX;
        if (OK(cudnnBatchNormalizationForwardTrainingEx(
                handle, mode, ops, &OVERWRITE.alpha, &OVERWRITE.beta, IN(x), IN(z), IN(y),
                IN(scale), bias.data, 1, nullptr, nullptr, EPSILON, mean_data, inverse_data, relu,
                nullptr, 0, nullptr, 0)) &&
            OK(cudnnBatchNormalizationBackwardEx(
                handle, mode, ops, &blend.alpha, &blend.beta, &MIX.alpha, &MIX.beta, IN(x), IN(y),
                IN(dy), IN(dz), IN(dx), IN(scale), bias.data, dscale.data, dbias.data, EPSILON,
                mean_data, inverse_data, relu, nullptr, 0, nullptr, 0))) {
            y.expect("y", f(inputs));
            dx.expect("dx", gradient(0), blend);
            dscale.expect("dscale", gradient(1), MIX);
            dbias.expect("dbias", gradient(2), MIX);
            if (adds)
                dz.expect("dz", gradient(3));
        }
        if (adds && OK(cudnnBatchNormalizationForwardTrainingEx(
                        handle, mode, ops, &OVERWRITE.alpha, &OVERWRITE.beta, IN(x), IN(z), IN(x),
                        IN(scale), bias.data, 1, nullptr, nullptr, EPSILON, nullptr, nullptr, relu,
                        nullptr, 0, nullptr, 0)))
            x.expect("y in place", f(inputs));
        cudnnDestroyActivationDescriptor(relu);
    }
};

void test_batch_norm(cudnnBatchNormMode_t mode)
{
    BatchNorm small{mode, {5, 4, 2, 3}}, large{mode, {37, 3, 9, 8}};
    for (Form form : FORMS) {
        large.test_forward(form, 0, 0);
        small.test_gradients(CUDNN_BATCHNORM_OPS_BN, form, form.layout == NCHW);
    }
    large.test_forward(PLAIN, 100, 1e-4);
    if (is_heddle) { // NVIDIA's fuses only some layouts, and with a workspace
        small.test_gradients(CUDNN_BATCHNORM_OPS_BN_ACTIVATION, {NHWC, true}, true);
        small.test_gradients(CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION, PLAIN, true);
    }
}

void test_arithmetic(Form form)
{
    context = "arithmetic" + form.name();
    const Sizes sizes = {3, 5, 20, 17};
    Tensor a(sizes, form), b({1, 5, 1, 17}, form), bias({1, 5, 1, 1}, form), y(sizes, form),
        other(sizes, {NHWC, !form.is_half});
    auto repeated = [&](const Tensor &x) {
        return tabulate(y.shape, [&](const Index &at) { return x.values[x.shape.number(at)]; });
    };
    if (OK(cudnnAddTensor(handle, &MIX.alpha, IN(bias), &MIX.beta, IN(y))))
        y.expect("sum", repeated(bias), MIX);
    if (OK(cudnnTransformTensor(handle, &MIX.alpha, IN(a), &MIX.beta, IN(other))))
        other.expect("transformed", a.values, MIX);
    if (OK(cudnnConvolutionBackwardBias(handle, &MIX.alpha, IN(a), &MIX.beta, IN(bias))))
        bias.expect("dbias",
                    sums_of(a.shape, bias.shape,
                            [&](const Index &at) { return a.values[a.shape.number(at)]; }),
                    MIX);
    float three = 3;
    OK(cudnnSetTensor(handle, IN(y), &three));
    OK(cudnnScaleTensor(handle, IN(y), &MIX.beta));
    y.expect("filled and scaled", Values(y.values.size(), 3 * MIX.beta));

    double (*const OPERATIONS[])(double, double) = {[](double p, double q) { return p + q; },
                                                    [](double p, double q) { return p * q; },
                                                    fmin,
                                                    fmax,
                                                    [](double p, double) { return sqrt(p); },
                                                    [](double p, double) { return 1 - p; }};
    cudnnOpTensorDescriptor_t operation;
    OK(cudnnCreateOpTensorDescriptor(&operation));
    for (int op = 0; op <= CUDNN_OP_TENSOR_NOT; op++) {
        Values wanted = repeated(b);
        for (size_t i = 0; i < wanted.size(); i++)
            wanted[i] = OPERATIONS[op](MIX.alpha * a.values[i], three * wanted[i]);
        y.prepare(MIX);
        OK(cudnnSetOpTensorDescriptor(operation, cudnnOpTensorOp_t(op), CUDNN_DATA_FLOAT,
                                      CUDNN_PROPAGATE_NAN));
        if (OK(cudnnOpTensor(handle, operation, &MIX.alpha, IN(a), &three, IN(b), &MIX.beta,
                             IN(y))))
            y.expect(("operation " + std::to_string(op)).c_str(), wanted, {1, MIX.beta});
    }
    cudnnDestroyOpTensorDescriptor(operation);
}

// Returns the result, and for an extreme the first place that has it.
double reduced(cudnnReduceTensorOp_t op, Values x, uint32_t *index)
{
    double sum = 0, product = 1;
    for (double &value : x) {
        value =
            op == CUDNN_REDUCE_TENSOR_AMAX || op == CUDNN_REDUCE_TENSOR_NORM1 ? fabs(value) : value;
        sum += op == CUDNN_REDUCE_TENSOR_NORM2 ? value * value : value;
        product *= value == 0 && op == CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS ? 1 : value;
    }
    auto extreme = op == CUDNN_REDUCE_TENSOR_MIN ? std::min_element(x.begin(), x.end())
                                                 : std::max_element(x.begin(), x.end());
    *index = extreme - x.begin();
    const double RESULTS[] = {sum, product,   *extreme, *extreme, *extreme, sum / double(x.size()),
                              sum, sqrt(sum), product};
    return RESULTS[op];
}

void test_reductions(Form form, const Sizes &sizes, const Sizes &kept)
{
    Tensor x(sizes, form), y(kept, form), space({1, 1 << 16, 1, 1}, PLAIN),
        indices({1, int(y.shape.count()), 1, 1}, PLAIN);
    for (double &value : x.values) // near one, so that a long product stays in range
        value = copysign(exp((fabs(value) - 0.5) / 8), value);
    x.values[1] = 0;
    x.set(x.values);
    std::vector<Values> groups(y.shape.count());
    x.shape.each([&](const Index &at) {
        groups[y.shape.number(at)].push_back(x.values[x.shape.number(at)]);
    });
    cudnnReduceTensorDescriptor_t reduction;
    OK(cudnnCreateReduceTensorDescriptor(&reduction));
    for (int op = 0; op <= CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS; op++) {
        context = "reduction " + std::to_string(op) + " to " + std::to_string(groups.size()) +
                  form.name();
        bool has_indices = op >= CUDNN_REDUCE_TENSOR_MIN && op <= CUDNN_REDUCE_TENSOR_AMAX;
        std::vector<uint32_t> places(groups.size()), got(groups.size());
        Values wanted;
        for (size_t i = 0; i < groups.size(); i++)
            wanted.push_back(reduced(cudnnReduceTensorOp_t(op), groups[i], &places[i]));
        y.prepare(MIX);
        size_t bytes = got.size() * sizeof got[0];
        OK(cudnnSetReduceTensorDescriptor(
            reduction, cudnnReduceTensorOp_t(op), CUDNN_DATA_FLOAT, CUDNN_PROPAGATE_NAN,
            cudnnReduceTensorIndices_t(has_indices), CUDNN_32BIT_INDICES));
        if (!OK(cudnnReduceTensor(handle, reduction, indices.data, bytes, space.data,
                                  space.values.size() * sizeof(float), &MIX.alpha, IN(x), &MIX.beta,
                                  IN(y))))
            continue;
        y.expect("y", wanted, MIX, 1e-4);
        OK(cudaMemcpy(got.data(), indices.data, bytes, cudaMemcpyDeviceToHost));
        EXPECT(!has_indices || got == places);
    }
    cudnnDestroyReduceTensorDescriptor(reduction);
}

} // namespace

void test_layers()
{
    test_activations();
    for (cudnnSoftmaxAlgorithm_t algorithm :
         {CUDNN_SOFTMAX_FAST, CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_LOG})
        for (cudnnSoftmaxMode_t mode : {CUDNN_SOFTMAX_MODE_INSTANCE, CUDNN_SOFTMAX_MODE_CHANNEL})
            test_softmax(SMALL, algorithm, mode);
    test_softmax({3, 70, 1, 1}, CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_CHANNEL);
    for (int width : {1, 4, 5})
        test_lrn(width);
    for (int mode = 0; mode <= CUDNN_POOLING_MAX_DETERMINISTIC; mode++) {
        test_pooling(cudnnPoolingMode_t(mode), {2, 3, 5, 6}, {2, 2}, {0, 0}, {2, 2});
        test_pooling(cudnnPoolingMode_t(mode), {1, 3, 7, 8}, {3, 2}, {1, 1}, {2, 3});
        test_pooling(cudnnPoolingMode_t(mode), {1, 2, 4, 3, 5}, {2, 2, 3}, {1, 0, 1}, {2, 1, 1});
    }
    test_batch_norm(CUDNN_BATCHNORM_SPATIAL);
    test_batch_norm(CUDNN_BATCHNORM_PER_ACTIVATION);
    for (Form form : FORMS) {
        test_arithmetic(form);
        test_reductions(form, {3, 4, 2, 5}, {3, 1, 2, 5});
        test_reductions(form, {40, 3, 4, 5}, {1, 3, 1, 1});
        test_reductions(form, {9, 10, 11, 12}, {1, 1, 1, 1});
    }
}
