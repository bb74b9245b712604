// Makes, keeps and runs the plans of oneDNN's convolutions.
#include "dnn/native/onednn.h"

#include "dnn/native/dnnl.h"

#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <string.h>

// oneDNN's static objects may end before the program's, whose destructors may yet convolve.
static atomic_bool has_ended;

static void note_end(void)
{
    has_ended = true;
}

bool onednn_is_present(void)
{
    return !has_ended && dnnl_load();
}

// The device's workers are the only threads. OpenMP's count belongs to the calling thread, so the
// program's own use of OpenMP, or of oneDNN, keeps its threads.
#define ON_THIS_THREAD __attribute__((cleanup(restore_threads))) int threads = forgo_threads()

static int forgo_threads(void)
{
    if (!dnnl.set_threads)
        return 0;
    int threads = dnnl.get_threads();
    dnnl.set_threads(1);
    return threads;
}

static void restore_threads(const int *threads)
{
    if (dnnl.set_threads)
        dnnl.set_threads(*threads);
}

// Plans

// All that a plan depends on, with no padding between its members.
typedef struct {
    int32_t direction, groups;
    int32_t sizes[ROLE_COUNT][IMAGE_RANK], strides[ROLE_COUNT][IMAGE_RANK];
    Window window;
} Key;

typedef struct {
    void *description, *primitive;
    const void *scratchpad;
} Primitive;

// An operand in the caller's layout and in oneDNN's. If they differ, it is copied at `offset`.
typedef struct {
    void *given;
    const void *preferred;
    Primitive reorder;
    size_t offset;
} Operand;

struct OnednnPlan {
    Key key;
    Primitive convolution; // null if oneDNN has refused
    Operand operands[ROLE_COUNT];
    size_t scratchpad_bytes, buffer_bytes; // the scratchpad comes first in the buffer
};

static const int ARGUMENT_NAMES[][ROLE_COUNT] = {
    [FORWARD] = {ARG_SRC, ARG_WEIGHTS, ARG_DST},
    [BACKWARD_DATA] = {ARG_WEIGHTS, ARG_DIFF + ARG_DST, ARG_DIFF + ARG_SRC},
    [BACKWARD_FILTER] = {ARG_SRC, ARG_DIFF + ARG_DST, ARG_DIFF + ARG_WEIGHTS},
};

// oneDNN has faster code for two dimensions than for a depth of one.
static int first_axis(const ConvolutionJob *job)
{
    return job->x.sizes[2] == 1 && job->window.pads[0] == 0;
}

static void free_layout(void *layout)
{
    if (dnnl.release == 2)
        free(layout);
    else if (layout)
        dnnl.memory_desc_destroy(layout);
}

// The layout of one of the job's images, or with `is_any` the one of oneDNN's choice.
static void *new_layout(const ConvolutionJob *job, const Image *image, bool is_any)
{
    Dims sizes, strides;
    int rank = 0;
    for (int i = 0; i < IMAGE_RANK; i++) {
        int groups = i == 0 && image == &job->w ? job->groups : 1;
        if (groups > 1) {
            sizes[rank] = groups;
            strides[rank++] = (int64_t)image->strides[0] * (image->sizes[0] / groups);
        }
        if (i != 2 || !first_axis(job)) {
            sizes[rank] = image->sizes[i] / groups;
            strides[rank++] = image->strides[i];
        }
    }
    void *layout = NULL;
    bool has_failed;
    if (dnnl.release == 3)
        has_failed =
            is_any
                ? dnnl.memory_desc_create_with_tag(&layout, rank, sizes, DNNL_F32, DNNL_ANY_FORMAT)
                : dnnl.memory_desc_create_with_strides(&layout, rank, sizes, DNNL_F32, strides);
    else
        has_failed =
            !(layout = calloc(1, LAYOUT_BYTES_OF_2)) ||
            (is_any ? dnnl.memory_desc_init_by_tag(layout, rank, sizes, DNNL_F32, DNNL_ANY_FORMAT)
                    : dnnl.memory_desc_init_by_strides(layout, rank, sizes, DNNL_F32, strides));
    if (!has_failed)
        return layout;
    free_layout(layout);
    return NULL;
}

