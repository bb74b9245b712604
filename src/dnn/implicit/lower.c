// The three directions of a convolution, each as a product of an unfolded image and a matrix:
//
//     y[pixel, k]            = sum over (r, s, c) of unfolded x * w
//     dx[pixel, (phase, c)]  = sum over (r, s, k) of unfolded dy * w, reversed and folded
//     dw[(r, s, c), k]       = sum over the pixels of unfolded x * dy
//
// With a stride, each *phase* of dx meets its own taps of w. The phases are folded into the
// columns, so that one product of stride one gives them all.
#include "dnn/implicit/plan.h"

enum { N, C, H = 3, W }; // of an Image

typedef struct {
    const ConvolutionJob *job;
    int bytes, grain, chunk; // of an element; the last two in elements
    bool is_too_large;
} Lowering;

// A dimension of a packing. `taps` is what it adds to the two coordinates that have limits.
typedef struct {
    int size;
    int64_t from, to;
    int taps[2];
} Extent;

static Copy copy_of(Lowering *lowering, const Image *image, int channels, int padded,
                    int channel_pitch, const Extent *extents, int count)
{
    Tensor operands[4] = {0};
    double elements = padded;
    for (int i = 0; i < CUDNN_DIM_MAX; i++) {
        Extent extent = i < count ? extents[i] : (Extent){.size = 1};
        int64_t strides[] = {extent.from, extent.to, extent.taps[0], extent.taps[1]};
        for (size_t j = 0; j < COUNT_OF(operands); j++)
            operands[j].sizes[i] = extent.size, operands[j].strides[i] = strides[j];
        elements *= extent.size;
    }
    uint32_t chunks = padded / lowering->chunk;
    if (elements > INT32_MAX || chunks / PACKED_TOGETHER >= UINT16_MAX) {
        lowering->is_too_large = true;
        return (Copy){0};
    }
    Packing packing = {.walk = walk_of(operands[0].sizes, OPERANDS(&operands[0], &operands[1],
                                                                   &operands[2], &operands[3])),
                       .from = image->array,
                       .to.is_half = image->array.is_half,
                       .places = elements / padded,
                       .channels = channels,
                       .chunks = chunks,
                       .channel_pitch = channel_pitch,
                       .limits = {image->sizes[H], image->sizes[W]}};
    return (Copy){packing, align_up(elements * lowering->bytes, SCRATCH_ALIGNMENT)};
}

static bool is_packed_in_chunks(const Image *image)
{
    int64_t pitch = image->sizes[C];
    for (int i = W; i >= N; i -= i == H ? H : 1) {
        if (image->sizes[i] > 1 && image->strides[i] != pitch)
            return false;
        pitch *= image->sizes[i];
    }
    return image->strides[C] == 1 && (uintptr_t)image->array.data % GEMM_CHUNK_BYTES == 0;
}

static Axis axis_of(int places, int taps, int stride, int dilation, int pad)
{
    return (Axis){divisor_of(places), divisor_of(taps), stride, dilation, .pad = pad};
}

// The image where it lies, with `channels` to a group.
static Unfolding unfolding_of(const Image *image, int channels, Axis h, Axis w)
{
    h.size = image->sizes[H], h.pitch = image->strides[H];
    w.size = image->sizes[W], w.pitch = image->strides[W];
    return (Unfolding){.array = image->array,
                       .h = h,
                       .w = w,
                       .channels = divisor_of(channels),
                       .places = image->sizes[N] * h.places.value * w.places.value,
                       .terms = h.taps.value * w.taps.value * channels,
                       .image_pitch = image->strides[N],
                       .channel_pitch = image->strides[C],
                       .group_pitch = (uint32_t)channels * image->strides[C]};
}

