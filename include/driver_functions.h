// Constructor functions for the parts of a three-dimensional copy.
#ifndef __DRIVER_FUNCTIONS_H__
#define __DRIVER_FUNCTIONS_H__

#include "driver_types.h"

__HEDDLE_HELPER struct cudaPitchedPtr make_cudaPitchedPtr(void *pointer, size_t pitch, size_t width,
                                                          size_t height)
{
    struct cudaPitchedPtr made = {pointer, pitch, width, height};
    return made;
}

__HEDDLE_HELPER struct cudaPos make_cudaPos(size_t x, size_t y, size_t z)
{
    struct cudaPos made = {x, y, z};
    return made;
}

__HEDDLE_HELPER struct cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth)
{
    struct cudaExtent made = {width, height, depth};
    return made;
}

#endif