static bool describe_with(void **result, const Convolution *convolution, void *x, void *w, void *y)
{
    const Window *window = &convolution->job.window;
    Dims steps = {0}, gaps = {0}, pads = {0};
    for (int i = 0, axis = first_axis(&convolution->job); axis < SPATIAL_RANK; i++, axis++) {
        steps[i] = window->strides[axis];
        gaps[i] = window->dilations[axis] - 1;
        pads[i] = window->pads[axis];
    }
    Direction direction = convolution->direction;
    void *engine = dnnl.engine, *attributes = dnnl.attributes;
    if (dnnl.release == 3 && direction == FORWARD)
        return !dnnl.convolution_forward_primitive_desc_create(result, engine, DNNL_TRAINING,
                                                               DNNL_DIRECT, x, w, NULL, y, steps,
                                                               gaps, pads, pads, attributes);
    if (dnnl.release == 3 && direction == BACKWARD_DATA)
        return !dnnl.convolution_backward_data_primitive_desc_create(
            result, engine, DNNL_DIRECT, x, w, y, steps, gaps, pads, pads, NULL, attributes);
    if (dnnl.release == 3)
        return !dnnl.convolution_backward_weights_primitive_desc_create(
            result, engine, DNNL_DIRECT, x, w, NULL, y, steps, gaps, pads, pads, NULL, attributes);

    int64_t operation[OPERATION_BYTES_OF_2 / sizeof(int64_t)];
    int status;
    if (direction == FORWARD)
        status = dnnl.dilated_convolution_forward_desc_init(operation, DNNL_TRAINING, DNNL_DIRECT,
                                                            x, w, NULL, y, steps, gaps, pads, pads);
    else if (direction == BACKWARD_DATA)
        status = dnnl.dilated_convolution_backward_data_desc_init(operation, DNNL_DIRECT, x, w, y,
                                                                  steps, gaps, pads, pads);
    else
        status = dnnl.dilated_convolution_backward_weights_desc_init(
            operation, DNNL_DIRECT, x, w, NULL, y, steps, gaps, pads, pads);
    return !status && !dnnl.primitive_desc_create(result, operation, attributes, engine, NULL);
}

static bool describe(void **result, const Convolution *convolution)
{
    const ConvolutionJob *job = &convolution->job;
    void *x = new_layout(job, &job->x, true), *w = new_layout(job, &job->w, true),
         *y = new_layout(job, &job->y, true);
    bool is_described = x && w && y && describe_with(result, convolution, x, w, y);
    free_layout(x), free_layout(w), free_layout(y);
    return is_described;
}

static size_t bytes_of(const void *layout)
{
    return align_up(dnnl.memory_desc_get_size(layout), 256);
}

static bool create_primitive(OnednnPlan *plan, Primitive *primitive)
{
    primitive->scratchpad =
        dnnl.primitive_desc_query_md(primitive->description, DNNL_QUERY_ARGUMENT, ARG_SCRATCHPAD);
    plan->scratchpad_bytes = max_u64(plan->scratchpad_bytes, bytes_of(primitive->scratchpad));
    return !dnnl.primitive_create(&primitive->primitive, primitive->description);
}

static bool plan_operand(OnednnPlan *plan, Convolution *convolution, Role role)
{
    Operand *operand = &plan->operands[role];
    operand->preferred =
        dnnl.primitive_desc_query_md(plan->convolution.description, DNNL_QUERY_ARGUMENT,
                                     ARGUMENT_NAMES[convolution->direction][role]);
    if (!(operand->given = new_layout(&convolution->job, image_in(convolution, role), false)))
        return false;
    if (dnnl.memory_desc_equal(operand->given, operand->preferred))
        return true;
    operand->offset = plan->buffer_bytes;
    plan->buffer_bytes += bytes_of(operand->preferred);
    const void *from = role == OUTPUT ? operand->preferred : operand->given;
    const void *to = role == OUTPUT ? operand->given : operand->preferred;
    return !dnnl.reorder_primitive_desc_create(&operand->reorder.description, from, dnnl.engine, to,
                                               dnnl.engine, dnnl.attributes) &&
           create_primitive(plan, &operand->reorder);
}

static void destroy_primitive(Primitive *primitive)
{
    dnnl.primitive_destroy(primitive->primitive);
    dnnl.primitive_desc_destroy(primitive->description);
    *primitive = (Primitive){0};
}

