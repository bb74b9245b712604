// A convolution on the CPU device. It is cut into a slice for each worker, by images and by output
// channels, and each worker has oneDNN compute its own.
#include "dnn/native/onednn.h"
#include "dnn/native/ranges.h"

#include <math.h>

enum {
    CHANNEL_GRAIN = 16,       // oneDNN's widest block
    LEAST_PRODUCTS = 1 << 18, // that are worth another worker
    CACHED_FLOATS = 1 << 17,  // of the images that are copied and convolved in one go
};

// `count` things in `slices` runs, of which only the last may be shorter.
typedef struct {
    int count, length, slices;
} Cut;

typedef struct {
    const OnednnPlan *plan;
    int images; // that the plan takes at a time
} SlicePlan;

typedef struct {
    Convolution whole; // of floats, and overwriting its output
    Cut images, channels;
    int64_t partial_floats; // from one slice of images to the next, in the sums for dw
    SlicePlan plans[2][2];  // by whether a slice is the last of the images, and of the channels
    char *buffers;
    size_t buffer_bytes;
} Task;

static uint64_t count_of(const Image *image)
{
    Tensor tensor = tensor_of_image(image);
    return tensor_count(&tensor);
}

// Slices

static Cut cut_of(int count, int slices, int grain)
{
    int length = min_u64(align_up(divide_up(count, slices), grain), count);
    return (Cut){count, length, divide_up(count, length)};
}

static int length_of(Cut cut, int slice)
{
    return min_u64(cut.length, cut.count - slice * cut.length);
}

// Keeps `length` runs of `unit` along a dimension, from run `first`.
static void narrow(Image *image, int dimension, int64_t first, int length, int unit)
{
    image->array = array_at(image->array, first * unit * image->strides[dimension]);
    image->sizes[dimension] = length * unit;
}

// With several groups, it is they that are cut in place of the channels.
static Convolution slice_of(const Task *task, int image_slice, int channel_slice)
{
    Convolution slice = task->whole;
    ConvolutionJob *job = &slice.job;
    int first = image_slice * task->images.length, length = length_of(task->images, image_slice);
    narrow(&job->x, 0, first, length, 1);
    narrow(&job->y, 0, first, length, 1);
    job->w.array = array_at(job->w.array, image_slice * task->partial_floats);

    first = channel_slice * task->channels.length,
    length = length_of(task->channels, channel_slice);
    if (job->groups == 1 && slice.direction == BACKWARD_DATA) {
        narrow(&job->x, 1, first, length, 1);
        narrow(&job->w, 1, first, length, 1);
        return slice;
    }
    int unit = job->w.sizes[0] / task->channels.count;
    narrow(&job->y, 1, first, length, unit);
    narrow(&job->w, 0, first, length, unit);
    if (job->groups > 1) {
        narrow(&job->x, 1, first, length, job->w.sizes[1]);
        job->groups = length;
    }
    return slice;
}

// Takes the cut whose largest slice costs least, in its products and in the floats that it copies.
static void choose_cuts(Task *task, unsigned workers)
{
    enum { PRODUCTS_PER_COPY = 24 };
    const ConvolutionJob *job = &task->whole.job;
    Direction direction = task->whole.direction;
    int channels = job->groups > 1 ? job->groups : job->w.sizes[direction == BACKWARD_DATA];
    int grain = job->groups == 1 || job->w.sizes[1] == 1 ? CHANNEL_GRAIN : 1;
    uint64_t weights_per_output = count_of(&job->w) / job->w.sizes[0];
    double products = (double)count_of(&job->y) * weights_per_output;
    workers = fmax(1, fmin(workers, products / LEAST_PRODUCTS));

    Task trial = *task;
    double least = INFINITY;
    for (unsigned across = 1; across <= workers; across++) {
        trial.channels = cut_of(channels, across, grain);
        trial.images = cut_of(job->x.sizes[0], workers / trial.channels.slices, 1);
        ConvolutionJob slice = slice_of(&trial, 0, 0).job;
        bool sums_slices = direction == BACKWARD_FILTER && trial.images.slices > 1;
        double copies =
            count_of(&slice.x) + count_of(&slice.y) + count_of(&slice.w) * (sums_slices ? 3 : 1);
        double cost =
            products * trial.images.length / trial.images.count * trial.channels.length / channels +
            PRODUCTS_PER_COPY * copies;
        if (cost < least)
            least = cost, *task = trial;
    }
}

// A few images at a time stay in the cache from one layout to the next. dw needs them all at once.
static SlicePlan plan_slice(Convolution slice)
{
    ConvolutionJob *job = &slice.job;
    int all = job->x.sizes[0], images = all;
    uint64_t per_image = (count_of(&job->x) + count_of(&job->y)) / all;
    if (slice.direction != BACKWARD_FILTER)
        images = min_u64(all, max_u64(max_u64(CACHED_FLOATS, count_of(&job->w)) / per_image, 1));
    while (all % images)
        images--;
    job->x.sizes[0] = job->y.sizes[0] = images;
    return (SlicePlan){onednn_plan(&slice), images};
}

