// A convolution's calls: their checks, the choice of a way to compute it, and the queries about
// that.
#include "dnn/convolution.h"

#include "dnn/convolution_settings.h"

#include <string.h>

// The descriptors of a call, by Role.
typedef struct {
    cudnnHandle_t handle;
    Direction direction;
    const Settings *settings;
    const Tensor *tensors[ROLE_COUNT];
} Request;

// Checks the request. The images have no data yet.
static cudnnStatus_t describe(const Request *request, Queue *queue, Convolution *convolution)
{
    TRY(enter(request->handle, queue));
    for (Role role = 0; role < ROLE_COUNT; role++) {
        TRY(tensor_check(request->tensors[role]));
        REQUIRE(request->tensors[role]->type == request->tensors[0]->type);
    }
    Direction direction = request->direction;
    const Settings *settings = request->settings;
    const Tensor *x = request->tensors[direction == BACKWARD_DATA ? OUTPUT : FIRST_INPUT];
    const Tensor *y = request->tensors[direction == FORWARD ? OUTPUT : SECOND_INPUT];
    const Tensor *w = request->tensors[direction == FORWARD         ? SECOND_INPUT
                                       : direction == BACKWARD_DATA ? FIRST_INPUT
                                                                    : OUTPUT];
    Tensor expected;
    Window window;
    TRY(find_output(settings, x, w, &window, &expected));
    REQUIRE(y->rank == x->rank && tensor_has_sizes(y, &expected));
    if (settings->compute_type != CUDNN_DATA_FLOAT && settings->compute_type != x->type)
        return unsupported("convolutions that compute in neither float nor their tensors' type");
    *convolution = (Convolution){
        direction,
        {image_of(x), image_of(w), image_of(y), window, settings->groups, OVERWRITE},
        .allows_tf32 = settings->math != CUDNN_FMA_MATH && !queue->device->forbids_tf32};
    return CUDNN_STATUS_SUCCESS;
}

// A true convolution is a correlation with the filter read backwards.
static void reverse_taps(Image *w)
{
    for (int i = 2; i < IMAGE_RANK; i++) {
        w->array = array_at(w->array, (int64_t)(w->sizes[i] - 1) * w->strides[i]);
        w->strides[i] *= w->sizes[i] > 1 ? -1 : 1;
    }
}

static cudnnStatus_t attach(const Request *request, const void *const data[ROLE_COUNT],
                            Convolution *convolution)
{
    for (Role role = 0; role < ROLE_COUNT; role++) {
        Tensor tensor;
        TRY(tensor_bind(&tensor, request->tensors[role], data[role], NULL));
        *image_in(convolution, role) = image_of(&tensor);
    }
    if (request->settings->mode == CUDNN_CONVOLUTION)
        reverse_taps(&convolution->job.w);
    return CUDNN_STATUS_SUCCESS;
}

// Computing

static cudnnStatus_t convolve_directly(Queue queue, Convolution *convolution)
{
    static const char *const KERNELS[] = {"dnn_convolve", "dnn_convolve_backward_data",
                                          "dnn_convolve_backward_filter"};
    Image one_channel = convolution->job.y;
    one_channel.sizes[1] = 1;
    Domain outputs = domain_of(image_in(convolution, OUTPUT)), pixels = domain_of(&one_channel);
    uint64_t warps =
        divide_up(outputs.count, convolution->direction == BACKWARD_FILTER ? 1 : LANES);
    return launch_warps(queue, &windows_kernels, KERNELS[convolution->direction], warps,
                        ARGUMENTS(&outputs, &convolution->job, &pixels));
}

static cudnnStatus_t compute(Queue queue, Convolution *convolution, Workspace workspace)
{
    cudnnStatus_t status = queue.device->runs_native
                               ? native_convolve(queue, convolution)
                               : implicit_convolve(queue, convolution, workspace);
    return status == DECLINED ? convolve_directly(queue, convolution) : status;
}

static const int ALGORITHM_COUNTS[] = {CUDNN_CONVOLUTION_FWD_ALGO_COUNT,
                                       CUDNN_CONVOLUTION_BWD_DATA_ALGO_COUNT,
                                       CUDNN_CONVOLUTION_BWD_FILTER_ALGO_COUNT};