static void make_plan(OnednnPlan *plan, Convolution *convolution)
{
    ON_THIS_THREAD;
    bool is_made = describe(&plan->convolution.description, convolution) &&
                   create_primitive(plan, &plan->convolution);
    for (Role role = 0; is_made && role < ROLE_COUNT; role++)
        is_made = plan_operand(plan, convolution, role);
    plan->buffer_bytes += plan->scratchpad_bytes;
    if (is_made)
        return;
    destroy_primitive(&plan->convolution);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        destroy_primitive(&plan->operands[role].reorder);
        free_layout(plan->operands[role].given);
    }
}

static int compare_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Key));
}

static OnednnPlan *find_or_make(void **plans, Convolution convolution)
{
    Key key = {convolution.direction, convolution.job.groups, .window = convolution.job.window};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        memcpy(key.sizes[role], image_in(&convolution, role)->sizes, sizeof key.sizes[role]);
        memcpy(key.strides[role], image_in(&convolution, role)->strides, sizeof key.strides[role]);
    }
    OnednnPlan **known = tfind(&key, plans, compare_keys);
    if (known)
        return *known;
    OnednnPlan *plan = calloc(1, sizeof *plan);
    if (!plan)
        return NULL;
    plan->key = key;
    if (!tsearch(plan, plans, compare_keys)) {
        free(plan);
        return NULL;
    }
    make_plan(plan, &convolution);
    // Each time, so that it runs before the end of any object that this plan has made oneDNN build.
    atexit(note_end);
    return plan;
}

const OnednnPlan *onednn_plan(const Convolution *convolution)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static void *plans;
    pthread_mutex_lock(&lock);
    const OnednnPlan *plan = find_or_make(&plans, *convolution);
    pthread_mutex_unlock(&lock);
    return plan && plan->convolution.primitive ? plan : NULL;
}

size_t onednn_buffer_bytes(const OnednnPlan *plan)
{
    return plan->buffer_bytes;
}

// Running

typedef struct {
    int name;
    const void *layout;
    void *data;
} Binding;

// A plan that has been made fails only for want of memory. The trap makes that the stream's error.
static void insist(int status)
{
    if (status)
        __builtin_trap();
}

static void execute(const Primitive *primitive, void *stream, void *scratchpad,
                    const Binding *bindings, int count)
{
    Argument arguments[ROLE_COUNT + 1];
    for (int i = 0; i <= count; i++) {
        Binding binding =
            i < count ? bindings[i] : (Binding){ARG_SCRATCHPAD, primitive->scratchpad, scratchpad};
        arguments[i].name = binding.name;
        insist(dnnl.memory_create(&arguments[i].memory, binding.layout, dnnl.engine, binding.data));
    }
    insist(dnnl.primitive_execute(primitive->primitive, stream, count + 1, arguments));
    for (int i = 0; i <= count; i++)
        dnnl.memory_destroy(arguments[i].memory);
}

static void reorder(const Operand *operand, Role role, void *given, void *copy, void *stream,
                    void *scratchpad)
{
    Binding bindings[] = {{role == OUTPUT ? ARG_DST : ARG_SRC, operand->given, given},
                          {role == OUTPUT ? ARG_SRC : ARG_DST, operand->preferred, copy}};
    if (operand->reorder.primitive)
        execute(&operand->reorder, stream, scratchpad, bindings, COUNT_OF(bindings));
}

void onednn_run(const OnednnPlan *plan, float *const data[ROLE_COUNT],
                const int64_t steps[ROLE_COUNT], int count, void *buffer)
{
    ON_THIS_THREAD;
    void *stream;
    insist(dnnl.stream_create(&stream, dnnl.engine, DNNL_IN_ORDER));
    for (int turn = 0; turn < count; turn++) {
        Binding bindings[ROLE_COUNT];
        for (Role role = 0; role < ROLE_COUNT; role++) {
            const Operand *operand = &plan->operands[role];
            void *given = data[role] + turn * steps[role];
            void *copy = (char *)buffer + plan->scratchpad_bytes + operand->offset;
            bindings[role] =
                (Binding){ARGUMENT_NAMES[plan->key.direction][role], operand->preferred,
                          operand->reorder.primitive ? copy : given};
            if (role != OUTPUT && (turn == 0 || steps[role]))
                reorder(operand, role, given, copy, stream, buffer);
        }
        execute(&plan->convolution, stream, buffer, bindings, ROLE_COUNT);
        reorder(&plan->operands[OUTPUT], OUTPUT, data[OUTPUT] + turn * steps[OUTPUT],
                bindings[OUTPUT].data, stream, buffer);
    }
    dnnl.stream_destroy(stream);
}
