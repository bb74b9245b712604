// Batch normalisation.
#include "dnn/layers.h"

cudnnStatus_t cudnnDeriveBNTensorDescriptor(cudnnTensorDescriptor_t parameter_desc,
                                            cudnnTensorDescriptor_t x_desc,
                                            cudnnBatchNormMode_t mode)
{
    REQUIRE(parameter_desc);
    REQUIRE_AT_MOST(mode, CUDNN_BATCHNORM_SPATIAL_PERSISTENT);
    TRY(tensor_check(x_desc));
    Tensor shape = *x_desc;
    for (int i = 0; i < shape.rank; i++)
        if (i == 0 || (i > 1 && mode != CUDNN_BATCHNORM_PER_ACTIVATION))
            shape.sizes[i] = 1;
    *parameter_desc = tensor_of_floats(&shape, NULL);
    return CUDNN_STATUS_SUCCESS;
}

// What the three passes share.
typedef struct {
    LayerCall layer;
    const Tensor *parameters;
    BatchNormJob job;
} NormCall;

// `call->layer` has been begun.
static cudnnStatus_t begin_norm(NormCall *call, cudnnBatchNormMode_t mode, const Tensor *parameters,
                                const void *scale, double epsilon)
{
    LayerCall *layer = &call->layer;
    Tensor derived;
    TRY(cudnnDeriveBNTensorDescriptor(&derived, &layer->x, mode));
    REQUIRE(parameters && parameters->type == CUDNN_DATA_FLOAT &&
            tensor_has_sizes(parameters, &derived));
    REQUIRE(scale && epsilon >= CUDNN_BN_MIN_EPSILON);
    uint64_t samples = tensor_count(&layer->x) / tensor_count(parameters);
    call->parameters = parameters;
    call->job = (BatchNormJob){.x = array_of(&layer->x),
                               .out = array_of(&layer->out),
                               .dy = array_of(&layer->dy),
                               .scale = scale,
                               .count = samples,
                               .epsilon = epsilon,
                               .blend = layer->blend};
    return CUDNN_STATUS_SUCCESS;
}

static Operands operands_of(const NormCall *call)
{
    return OPERANDS(&call->layer.x, &call->layer.out, &call->layer.dy, call->parameters);
}

static cudnnStatus_t reduce_batch(const NormCall *call, const char *kernel)
{
    return launch_reduction(call->layer.queue, kernel, fold_of(call->parameters, operands_of(call)),
                            &call->job);
}

static cudnnStatus_t map_batch(const NormCall *call, const char *kernel)
{
    return launch_elementwise(call->layer.queue, kernel, operands_of(call), &call->job);
}

// Finds the mean and the inverse deviation, in scratch memory if the job has no place for them.
static cudnnStatus_t measure_batch(NormCall *call, Scratch *scratch)
{
    if (!call->job.mean) {
        size_t bytes = tensor_bytes(call->parameters);
        TRY(borrow(call->layer.queue, 2 * bytes, scratch));
        call->job.mean = scratch->data;
        call->job.spread = call->job.mean + bytes / sizeof(float);
    }
    return reduce_batch(call, "dnn_moments");
}

cudnnStatus_t cudnnBatchNormalizationForwardInference(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void *alpha, const void *beta,
    cudnnTensorDescriptor_t x_desc, const void *x, cudnnTensorDescriptor_t y_desc, void *y,
    cudnnTensorDescriptor_t parameter_desc, const void *scale, const void *bias, const void *mean,
    const void *variance, double epsilon)
{
    NormCall call = {0};
    TRY(begin_forward(&call.layer, handle, alpha, beta, GIVEN(x), GIVEN(y)));
    TRY(begin_norm(&call, mode, parameter_desc, scale, epsilon));
    REQUIRE(bias && mean && variance);
    call.job.bias = bias;
    call.job.mean = (float *)mean;
    call.job.spread = (float *)variance;
    call.job.has_variance = true;
    return map_batch(&call, "dnn_normalize");
}

// Training