static cudnnStatus_t prepare(const Request *request, int algorithm,
                             const void *const data[ROLE_COUNT], Queue *queue,
                             Convolution *convolution)
{
    TRY(describe(request, queue, convolution));
    REQUIRE(algorithm >= 0 && algorithm < ALGORITHM_COUNTS[request->direction]);
    return attach(request, data, convolution);
}

static cudnnStatus_t convolve(const Request *request, int algorithm,
                              const void *const data[ROLE_COUNT], const void *alpha,
                              const void *beta, Workspace workspace)
{
    Queue queue;
    Convolution convolution;
    TRY(prepare(request, algorithm, data, &queue, &convolution));
    TRY(read_blend(alpha, beta, &convolution.job.blend));
    return compute(queue, &convolution, workspace);
}

cudnnStatus_t cudnnConvolutionBiasActivationForward(
    cudnnHandle_t handle, const void *alpha, cudnnTensorDescriptor_t x_desc, const void *x,
    cudnnFilterDescriptor_t w_desc, const void *w, cudnnConvolutionDescriptor_t convolution,
    cudnnConvolutionFwdAlgo_t algorithm, void *workspace, size_t workspace_bytes,
    const void *z_factor, cudnnTensorDescriptor_t z_desc, const void *z,
    cudnnTensorDescriptor_t bias_desc, const void *bias, cudnnActivationDescriptor_t activation,
    cudnnTensorDescriptor_t y_desc, void *y)
{
    Request request = {handle, FORWARD, convolution, {x_desc, tensor_of_filter(w_desc), y_desc}};
    Workspace space = workspace_at(workspace, workspace_bytes);
    Queue queue;
    Convolution product;
    Blend factors;
    Tensor out, addend, biases;
    TRY(prepare(&request, algorithm, ARGUMENTS(x, w, y), &queue, &product));
    TRY(read_blend(alpha, z_factor, &factors));
    TRY(tensor_bind(&out, y_desc, y, NULL));
    TRY(tensor_bind(&addend, z_desc, z, &out));
    TRY(tensor_bind(&biases, bias_desc, bias, NULL));
    REQUIRE(activation && biases.sizes[1] == out.sizes[1] && tensor_repeats_to(&biases, &out));

    CombineJob start = {.y = array_of(&out),
                        .a = array_of(&biases),
                        .b = factors.beta != 0 ? array_of(&addend) : (Array){0},
                        .op = CUDNN_OP_TENSOR_ADD,
                        .a_factor = 1,
                        .b_factor = factors.beta};
    TRY(launch_elementwise(queue, "dnn_combine", OPERANDS(&out, &biases, &addend), &start));
    product.job.blend = (Blend){factors.alpha, 1};
    TRY(compute(queue, &product, space));
    if (activation->mode == CUDNN_ACTIVATION_IDENTITY)
        return CUDNN_STATUS_SUCCESS;
    return activate(queue, activation, &out, OVERWRITE, &out);
}

// Queries

// Two algorithms are offered, which differ only in whose memory they work in.
enum { WITHOUT_WORKSPACE, WITH_WORKSPACE };

static cudnnStatus_t find_workspace(const Request *request, int algorithm, size_t *bytes)
{
    Queue queue;
    Convolution convolution;
    TRY(describe(request, &queue, &convolution));
    REQUIRE(bytes && algorithm >= 0 && algorithm < ALGORITHM_COUNTS[request->direction]);
    if (request->settings->mode == CUDNN_CONVOLUTION)
        reverse_taps(&convolution.job.w);
    bool has_use = algorithm != WITHOUT_WORKSPACE && !queue.device->runs_native;
    *bytes = has_use ? implicit_workspace_bytes(queue.device, &convolution) : 0;
    return CUDNN_STATUS_SUCCESS;
}

// The three directions' results have one layout.
typedef cudnnConvolutionFwdAlgoPerf_t Performance;

