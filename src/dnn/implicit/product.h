// A convolution as a matrix product whose first factor is never stored: the *unfolding* of an
// image, which has a line for each place of the window. The host and the kernels agree on this.
#pragma once

#include "dnn/jobs.h"
#include "gemm/arguments.h"

// How one axis of an image is unfolded: coordinate = place * stride + tap * dilation - pad.
typedef struct {
    Divisor places, taps;
    int32_t stride, dilation, pad;
    int32_t size, pitch;
} Axis;

// An image seen as a matrix. A *place* counts through (image, h, w) and a *term* through
// (tap of h, tap of w, channel). What falls outside the image reads as zero and is not written.
typedef struct {
    Array array;
    Axis h, w;
    Divisor channels;
    uint32_t places, terms;
    int32_t image_pitch, channel_pitch, group_pitch;
} Unfolding;

// The rows of the product are the places of `output`, and its columns are the terms.
typedef struct {
    Unfolding output;
    Blend blend;
    bool takes_chunks; // whole and aligned, along the channels
} Destination;

// For y and dx, the rows of the first factor are its places, and the sum is over its terms. For dw
// it is the other way round. With several splits, the destination is their partial sums.
typedef struct {
    GemmSchedule schedule;
    Unfolding a;
    GemmOperand b;
    bool sums_places;
    Destination destination;
} ImplicitProduct;

// The copy of an image or a filter in which each place has its channels together, in whole chunks.
// The walk's operands are the source, the copy, and two coordinates: a place is zero where one of
// them reaches its limit.
typedef struct {
    Walk walk;
    Array from, to;
    uint32_t places, channels, chunks;
    int32_t channel_pitch, limits[2];
} Packing;

enum { PACKED_TOGETHER = 8 }; // chunks of one place, by a pair of threads
