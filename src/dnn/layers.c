// The layers that keep their input's shape and learn nothing: activations, softmax, local response
// normalisation and dropout.
#include "dnn/layers.h"

cudnnStatus_t begin_forward(LayerCall *call, cudnnHandle_t handle, const void *alpha,
                            const void *beta, Given x, Given y)
{
    TRY(enter(handle, &call->queue));
    TRY(tensor_bind(&call->x, x.descriptor, x.data, NULL));
    TRY(tensor_bind(&call->out, y.descriptor, y.data, &call->x));
    return read_blend(alpha, beta, &call->blend);
}

cudnnStatus_t begin_backward(LayerCall *call, cudnnHandle_t handle, const void *alpha,
                             const void *beta, Given x, Given y, Given dy, Given dx)
{
    TRY(begin_forward(call, handle, alpha, beta, x, dx));
    TRY(tensor_bind(&call->y, y.descriptor, y.data, &call->x));
    return tensor_bind(&call->dy, dy.descriptor, dy.data, &call->x);
}

// Activations

DEFINE_DESCRIPTOR(Activation, .swish_beta = 1)

cudnnStatus_t cudnnSetActivationDescriptor(cudnnActivationDescriptor_t activation,
                                           cudnnActivationMode_t mode, cudnnNanPropagation_t nans,
                                           double coefficient)
{
    REQUIRE(activation);
    REQUIRE_AT_MOST(mode, CUDNN_ACTIVATION_SWISH);
    REQUIRE_AT_MOST(nans, CUDNN_PROPAGATE_NAN);
    *activation = (Activation){mode, nans, coefficient, activation->swish_beta};
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetActivationDescriptor(cudnnActivationDescriptor_t activation,
                                           cudnnActivationMode_t *mode, cudnnNanPropagation_t *nans,
                                           double *coefficient)
{
    REQUIRE(activation);
    GIVE(mode, activation->mode);
    GIVE(nans, activation->nans);
    GIVE(coefficient, activation->coefficient);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetActivationDescriptorSwishBeta(cudnnActivationDescriptor_t activation,
                                                    double beta)
{
    REQUIRE(activation);
    activation->swish_beta = beta;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetActivationDescriptorSwishBeta(cudnnActivationDescriptor_t activation,
                                                    double *beta)
{
    REQUIRE(activation && beta);
    *beta = activation->swish_beta;
    return CUDNN_STATUS_SUCCESS;
}

static ActivationJob activation_job(const Activation *activation, const Tensor *x, Blend blend,
                                    const Tensor *out)
{
    bool is_swish = activation->mode == CUDNN_ACTIVATION_SWISH;
    return (ActivationJob){.out = array_of(out),
                           .x = array_of(x),
                           .mode = activation->mode,
                           .propagates_nans = activation->nans,
                           .coefficient =
                               is_swish ? activation->swish_beta : activation->coefficient,
                           .blend = blend};
}

cudnnStatus_t activate(Queue queue, const Activation *activation, const Tensor *x, Blend blend,
                       const Tensor *y)
{
    ActivationJob job = activation_job(activation, x, blend, y);
    return launch_elementwise(queue, "dnn_activate", OPERANDS(y, x), &job);
}

cudnnStatus_t activate_backward(const LayerCall *call, const Activation *activation)
{
    ActivationJob job = activation_job(activation, &call->x, call->blend, &call->out);
    job.y = array_of(&call->y);
    job.dy = array_of(&call->dy);
    return launch_elementwise(call->queue, "dnn_activate_backward",
                              OPERANDS(&call->out, &call->x, &call->y, &call->dy), &job);
}

cudnnStatus_t cudnnActivationForward(cudnnHandle_t handle, cudnnActivationDescriptor_t activation,
                                     const void *alpha, cudnnTensorDescriptor_t x_desc,
                                     const void *x, const void *beta,
                                     cudnnTensorDescriptor_t y_desc, void *y)
{
    LayerCall call;
    REQUIRE(activation && activation->mode != CUDNN_ACTIVATION_IDENTITY);
    TRY(begin_forward(&call, handle, alpha, beta, GIVEN(x), GIVEN(y)));
    return activate(call.queue, activation, &call.x, call.blend, &call.out);
}

cudnnStatus_t cudnnActivationBackward(cudnnHandle_t handle, cudnnActivationDescriptor_t activation,
                                      const void *alpha, cudnnTensorDescriptor_t y_desc,
                                      const void *y, cudnnTensorDescriptor_t dy_desc,
                                      const void *dy, cudnnTensorDescriptor_t x_desc, const void *x,
                                      const void *beta, cudnnTensorDescriptor_t dx_desc, void *dx)
{
    LayerCall call;
    REQUIRE(activation && activation->mode != CUDNN_ACTIVATION_IDENTITY);
    TRY(begin_backward(&call, handle, alpha, beta, GIVEN(x), GIVEN(y), GIVEN(dy), GIVEN(dx)));
    return activate_backward(&call, activation);
}

// Softmax

// FAST is computed as ACCURATE is.
static cudnnStatus_t softmax(const LayerCall *call, cudnnSoftmaxAlgorithm_t algorithm,
                             cudnnSoftmaxMode_t mode, const Tensor *dy)
{
    REQUIRE_AT_MOST(algorithm, CUDNN_SOFTMAX_LOG);
    REQUIRE_AT_MOST(mode, CUDNN_SOFTMAX_MODE_CHANNEL);
    Tensor kept = call->x;
    for (int i = 1; i < kept.rank; i++)
        if (i == 1 || mode == CUDNN_SOFTMAX_MODE_INSTANCE)
            kept.sizes[i] = 1;
    Fold fold = fold_of(&kept, OPERANDS(&call->x, &call->out, dy));
    SoftmaxJob job = {array_of(&call->x), array_of(&call->out), dy ? array_of(dy) : (Array){0},
                      algorithm == CUDNN_SOFTMAX_LOG, call->blend};
    return launch_warps(call->queue, &folding_kernels, dy ? "dnn_softmax_backward" : "dnn_softmax",
                        fold.kept.pieces, ARGUMENTS(&fold, &job));
}

cudnnStatus_t cudnnSoftmaxForward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm,
                                  cudnnSoftmaxMode_t mode, const void *alpha,
                                  cudnnTensorDescriptor_t x_desc, const void *x, const void *beta,
                                  cudnnTensorDescriptor_t y_desc, void *y)
{
    LayerCall call;
    TRY(begin_forward(&call, handle, alpha, beta, GIVEN(x), GIVEN(y)));
    return softmax(&call, algorithm, mode, NULL);
}

cudnnStatus_t cudnnSoftmaxBackward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm,
                                   cudnnSoftmaxMode_t mode, const void *alpha,
                                   cudnnTensorDescriptor_t y_desc, const void *y,
                                   cudnnTensorDescriptor_t dy_desc, const void *dy,
                                   const void *beta, cudnnTensorDescriptor_t dx_desc, void *dx)
{
    LayerCall call;
    TRY(begin_backward(&call, handle, alpha, beta, GIVEN(y), GIVEN(y), GIVEN(dy), GIVEN(dx)));
    return softmax(&call, algorithm, mode, &call.dy);
}

// Local response normalisation

typedef struct cudnnLRNStruct {
    unsigned width;
    double factor, power, k;
} Lrn;

DEFINE_DESCRIPTOR(LRN, .width = 5, .factor = 1e-4, .power = 0.75, .k = 2)

cudnnStatus_t cudnnSetLRNDescriptor(cudnnLRNDescriptor_t lrn, unsigned width, double factor,
                                    double power, double k)
{
    REQUIRE(lrn && width >= CUDNN_LRN_MIN_N && width <= CUDNN_LRN_MAX_N);
    REQUIRE(k >= CUDNN_LRN_MIN_K && power >= CUDNN_LRN_MIN_BETA);
    *lrn = (Lrn){width, factor, power, k};
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetLRNDescriptor(cudnnLRNDescriptor_t lrn, unsigned *width, double *factor,
                                    double *power, double *k)
{
    REQUIRE(lrn);
    GIVE(width, lrn->width);
    GIVE(factor, lrn->factor);
    GIVE(power, lrn->power);
    GIVE(k, lrn->k);
    return CUDNN_STATUS_SUCCESS;
}

static cudnnStatus_t normalize_locally(const LayerCall *call, const Lrn *lrn, cudnnLRNMode_t mode,
                                       const char *kernel)
{
    REQUIRE(lrn && mode == CUDNN_LRN_CROSS_CHANNEL_DIM1);
    REQUIRE(call->out.data != call->x.data);
    int channels = call->x.sizes[1];
    LrnJob job = {.out = array_of(&call->out),
                  .x = array_of(&call->x),
                  .y = array_of(&call->y),
                  .dy = array_of(&call->dy),
                  .channels = channels,
                  .behind = (lrn->width - 1) / 2,
                  .ahead = lrn->width / 2,
                  .k = lrn->k,
                  .factor = lrn->factor / lrn->width,
                  .power = lrn->power,
                  .blend = call->blend};
    Tensor channel = {.sizes[1] = channels, .strides[1] = 1};
    Walk walk =
        walk_of(call->out.sizes, OPERANDS(&call->out, &call->x, &call->y, &call->dy, &channel));
    return launch_warps(
        call->queue, &elementwise_kernels, kernel, walk.pieces,
        ARGUMENTS(&walk, &job, &call->x.strides[1], &call->y.strides[1], &call->dy.strides[1]));
}

cudnnStatus_t cudnnLRNCrossChannelForward(cudnnHandle_t handle, cudnnLRNDescriptor_t lrn,
                                          cudnnLRNMode_t mode, const void *alpha,
                                          cudnnTensorDescriptor_t x_desc, const void *x,
                                          const void *beta, cudnnTensorDescriptor_t y_desc, void *y)
{
    LayerCall call = {0};
    TRY(begin_forward(&call, handle, alpha, beta, GIVEN(x), GIVEN(y)));
    return normalize_locally(&call, lrn, mode, "dnn_lrn");
}

cudnnStatus_t cudnnLRNCrossChannelBackward(cudnnHandle_t handle, cudnnLRNDescriptor_t lrn,
                                           cudnnLRNMode_t mode, const void *alpha,
                                           cudnnTensorDescriptor_t y_desc, const void *y,
                                           cudnnTensorDescriptor_t dy_desc, const void *dy,
                                           cudnnTensorDescriptor_t x_desc, const void *x,
                                           const void *beta, cudnnTensorDescriptor_t dx_desc,
                                           void *dx)
{
    LayerCall call;
    TRY(begin_backward(&call, handle, alpha, beta, GIVEN(x), GIVEN(y), GIVEN(dy), GIVEN(dx)));
    REQUIRE(dx != dy && dx != y);
    return normalize_locally(&call, lrn, mode, "dnn_lrn_backward");
}

// Dropout

typedef struct cudnnDropoutStruct {
    float probability;
    DropoutState *state;
    unsigned long long seed;
} Dropout;

DEFINE_DESCRIPTOR(Dropout, 0)

cudnnStatus_t cudnnDropoutGetStatesSize(cudnnHandle_t handle, size_t *bytes)
{
    REQUIRE(handle && bytes);
    *bytes = sizeof(DropoutState);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnDropoutGetReserveSpaceSize(cudnnTensorDescriptor_t x_desc, size_t *bytes)
{
    REQUIRE(x_desc && bytes);
    *bytes = sizeof(MaskKey);
    return CUDNN_STATUS_SUCCESS;
}

// Without states, only the probability changes.
cudnnStatus_t cudnnRestoreDropoutDescriptor(cudnnDropoutDescriptor_t dropout, cudnnHandle_t handle,
                                            float probability, void *states, size_t state_bytes,
                                            unsigned long long seed)
{
    REQUIRE(dropout && handle && probability >= 0 && probability <= 1);
    if (states) {
        REQUIRE(state_bytes >= sizeof(DropoutState) &&
                (uintptr_t)states % _Alignof(DropoutState) == 0);
        dropout->state = states;
        dropout->seed = seed;
    }
    dropout->probability = probability;
    return CUDNN_STATUS_SUCCESS;
}

static cudnnStatus_t launch_one_thread(Queue queue, const char *name, const void **arguments)
{
    Launch launch = {.grid = {1}, .block = {1}};
    return status_of(kernel_launch(queue, &elementwise_kernels, name, launch, arguments));
}

cudnnStatus_t cudnnSetDropoutDescriptor(cudnnDropoutDescriptor_t dropout, cudnnHandle_t handle,
                                        float probability, void *states, size_t state_bytes,
                                        unsigned long long seed)
{
    Queue queue;
    TRY(enter(handle, &queue));
    TRY(cudnnRestoreDropoutDescriptor(dropout, handle, probability, states, state_bytes, seed));
    return states ? launch_one_thread(queue, "dnn_seed_dropout", ARGUMENTS(&states, &seed))
                  : CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetDropoutDescriptor(cudnnDropoutDescriptor_t dropout, cudnnHandle_t handle,
                                        float *probability, void **states, unsigned long long *seed)
{
    REQUIRE(dropout && handle);
    GIVE(probability, dropout->probability);
    GIVE(states, dropout->state);
    GIVE(seed, dropout->seed);
    return CUDNN_STATUS_SUCCESS;
}

static cudnnStatus_t drop(cudnnHandle_t handle, const Dropout *dropout, Given from, Given to,
                          MaskKey *key, size_t key_bytes, bool draws_mask)
{
    LayerCall call;
    TRY(begin_forward(&call, handle, &OVERWRITE.alpha, &OVERWRITE.beta, from, to));
    REQUIRE(dropout && key && key_bytes >= sizeof *key && (uintptr_t)key % _Alignof(MaskKey) == 0);
    float probability = dropout->probability;
    if (probability == 0)
        return blend_into(call.queue, &call.x, OVERWRITE, &call.out);
    if (draws_mask) {
        REQUIRE(dropout->state);
        TRY(launch_one_thread(call.queue, "dnn_draw_mask", ARGUMENTS(&dropout->state, &key)));
    }
    DropoutJob job = {array_of(&call.out), array_of(&call.x), key, probability * 0x1p31,
                      probability < 1 ? 1 / (1 - probability) : 0};
    Tensor numbering = call.x;
    tensor_pack(&numbering, CUDNN_TENSOR_NCHW);
    return launch_elementwise(call.queue, "dnn_drop", OPERANDS(&call.out, &call.x, &numbering),
                              &job);
}

cudnnStatus_t cudnnDropoutForward(cudnnHandle_t handle, cudnnDropoutDescriptor_t dropout,
                                  cudnnTensorDescriptor_t x_desc, const void *x,
                                  cudnnTensorDescriptor_t y_desc, void *y, void *reserve,
                                  size_t reserve_bytes)
{
    return drop(handle, dropout, GIVEN(x), GIVEN(y), reserve, reserve_bytes, true);
}

cudnnStatus_t cudnnDropoutBackward(cudnnHandle_t handle, cudnnDropoutDescriptor_t dropout,
                                   cudnnTensorDescriptor_t dy_desc, const void *dy,
                                   cudnnTensorDescriptor_t dx_desc, void *dx, void *reserve,
                                   size_t reserve_bytes)
{
    return drop(handle, dropout, GIVEN(dy), GIVEN(dx), reserve, reserve_bytes, false);
}
