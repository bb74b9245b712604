// Describes the runtime's copies in the driver's one general form, which graph nodes use too.
#pragma once

#include "runtime/runtime.h"

Status describe_copy(const struct cudaMemcpy3DParms *copy, CUDA_MEMCPY3D *described);
Status recover_copy(const CUDA_MEMCPY3D *described, struct cudaMemcpy3DParms *copy);

// Which end of a copy is a device variable.
typedef enum SymbolEnd { TO_SYMBOL, FROM_SYMBOL } SymbolEnd;

// Checks such a copy, and gives the address of that end.
Status locate_in_symbol(SymbolEnd end, const void *symbol, size_t bytes, size_t offset,
                        enum cudaMemcpyKind kind, void **pointer);
