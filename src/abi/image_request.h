// What a texture or surface instruction asks of the device: CpuServices.access_image.
//
// Its operands are 64-bit lanes, in this order and without those that the request lacks: the layer,
// the coordinates, the level or the two gradients, the offsets, the values to store.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum __attribute__((packed)) ImageAction {
    IMAGE_SAMPLE, // at floating-point coordinates
    IMAGE_FETCH,  // at integer ones
    IMAGE_GATHER, // `detail` is the channel
    IMAGE_QUERY,  // `detail` is an ImageQuery
    IMAGE_LOAD,   // this and the rest are for surfaces, and `detail` is an ImageBoundary
    IMAGE_STORE,
    IMAGE_STORE_FORMATTED,
    IMAGE_LOCATE_BYTES, // these two give an address for an atomic operation, or 0
    IMAGE_LOCATE_ELEMENT,
} ImageAction;

typedef enum ImageBoundary { IMAGE_TRAP, IMAGE_CLAMP, IMAGE_ZERO } ImageBoundary;

typedef enum ImageQuery {
    IMAGE_WIDTH,
    IMAGE_HEIGHT,
    IMAGE_DEPTH,
    IMAGE_LAYER_COUNT,
    IMAGE_LEVEL_COUNT,
    IMAGE_SAMPLE_COUNT,
    IMAGE_MEMORY_LAYOUT,
    IMAGE_IS_NORMALIZED,
    IMAGE_FILTER_MODE,
    IMAGE_IS_TEXTURE,
    IMAGE_IS_SURFACE,
} ImageQuery;

typedef union ImageRequest {
    struct {
        ImageAction action;
        uint8_t detail;
        uint8_t coordinate_count;
        uint8_t value_count, value_bytes; // of what is loaded or stored
        bool has_layer : 1, is_cube : 1, has_level : 1, has_gradients : 1, has_offsets : 1;
    };
    uint64_t bits;
} ImageRequest;