static cudnnStatus_t check_ops(cudnnBatchNormOps_t ops, const Activation *activation, Blend blend)
{
    REQUIRE_AT_MOST(ops, CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION);
    if (ops == CUDNN_BATCHNORM_OPS_BN)
        return CUDNN_STATUS_SUCCESS;
    REQUIRE(activation);
    if (activation->mode != CUDNN_ACTIVATION_RELU || blend.alpha != 1 || blend.beta != 0)
        return unsupported("batch normalisation fused with other than an unscaled ReLU");
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnBatchNormalizationForwardTrainingEx(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops, const void *alpha,
    const void *beta, cudnnTensorDescriptor_t x_desc, const void *x, cudnnTensorDescriptor_t z_desc,
    const void *z, cudnnTensorDescriptor_t y_desc, void *y, cudnnTensorDescriptor_t parameter_desc,
    const void *scale, const void *bias, double momentum, void *running_mean,
    void *running_variance, double epsilon, void *saved_mean, void *saved_inverse_deviation,
    cudnnActivationDescriptor_t activation, void *workspace, size_t workspace_bytes, void *reserve,
    size_t reserve_bytes)
{
    NormCall call = {0};
    LayerCall *layer = &call.layer;
    Tensor addend;
    TRY(begin_forward(layer, handle, alpha, beta, GIVEN(x), GIVEN(y)));
    TRY(begin_norm(&call, mode, parameter_desc, scale, epsilon));
    TRY(check_ops(ops, activation, layer->blend));
    REQUIRE(bias && !running_mean == !running_variance && !saved_mean == !saved_inverse_deviation);
    bool adds = ops == CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION;
    if (adds)
        TRY(tensor_bind(&addend, z_desc, z, &layer->x));
    REQUIRE(!adds || y != x || y != z);
    call.job.bias = bias;
    call.job.momentum = momentum;
    call.job.running_mean = running_mean;
    call.job.running_variance = running_variance;
    call.job.mean = saved_mean;
    call.job.spread = saved_inverse_deviation;

    SCRATCH(statistics);
    TRY(measure_batch(&call, &statistics));
    // z goes first, which spares a rounding, unless it would overwrite x.
    bool adds_first = adds && y != x;
    if (adds_first) {
        TRY(blend_into(layer->queue, &addend, OVERWRITE, &layer->out));
        call.job.blend.beta = 1;
    }
    TRY(map_batch(&call, "dnn_normalize"));
    if (adds && !adds_first)
        TRY(blend_into(layer->queue, &addend, (Blend){1, 1}, &layer->out));
    if (ops == CUDNN_BATCHNORM_OPS_BN)
        return CUDNN_STATUS_SUCCESS;
    return activate(layer->queue, activation, &layer->out, OVERWRITE, &layer->out);
}

cudnnStatus_t cudnnBatchNormalizationForwardTraining(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void *alpha, const void *beta,
    cudnnTensorDescriptor_t x_desc, const void *x, cudnnTensorDescriptor_t y_desc, void *y,
    cudnnTensorDescriptor_t parameter_desc, const void *scale, const void *bias, double momentum,
    void *running_mean, void *running_variance, double epsilon, void *saved_mean,
    void *saved_inverse_deviation)
{
    return cudnnBatchNormalizationForwardTrainingEx(
        handle, mode, CUDNN_BATCHNORM_OPS_BN, alpha, beta, x_desc, x, NULL, NULL, y_desc, y,
        parameter_desc, scale, bias, momentum, running_mean, running_variance, epsilon, saved_mean,
        saved_inverse_deviation, NULL, NULL, 0, NULL, 0);
}

// Takes dy back through the fused ReLU, into dz if there is one, and makes that the call's dy.
static cudnnStatus_t undo_activation(NormCall *call, const Activation *activation, const Given *dz,
                                     Scratch *scratch)
{
    LayerCall relu = call->layer;
    relu.x = relu.y;
    if (dz) {
        TRY(tensor_bind(&relu.out, dz->descriptor, dz->data, &relu.y));
    } else {
        TRY(borrow(relu.queue, tensor_count(&relu.y) * sizeof(float), scratch));
        relu.out = tensor_of_floats(&relu.y, scratch->data);
    }
    call->layer.dy = relu.out;
    call->job.dy = array_of(&relu.out);
    return activate_backward(&relu, activation);
}

cudnnStatus_t cudnnBatchNormalizationBackwardEx(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops, const void *alpha,
    const void *beta, const void *parameter_alpha, const void *parameter_beta,
    cudnnTensorDescriptor_t x_desc, const void *x, cudnnTensorDescriptor_t y_desc, const void *y,
    cudnnTensorDescriptor_t dy_desc, const void *dy, cudnnTensorDescriptor_t dz_desc, void *dz,
    cudnnTensorDescriptor_t dx_desc, void *dx, cudnnTensorDescriptor_t parameter_desc,
    const void *scale, const void *bias, void *dscale, void *dbias, double epsilon,
    const void *saved_mean, const void *saved_inverse_deviation,
    cudnnActivationDescriptor_t activation, void *workspace, size_t workspace_bytes, void *reserve,
    size_t reserve_bytes)
{
    NormCall call;
    LayerCall *layer = &call.layer;
    bool activates = ops != CUDNN_BATCHNORM_OPS_BN;
    TRY(begin_backward(layer, handle, alpha, beta, GIVEN(x), activates ? GIVEN(y) : GIVEN(x),
                       GIVEN(dy), GIVEN(dx)));
    TRY(begin_norm(&call, mode, parameter_desc, scale, epsilon));
    TRY(check_ops(ops, activation, layer->blend));
    TRY(read_blend(parameter_alpha, parameter_beta, &call.job.parameter_blend));
    REQUIRE(dscale && dbias && !saved_mean == !saved_inverse_deviation);
    call.job.dscale = dscale;
    call.job.dbias = dbias;
    call.job.mean = (float *)saved_mean;
    call.job.spread = (float *)saved_inverse_deviation;

    SCRATCH(gradient);
    SCRATCH(statistics);
    SCRATCH(sums);
    if (activates)
        TRY(undo_activation(&call, activation,
                            ops == CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION ? &GIVEN(dz) : NULL,
                            &gradient));
    if (!saved_mean)
        TRY(measure_batch(&call, &statistics));
    TRY(borrow(layer->queue, 2 * tensor_bytes(parameter_desc), &sums));
    call.job.gradient_sums = sums.data;
    TRY(reduce_batch(&call, "dnn_gradient_sums"));
    return map_batch(&call, "dnn_normalize_backward");
}

cudnnStatus_t cudnnBatchNormalizationBackward(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void *alpha, const void *beta,
    const void *parameter_alpha, const void *parameter_beta, cudnnTensorDescriptor_t x_desc,
    const void *x, cudnnTensorDescriptor_t dy_desc, const void *dy, cudnnTensorDescriptor_t dx_desc,
    void *dx, cudnnTensorDescriptor_t parameter_desc, const void *scale, void *dscale, void *dbias,
    double epsilon, const void *saved_mean, const void *saved_inverse_deviation)
{
    return cudnnBatchNormalizationBackwardEx(
        handle, mode, CUDNN_BATCHNORM_OPS_BN, alpha, beta, parameter_alpha, parameter_beta, x_desc,
        x, NULL, NULL, dy_desc, dy, NULL, NULL, dx_desc, dx, parameter_desc, scale, NULL, dscale,
        dbias, epsilon, saved_mean, saved_inverse_deviation, NULL, NULL, 0, NULL, 0);
}

// None of these needs memory of the caller's.

cudnnStatus_t cudnnGetBatchNormalizationTrainingExReserveSpaceSize(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops,
    cudnnActivationDescriptor_t activation, cudnnTensorDescriptor_t x_desc, size_t *bytes)
{
    REQUIRE(handle && bytes);
    TRY(cudnnDeriveBNTensorDescriptor(&(Tensor){0}, x_desc, mode));
    TRY(check_ops(ops, activation, OVERWRITE));
    *bytes = 0;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetBatchNormalizationForwardTrainingExWorkspaceSize(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops,
    cudnnTensorDescriptor_t x_desc, cudnnTensorDescriptor_t z_desc, cudnnTensorDescriptor_t y_desc,
    cudnnTensorDescriptor_t parameter_desc, cudnnActivationDescriptor_t activation, size_t *bytes)
{
    return cudnnGetBatchNormalizationTrainingExReserveSpaceSize(handle, mode, ops, activation,
                                                                x_desc, bytes);
}

cudnnStatus_t cudnnGetBatchNormalizationBackwardExWorkspaceSize(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops,
    cudnnTensorDescriptor_t x_desc, cudnnTensorDescriptor_t y_desc, cudnnTensorDescriptor_t dy_desc,
    cudnnTensorDescriptor_t dz_desc, cudnnTensorDescriptor_t dx_desc,
    cudnnTensorDescriptor_t parameter_desc, cudnnActivationDescriptor_t activation, size_t *bytes)
{
    return cudnnGetBatchNormalizationTrainingExReserveSpaceSize(handle, mode, ops, activation,
                                                                x_desc, bytes);
}