// The image with its channels last, and each group's padded to a multiple of `grain`.
static Image channels_last(Lowering *lowering, const Image *image, int grain, Copy *copy)
{
    int groups = lowering->job->groups, channels = image->sizes[C] / groups;
    int64_t padded = align_up(channels, grain), pixel = groups * padded;
    int64_t line = pixel * image->sizes[W], whole = line * image->sizes[H];
    Image packed = *image;
    packed.sizes[C] = pixel;
    packed.strides[N] = whole, packed.strides[C] = 1, packed.strides[H] = line,
    packed.strides[W] = pixel;
    if (padded != channels || !is_packed_in_chunks(image)) {
        Extent extents[] = {{image->sizes[N], image->strides[N], .to = whole},
                            {groups, (int64_t)channels * image->strides[C], .to = padded},
                            {image->sizes[H], image->strides[H], .to = line},
                            {image->sizes[W], image->strides[W], .to = pixel}};
        *copy = copy_of(lowering, image, channels, padded, image->strides[C], extents,
                        COUNT_OF(extents));
    }
    return packed;
}

static Unfolding first_factor(Lowering *lowering, const Image *image, Axis h, Axis w, Copy *copy)
{
    Image packed = channels_last(lowering, image, lowering->grain, copy);
    int channels = max_u64(packed.sizes[C] / lowering->job->groups, 1);
    lowering->is_too_large |=
        (double)h.taps.value * w.taps.value * channels > INT32_MAX / 2 ||
        (double)image->sizes[N] * h.places.value * w.places.value > INT32_MAX / 2;
    return unfolding_of(&packed, channels, h, w);
}

static GemmOperand matrix_of(const Lowering *lowering, const Image *image, int64_t leading,
                             int64_t stride, bool is_k_major)
{
    GemmMatrix matrix = {(CUdeviceptr)image->array.data, leading,
                         lowering->job->groups > 1 ? stride : 0};
    return (GemmOperand){matrix, .is_k_major = is_k_major};
}

static Axis forward_axis(const ConvolutionJob *job, int i)
{
    const Window *window = &job->window;
    return axis_of(job->y.sizes[i], job->w.sizes[i], window->strides[i - 2],
                   window->dilations[i - 2], window->pads[i - 2]);
}

static Axis plain_axis(int size)
{
    return axis_of(size, 1, 1, 1, 0);
}

static void lower_forward(Lowering *lowering, ImplicitPlan *plan)
{
    const ConvolutionJob *job = lowering->job;
    ImplicitProduct *product = &plan->product;
    int outputs = job->w.sizes[N] / job->groups;
    product->a =
        first_factor(lowering, &job->x, forward_axis(job, H), forward_axis(job, W), &plan->a);
    // A filter is an image of one group.
    Lowering ungrouped = *lowering;
    ungrouped.job = &(ConvolutionJob){.groups = 1};
    channels_last(&ungrouped, &job->w, lowering->grain, &plan->b);
    lowering->is_too_large |= ungrouped.is_too_large;
    int64_t terms = product->a.terms;
    product->b = matrix_of(lowering, &job->w, terms, outputs * terms, true);
    product->destination.output =
        unfolding_of(&job->y, outputs, plain_axis(job->y.sizes[H]), plain_axis(job->y.sizes[W]));
}

// Along an axis, x's coordinate + pad = stride * place + phase, and tap t of that phase is tap
// stride * t + phase of w. An axis has a stride or a dilation, not both.
static void fold_axis(const ConvolutionJob *job, int i, Axis *of_dy, Axis *of_dx)
{
    int stride = job->window.strides[i - 2], dilation = job->window.dilations[i - 2],
        pad = job->window.pads[i - 2];
    int taps = divide_up(job->w.sizes[i], stride), first = pad / stride;
    int places = (job->x.sizes[i] - 1 + pad) / stride - first + 1;
    *of_dy = axis_of(places, taps, 1, dilation, (taps - 1) * dilation - first);
    *of_dx = axis_of(places, stride, stride, 1, pad % stride);
}

