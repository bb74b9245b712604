// Lays out the work of the portable kernels, and launches them.
#include "dnn/walk.h"

enum { PIECE_LENGTH = 8 * LANES };

Divisor divisor_of(uint32_t value)
{
    uint32_t shift = value > 1 ? 32 - __builtin_clz(value - 1) : 0;
    return (Divisor){value, (((UINT64_C(1) << shift) - value) << 32) / value + 1, shift};
}

static int stride_of(const Tensor *tensor, int dimension)
{
    return tensor && tensor->sizes[dimension] > 1 ? tensor->strides[dimension] : 0;
}

static uint64_t element_count(const Walk *walk)
{
    uint64_t count = 1;
    for (uint32_t i = 0; i < walk->rank; i++)
        count *= walk->sizes[i].value;
    return count;
}

static void cut(Walk *walk, uint32_t piece_length)
{
    uint32_t length = walk->sizes[0].value;
    walk->piece_length = piece_length;
    walk->pieces_per_row = divisor_of(divide_up(length, piece_length));
    walk->pieces = element_count(walk) / length * walk->pieces_per_row.value;
}

// A dimension that continues the last one in every operand only makes that one longer.
static void append(Walk *walk, uint32_t size, Operands operands, int dimension)
{
    int last = (int)walk->rank - 1;
    bool continues = last >= 0;
    for (int i = 0; continues && i < MOST_OPERANDS; i++)
        continues = stride_of(operands.tensors[i], dimension) ==
                    (int64_t)walk->strides[i][last] * walk->sizes[last].value;
    if (continues) {
        walk->sizes[last] = divisor_of(walk->sizes[last].value * size);
        return;
    }
    for (int i = 0; i < MOST_OPERANDS; i++)
        walk->strides[i][walk->rank] = stride_of(operands.tensors[i], dimension);
    walk->sizes[walk->rank++] = divisor_of(size);
}

static uint32_t dense_operands(const Walk *walk)
{
    uint32_t dense = 0;
    for (int i = 0; i < MOST_OPERANDS; i++) {
        if ((uint32_t)walk->strides[i][0] > 1)
            return 0;
        dense |= walk->strides[i][0] << i;
    }
    return dense;
}

Walk walk_of(const int sizes[CUDNN_DIM_MAX], Operands operands)
{
    const int *strides = operands.tensors[0]->strides;
    int order[CUDNN_DIM_MAX], count = 0;
    for (int dimension = 0; dimension < CUDNN_DIM_MAX; dimension++) {
        if (sizes[dimension] == 1)
            continue;
        int at = count++;
        for (; at > 0 && abs(strides[order[at - 1]]) > abs(strides[dimension]); at--)
            order[at] = order[at - 1];
        order[at] = dimension;
    }
    Walk walk = {.sizes = {divisor_of(1)}};
    for (int i = 0; i < count; i++)
        append(&walk, sizes[order[i]], operands, order[i]);
    walk.dense = dense_operands(&walk);
    cut(&walk, PIECE_LENGTH);
    return walk;
}

static void set_lanes(Fold *fold, bool lanes_fold)
{
    fold->lanes_fold = lanes_fold;
    cut(&fold->kept, lanes_fold ? 1 : LANES);
    cut(&fold->folded, lanes_fold ? LANES * LANES : LANES);
}

Fold fold_of(const Tensor *kept, Operands operands)
{
    int folded[CUDNN_DIM_MAX];
    for (int i = 0; i < CUDNN_DIM_MAX; i++)
        folded[i] = operands.tensors[0]->sizes[i] / kept->sizes[i];
    Fold fold = {.kept = walk_of(kept->sizes, operands),
                 .folded = walk_of(folded, operands),
                 .splits = divisor_of(1)};
    // The lanes lie along whichever is closer together in memory.
    set_lanes(&fold, !fold.kept.rank || (fold.folded.rank && abs(fold.folded.strides[0][0]) <
                                                                 abs(fold.kept.strides[0][0])));
    return fold;
}

Domain domain_of(const Image *image)
{
    Domain domain = {.has_channels_last = image->strides[1] == 1, .count = 1};
    for (int i = 0; i < IMAGE_RANK; i++) {
        domain.sizes[i] = divisor_of(image->sizes[i]);
        domain.count *= image->sizes[i];
    }
    return domain;
}

cudnnStatus_t launch_warps(Queue queue, const KernelFile *file, const char *name, uint64_t warps,
                           const void **arguments)
{
    Launch launch = {.grid = {divide_up(warps, BLOCK_WARPS)}, .block = {LANES, BLOCK_WARPS}};
    return status_of(kernel_launch(queue, file, name, launch, arguments));
}

cudnnStatus_t launch_elementwise(Queue queue, const char *name, Operands operands, const void *job)
{
    Walk walk = walk_of(operands.tensors[0]->sizes, operands);
    return launch_warps(queue, &elementwise_kernels, name, walk.pieces, ARGUMENTS(&walk, job));
}

static cudnnStatus_t launch_fold(Queue queue, const char *name, const Fold *fold, const void *job)
{
    return launch_warps(queue, &folding_kernels, name,
                        (uint64_t)fold->kept.pieces * fold->splits.value, ARGUMENTS(fold, job));
}

cudnnStatus_t launch_reduction(Queue queue, const char *name, Fold fold, const void *job)
{
    enum { WARPS_PER_MULTIPROCESSOR = 48, LEAST_PIECES = 4 };
    uint64_t wanted = (uint64_t)queue.device->multiprocessors * WARPS_PER_MULTIPROCESSOR;
    uint32_t splits = min_u64(wanted / fold.kept.pieces, fold.folded.pieces / LEAST_PIECES);
    if (splits <= 1)
        return launch_fold(queue, name, &fold, job);

    SCRATCH(partials);
    TRY(borrow(queue, element_count(&fold.kept) * splits * sizeof(Pair), &partials));
    fold.partials = partials.data;
    fold.splits = divisor_of(splits);
    TRY(launch_fold(queue, name, &fold, job));

    fold.reads_partials = true;
    fold.folded = (Walk){.rank = 1, .sizes = {fold.splits}};
    fold.splits = divisor_of(1);
    set_lanes(&fold, true);
    return launch_fold(queue, name, &fold, job);
}
