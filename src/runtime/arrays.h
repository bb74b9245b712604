// The driver's and the runtime's two ways of describing an array's elements.
#pragma once

#include "runtime/runtime.h"

typedef struct Element {
    CUarray_format format;
    unsigned channels;
} Element;

Status element_from_channels(const struct cudaChannelFormatDesc *channels, Element *element);
struct cudaChannelFormatDesc element_channels(Element element);

typedef struct ArrayShape {
    Element element;
    size_t element_size, row_size; // in bytes
} ArrayShape;

Status array_shape(cudaArray_const_t array, ArrayShape *shape);