static cudnnStatus_t list_algorithms(const Request *request, size_t most_bytes, float time,
                                     int capacity, int *count, void *results)
{
    size_t bytes;
    TRY(find_workspace(request, WITH_WORKSPACE, &bytes));
    REQUIRE(capacity > 0 && count && results);
    *count = 0;
    for (int algorithm = bytes <= most_bytes ? WITH_WORKSPACE : WITHOUT_WORKSPACE;
         algorithm >= 0 && *count < capacity; algorithm--) {
        Performance result = {.algo = algorithm,
                              .time = time,
                              .memory = algorithm == WITH_WORKSPACE ? bytes : 0,
                              .determinism = CUDNN_DETERMINISTIC,
                              .mathType = request->settings->math};
        memcpy((Performance *)results + (*count)++, &result, sizeof result);
    }
    return CUDNN_STATUS_SUCCESS;
}

static cudnnStatus_t choose_algorithm(const Request *request, int preference, size_t most_bytes,
                                      unsigned *algorithm)
{
    size_t bytes;
    TRY(find_workspace(request, WITH_WORKSPACE, &bytes));
    REQUIRE(algorithm);
    REQUIRE_AT_MOST(preference, CUDNN_CONVOLUTION_FWD_SPECIFY_WORKSPACE_LIMIT);
    bool fits =
        preference == CUDNN_CONVOLUTION_FWD_PREFER_FASTEST ||
        (preference == CUDNN_CONVOLUTION_FWD_SPECIFY_WORKSPACE_LIMIT && bytes <= most_bytes);
    *algorithm = fits ? WITH_WORKSPACE : WITHOUT_WORKSPACE;
    return CUDNN_STATUS_SUCCESS;
}

static void destroy_event(CUevent *event)
{
    if (*event)
        driver.cuEventDestroy(*event);
}

// The time is that of a second run, since the first may have to load its kernels.
static cudnnStatus_t time_algorithms(const Request *request, const void *const data[ROLE_COUNT],
                                     Workspace workspace, size_t most_bytes, int capacity,
                                     int *count, void *results)
{
    Queue queue;
    Convolution convolution;
    __attribute__((cleanup(destroy_event))) CUevent began = NULL;
    __attribute__((cleanup(destroy_event))) CUevent ended = NULL;
    float time;
    TRY(prepare(request, WITH_WORKSPACE, data, &queue, &convolution));
    REQUIRE(capacity > 0 && count && results);
    TRY(status_of(driver.cuEventCreate(&began, 0)));
    TRY(status_of(driver.cuEventCreate(&ended, 0)));
    for (int run = 0; run < 2; run++) {
        TRY(status_of(driver.cuEventRecord(began, queue.stream)));
        TRY(compute(queue, &convolution, workspace));
    }
    TRY(status_of(driver.cuEventRecord(ended, queue.stream)));
    TRY(status_of(driver.cuEventSynchronize(ended)));
    TRY(status_of(driver.cuEventElapsedTime(&time, began, ended)));
    return list_algorithms(request, most_bytes, time, capacity, count, results);
}

static cudnnStatus_t time_on_zeros(const Request *request, int capacity, int *count, void *results)
{
    Queue queue;
    Convolution convolution;
    TRY(describe(request, &queue, &convolution));
    size_t starts[ROLE_COUNT + 1] = {0};
    for (Role role = 0; role < ROLE_COUNT; role++)
        starts[role + 1] =
            starts[role] + align_up(tensor_bytes(request->tensors[role]), SCRATCH_ALIGNMENT);
    SCRATCH(tensors);
    TRY(borrow(queue, starts[ROLE_COUNT], &tensors));
    char *zeros = tensors.data;
    TRY(status_of(driver.cuMemsetD8Async((CUdeviceptr)zeros, 0, starts[OUTPUT], queue.stream)));
    return time_algorithms(request,
                           ARGUMENTS(zeros, zeros + starts[SECOND_INPUT], zeros + starts[OUTPUT]),
                           (Workspace){0}, SIZE_MAX, capacity, count, results);
}

static cudnnStatus_t count_algorithms(cudnnHandle_t handle, Direction direction, int *count)
{
    REQUIRE(handle && count);
    *count = ALGORITHM_COUNTS[direction];
    return CUDNN_STATUS_SUCCESS;
}

// The entry points of each direction

