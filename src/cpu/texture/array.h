// Arrays: images whose layout is the device's business. Ours are plain rows.
#pragma once

#include "cpu/memory/storage.h"
#include "cpu/object.h"

enum { MAX_MIPMAP_LEVELS = 18, CUBE_FACES = 6 };

struct CUarray_st {
    Object object;
    CUDA_ARRAY3D_DESCRIPTOR shape; // as given
    size_t height, depth;          // at least 1; layers and the faces of cubes count as depth
    size_t element_size, row_pitch;
    Storage storage;
    CUmipmappedArray mipmap; // of which this is a level, or NULL
};

struct CUmipmappedArray_st {
    Object object;
    unsigned level_count;
    CUarray levels[MAX_MIPMAP_LEVELS];
};

bool is_array(CUarray array);
bool is_mipmap(CUmipmappedArray mipmap);

// In bytes; 0 if there is no such element.
size_t element_size(CUarray_format format, unsigned channels);
