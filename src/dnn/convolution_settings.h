// What a convolution's descriptor holds.
#pragma once

#include "dnn/window.h"

typedef struct cudnnConvolutionStruct {
    WindowShape shape; // whose sizes come from the filter
    cudnnConvolutionMode_t mode;
    cudnnDataType_t compute_type;
    cudnnMathType_t math;
    int groups;
} Settings;

// Completes the window with the filter's sizes, and gives `y` the output's.
cudnnStatus_t find_output(const Settings *settings, const Tensor *x, const Tensor *w,
                          Window *window, Tensor *y);
