// A convolution's descriptor, and the shape of its output.
#include "dnn/convolution_settings.h"

DEFINE_DESCRIPTOR(Convolution, .groups = 1)

cudnnStatus_t cudnnSetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t convolution, int rank,
                                              const int pads[], const int strides[],
                                              const int dilations[], cudnnConvolutionMode_t mode,
                                              cudnnDataType_t compute_type)
{
    REQUIRE(convolution && dilations);
    REQUIRE_AT_MOST(mode, CUDNN_CROSS_CORRELATION);
    REQUIRE_AT_MOST(compute_type, CUDNN_DATA_FP4_E2M1);
    TRY(window_set(&convolution->shape, rank, NULL, pads, strides, dilations));
    convolution->mode = mode;
    convolution->compute_type = compute_type;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetConvolution2dDescriptor(cudnnConvolutionDescriptor_t convolution, int pad_h,
                                              int pad_w, int stride_h, int stride_w, int dilation_h,
                                              int dilation_w, cudnnConvolutionMode_t mode,
                                              cudnnDataType_t compute_type)
{
    return cudnnSetConvolutionNdDescriptor(convolution, 2, (int[]){pad_h, pad_w},
                                           (int[]){stride_h, stride_w},
                                           (int[]){dilation_h, dilation_w}, mode, compute_type);
}

cudnnStatus_t cudnnGetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t convolution,
                                              int capacity, int *rank, int pads[], int strides[],
                                              int dilations[], cudnnConvolutionMode_t *mode,
                                              cudnnDataType_t *compute_type)
{
    REQUIRE(convolution && capacity >= 0);
    const WindowShape *shape = &convolution->shape;
    GIVE(rank, shape->rank);
    GIVE(mode, convolution->mode);
    GIVE(compute_type, convolution->compute_type);
    give_list(window_list(shape, shape->window.pads), shape->rank, capacity, pads);
    give_list(window_list(shape, shape->window.strides), shape->rank, capacity, strides);
    give_list(window_list(shape, shape->window.dilations), shape->rank, capacity, dilations);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetConvolution2dDescriptor(cudnnConvolutionDescriptor_t convolution, int *pad_h,
                                              int *pad_w, int *stride_h, int *stride_w,
                                              int *dilation_h, int *dilation_w,
                                              cudnnConvolutionMode_t *mode,
                                              cudnnDataType_t *compute_type)
{
    int numbers[6] = {0};
    REQUIRE(convolution && convolution->shape.rank == 2);
    TRY(cudnnGetConvolutionNdDescriptor(convolution, 2, NULL, numbers, numbers + 2, numbers + 4,
                                        mode, compute_type));
    give_four(numbers, pad_h, pad_w, stride_h, stride_w);
    GIVE(dilation_h, numbers[4]);
    GIVE(dilation_w, numbers[5]);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetConvolutionGroupCount(cudnnConvolutionDescriptor_t convolution, int groups)
{
    REQUIRE(convolution && groups > 0);
    convolution->groups = groups;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetConvolutionGroupCount(cudnnConvolutionDescriptor_t convolution, int *groups)
{
    REQUIRE(convolution && groups);
    *groups = convolution->groups;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetConvolutionMathType(cudnnConvolutionDescriptor_t convolution,
                                          cudnnMathType_t math)
{
    REQUIRE(convolution);
    REQUIRE_AT_MOST(math, CUDNN_FMA_MATH);
    convolution->math = math;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetConvolutionMathType(cudnnConvolutionDescriptor_t convolution,
                                          cudnnMathType_t *math)
{
    REQUIRE(convolution && math);
    *math = convolution->math;
    return CUDNN_STATUS_SUCCESS;
}

// Shapes

cudnnStatus_t find_output(const Settings *settings, const Tensor *x, const Tensor *w,
                          Window *window, Tensor *y)
{
    REQUIRE(settings && x && w && w->rank == x->rank && w->rank == settings->shape.rank + 2);
    REQUIRE((int64_t)w->sizes[1] * settings->groups == x->sizes[1] &&
            w->sizes[0] % settings->groups == 0);
    WindowShape shape = settings->shape;
    Image filter = image_of(w);
    for (int axis = 0; axis < SPATIAL_RANK; axis++)
        shape.window.sizes[axis] = filter.sizes[2 + axis];
    TRY(window_output(&shape, x, y));
    y->sizes[1] = w->sizes[0];
    *window = shape.window;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetConvolutionNdForwardOutputDim(cudnnConvolutionDescriptor_t convolution,
                                                    cudnnTensorDescriptor_t x_desc,
                                                    cudnnFilterDescriptor_t w_desc, int rank,
                                                    int sizes[])
{
    Tensor y;
    Window window;
    TRY(find_output(convolution, x_desc, tensor_of_filter(w_desc), &window, &y));
    REQUIRE(sizes && rank == y.rank);
    give_list(y.sizes, rank, rank, sizes);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetConvolution2dForwardOutputDim(cudnnConvolutionDescriptor_t convolution,
                                                    cudnnTensorDescriptor_t x_desc,
                                                    cudnnFilterDescriptor_t w_desc, int *n, int *c,
                                                    int *h, int *w)
{
    int sizes[4] = {0};
    TRY(cudnnGetConvolutionNdForwardOutputDim(convolution, x_desc, w_desc, 4, sizes));
    give_four(sizes, n, c, h, w);
    return CUDNN_STATUS_SUCCESS;
}