static void lower_backward_data(Lowering *lowering, ImplicitPlan *plan)
{
    const ConvolutionJob *job = lowering->job;
    const Image *w = &job->w;
    ImplicitProduct *product = &plan->product;
    Axis dy_h, dy_w, dx_h, dx_w;
    fold_axis(job, H, &dy_h, &dx_h);
    fold_axis(job, W, &dy_w, &dx_w);
    product->a = first_factor(lowering, &job->y, dy_h, dy_w, &plan->a);
    product->destination.output = unfolding_of(&job->x, w->sizes[C], dx_h, dx_w);

    int outputs = w->sizes[N] / job->groups, padded = product->a.channels.value;
    int taps_h = dy_h.taps.value, taps_w = dy_w.taps.value, down = dx_h.stride,
        across = dx_w.stride;
    int64_t terms = product->a.terms, phase = w->sizes[C] * terms, group = phase * down * across;
    Extent extents[] = {
        {job->groups, (int64_t)outputs * w->strides[N], .to = group},
        {w->sizes[C], w->strides[C], .to = terms},
        {down, w->strides[H], across * phase, {1, 0}},
        {across, w->strides[W], phase, {0, 1}},
        {taps_h, (int64_t)down * w->strides[H], -(int64_t)taps_w * padded, {down, 0}},
        {taps_w, (int64_t)across * w->strides[W], -padded, {0, across}},
    };
    plan->b = copy_of(lowering, w, outputs, padded, w->strides[N], extents, COUNT_OF(extents));
    plan->b.packing.to = array_at(plan->b.packing.to, terms - padded); // the taps go backwards
    product->b = matrix_of(lowering, w, terms, group, true);
}

static void lower_backward_filter(Lowering *lowering, ImplicitPlan *plan)
{
    const ConvolutionJob *job = lowering->job;
    const Image *w = &job->w;
    ImplicitProduct *product = &plan->product;
    product->sums_places = true;
    product->a =
        first_factor(lowering, &job->x, forward_axis(job, H), forward_axis(job, W), &plan->a);
    Image dy = channels_last(lowering, &job->y, lowering->chunk, &plan->b);
    product->b = matrix_of(lowering, &dy, dy.sizes[C], dy.sizes[C] / job->groups, false);

    // As a destination, dw is R images of S by C pixels, whose channels are K. The padding of C
    // falls outside them.
    Image turned = {
        w->array, .sizes = {[N] = w->sizes[H], [H] = w->sizes[W], [W] = w->sizes[C]},
        .strides = {
            [N] = w->strides[H], [C] = w->strides[N], [H] = w->strides[W], [W] = w->strides[C]}};
    product->destination.output =
        unfolding_of(&turned, w->sizes[N] / job->groups, plain_axis(w->sizes[W]),
                     plain_axis(product->a.channels.value));
}

static bool takes_chunks(const Unfolding *output, int bytes)
{
    uint32_t pitches =
        output->image_pitch | output->h.pitch | output->w.pitch | output->channels.value;
    return output->channel_pitch == 1 &&
           (pitches * bytes | (uintptr_t)output->array.data) % GEMM_CHUNK_BYTES == 0;
}

bool lower_convolution(const Convolution *convolution, unsigned grain_bytes, ImplicitPlan *plan)
{
    const ConvolutionJob *job = &convolution->job;
    int bytes = element_bytes(job->x.array);
    Lowering lowering = {job, bytes, grain_bytes / bytes, GEMM_CHUNK_BYTES / bytes, false};
    *plan = (ImplicitPlan){.groups = job->groups};
    switch (convolution->direction) {
    case FORWARD: lower_forward(&lowering, plan); break;
    case BACKWARD_DATA: lower_backward_data(&lowering, plan); break;
    case BACKWARD_FILTER: lower_backward_filter(&lowering, plan); break;
    }
    Destination *destination = &plan->product.destination;
    destination->blend = job->blend;
    destination->takes_chunks = takes_chunks(&destination->output, bytes);
    return !lowering.is_too_large;
}
