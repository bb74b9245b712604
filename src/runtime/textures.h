// How a texture samples, which objects and references state alike.
#pragma once

#include "runtime/arrays.h"

// Also checks that the texture's elements can be read that way.
Status describe_sampling(const struct cudaTextureDesc *sampling, Element element,
                         CUDA_TEXTURE_DESC *described);