static bool plan_slices(Task *task)
{
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++) {
            SlicePlan *planned = &task->plans[i][j];
            *planned = plan_slice(
                slice_of(task, i * (task->images.slices - 1), j * (task->channels.slices - 1)));
            if (!planned->plan)
                return false;
            task->buffer_bytes = max_u64(task->buffer_bytes, onednn_buffer_bytes(planned->plan));
        }
    return true;
}

// The task

static void run_slice(const void *arguments, uint64_t part)
{
    const Task *task = arguments;
    int i = part / task->channels.slices, j = part % task->channels.slices;
    Convolution slice = slice_of(task, i, j);
    SlicePlan planned = task->plans[i == task->images.slices - 1][j == task->channels.slices - 1];
    float *data[ROLE_COUNT];
    int64_t steps[ROLE_COUNT];
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Image *image = image_in(&slice, role);
        data[role] = image->array.data;
        steps[role] = image == &slice.job.w ? 0 : (int64_t)planned.images * image->strides[0];
    }
    onednn_run(planned.plan, data, steps, slice.job.x.sizes[0] / planned.images,
               task->buffers + part * task->buffer_bytes);
}

static void list_ranges(const void *arguments, NativeVisitor *visit, void *state)
{
    const Task *task = arguments;
    Convolution whole = task->whole;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        Tensor tensor = tensor_of_image(image_in(&whole, role));
        if (role == OUTPUT && task->partial_floats) {
            tensor.sizes[IMAGE_RANK] = task->images.slices;
            tensor.strides[IMAGE_RANK] = task->partial_floats;
        }
        if (!list_tensor(&tensor, role != OUTPUT, role == OUTPUT, visit, state))
            return;
    }
}

// What oneDNN cannot take as it is goes through floats in scratch memory.

static bool is_plain(const Image *image)
{
    for (int i = 0; i < IMAGE_RANK; i++)
        if (image->strides[i] < 0)
            return false;
    return !image->array.is_half;
}

cudnnStatus_t native_convolve(Queue queue, const Convolution *convolution)
{
    if (!onednn_is_present())
        return DECLINED;
    Task task = {.whole = *convolution};
    choose_cuts(&task, queue.device->multiprocessors);
    Blend blend = convolution->job.blend;
    int partials = convolution->direction == BACKWARD_FILTER ? task.images.slices : 1;

    Tensor given[ROLE_COUNT], staged[ROLE_COUNT];
    size_t starts[ROLE_COUNT + 1] = {0};
    bool is_staged[ROLE_COUNT];
    for (Role role = 0; role < ROLE_COUNT; role++) {
        Image *image = image_in(&task.whole, role);
        given[role] = tensor_of_image(image);
        staged[role] = tensor_of_floats(&given[role], image->array.data);
        is_staged[role] = !is_plain(image) ||
                          (role == OUTPUT && (blend.alpha != 1 || blend.beta != 0 || partials > 1));
        uint64_t floats = is_staged[role] ? count_of(image) * (role == OUTPUT ? partials : 1) : 0;
        starts[role + 1] = starts[role] + align_up(floats * sizeof(float), SCRATCH_ALIGNMENT);
        if (floats > INT32_MAX)
            return DECLINED;
        if (is_staged[role])
            *image = image_of(&staged[role]);
    }
    if (!plan_slices(&task))
        return DECLINED;

    uint64_t parts = (uint64_t)task.images.slices * task.channels.slices;
    SCRATCH(scratch);
    TRY(borrow(queue, starts[ROLE_COUNT] + parts * task.buffer_bytes, &scratch));
    task.buffers = (char *)scratch.data + starts[ROLE_COUNT];
    task.partial_floats = partials > 1 ? count_of(&convolution->job.w) : 0;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (!is_staged[role])
            continue;
        image_in(&task.whole, role)->array.data = staged[role].data =
            (char *)scratch.data + starts[role];
        if (role != OUTPUT)
            TRY(blend_into(queue, &given[role], OVERWRITE, &staged[role]));
    }
    NativeTask native = {"cuDNN convolution", run_slice, parts, list_ranges, &task, sizeof task};
    TRY(status_of(native_launch(queue, &native)));

    Tensor *sums = &staged[OUTPUT];
    if (partials == 1)
        return is_staged[OUTPUT] ? blend_into(queue, sums, blend, &given[OUTPUT])
                                 : CUDNN_STATUS_SUCCESS;
    sums->sizes[sums->rank] = partials;
    sums->strides[sums->rank++] = task.partial_floats;
    return sum_into(queue, sums, blend, &given[OUTPUT]);
}
