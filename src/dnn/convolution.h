// A convolution whose arguments have been checked, and the ways to compute one.
#pragma once

#include "dnn/layers.h"

// Named for what is computed: y, dx or dw.
typedef enum { FORWARD, BACKWARD_DATA, BACKWARD_FILTER } Direction;

typedef struct {
    Direction direction;
    ConvolutionJob job;
    bool allows_tf32;
} Convolution;

// The two images that a direction reads, and the one that it writes.
typedef enum { FIRST_INPUT, SECOND_INPUT, OUTPUT, ROLE_COUNT } Role;

static inline Image *image_in(Convolution *convolution, Role role)
{
    ConvolutionJob *job = &convolution->job;
    Image *images[][ROLE_COUNT] = {
        [FORWARD] = {&job->x, &job->w, &job->y},
        [BACKWARD_DATA] = {&job->w, &job->y, &job->x},
        [BACKWARD_FILTER] = {&job->x, &job->y, &job->w},
    };
    return images[convolution->direction][role];
}

// The fast paths. Each may decline, with nothing written, by returning DECLINED.
#define DECLINED CUDNN_STATUS_NOT_SUPPORTED

cudnnStatus_t native_convolve(Queue queue, const Convolution *convolution);
cudnnStatus_t implicit_convolve(Queue queue, const Convolution *convolution, Workspace workspace);

// The images need no data, and are then taken to be aligned.
size_t implicit_workspace_bytes(const Device *device, const Convolution *convolution);