#define DIRECTION_FWD FORWARD
#define DIRECTION_BWD_DATA BACKWARD_DATA
#define DIRECTION_BWD_FILTER BACKWARD_FILTER

// A filter begins with its tensor.
#define REQUEST(DIR)                                               \
    &(Request)                                                     \
    {                                                              \
        handle, DIRECTION_##DIR, convolution,                      \
        {                                                          \
            (Tensor *)a_desc, (Tensor *)b_desc, (Tensor *)out_desc \
        }                                                          \
    }

#define DEFINE_DIRECTION(Name, Dir, DIR, A, B, Out)                                                \
    cudnnStatus_t cudnnGetConvolution##Name##AlgorithmMaxCount(cudnnHandle_t handle, int *count)   \
    {                                                                                              \
        return count_algorithms(handle, DIRECTION_##DIR, count);                                   \
    }                                                                                              \
    cudnnStatus_t cudnnGetConvolution##Name##Algorithm(                                            \
        cudnnHandle_t handle, A a_desc, B b_desc, cudnnConvolutionDescriptor_t convolution,        \
        Out out_desc, cudnnConvolution##Dir##Preference_t preference, size_t most_bytes,           \
        cudnnConvolution##Dir##Algo_t *algorithm)                                                  \
    {                                                                                              \
        return choose_algorithm(REQUEST(DIR), preference, most_bytes, algorithm);                  \
    }                                                                                              \
    cudnnStatus_t cudnnGetConvolution##Name##Algorithm_v7(                                         \
        cudnnHandle_t handle, A a_desc, B b_desc, cudnnConvolutionDescriptor_t convolution,        \
        Out out_desc, int capacity, int *count, cudnnConvolution##Dir##AlgoPerf_t *results)        \
    {                                                                                              \
        return list_algorithms(REQUEST(DIR), SIZE_MAX, -1, capacity, count, results);              \
    }                                                                                              \
    cudnnStatus_t cudnnFindConvolution##Name##Algorithm(                                           \
        cudnnHandle_t handle, A a_desc, B b_desc, cudnnConvolutionDescriptor_t convolution,        \
        Out out_desc, int capacity, int *count, cudnnConvolution##Dir##AlgoPerf_t *results)        \
    {                                                                                              \
        return time_on_zeros(REQUEST(DIR), capacity, count, results);                              \
    }                                                                                              \
    cudnnStatus_t cudnnFindConvolution##Name##AlgorithmEx(                                         \
        cudnnHandle_t handle, A a_desc, const void *a, B b_desc, const void *b,                    \
        cudnnConvolutionDescriptor_t convolution, Out out_desc, void *out, int capacity,           \
        int *count, cudnnConvolution##Dir##AlgoPerf_t *results, void *workspace,                   \
        size_t workspace_bytes)                                                                    \
    {                                                                                              \
        return time_algorithms(REQUEST(DIR), ARGUMENTS(a, b, out),                                 \
                               workspace_at(workspace, workspace_bytes), workspace_bytes,          \
                               capacity, count, results);                                          \
    }                                                                                              \
    cudnnStatus_t cudnnGetConvolution##Name##WorkspaceSize(                                        \
        cudnnHandle_t handle, A a_desc, B b_desc, cudnnConvolutionDescriptor_t convolution,        \
        Out out_desc, cudnnConvolution##Dir##Algo_t algorithm, size_t *bytes)                      \
    {                                                                                              \
        return find_workspace(REQUEST(DIR), algorithm, bytes);                                     \
    }                                                                                              \
    cudnnStatus_t cudnnConvolution##Name(                                                          \
        cudnnHandle_t handle, const void *alpha, A a_desc, const void *a, B b_desc, const void *b, \
        cudnnConvolutionDescriptor_t convolution, cudnnConvolution##Dir##Algo_t algorithm,         \
        void *workspace, size_t workspace_bytes, const void *beta, Out out_desc, void *out)        \
    {                                                                                              \
        return convolve(REQUEST(DIR), algorithm, ARGUMENTS(a, b, out), alpha, beta,                \
                        workspace_at(workspace, workspace_bytes));                                 \
    }

__CUDNN_DIRECTIONS(DEFINE_DIRECTION)
