// Handles through which another process of the same user maps our memory.
#pragma once

#include "cpu/memory/memory.h"

// Writes the handle of some bytes in a shared region.
void ipc_describe(void *handle, const Region *region, const char *start, size_t size);

// Maps the whole region that a handle lies in.
CUresult ipc_open(const void *bytes, Region *region);

// The same for an allocation. `pool` identifies the pool that it came from, and is 0 for none.
CUresult ipc_export(void *handle, CUdeviceptr address, uint64_t pool);
CUresult ipc_import(CUdeviceptr *address, const void *handle, uint64_t pool);

// The same in every process that has the file open; 0 if the descriptor is not open.
uint64_t file_identity(int file);

static inline CUresult check_handle_types(CUmemAllocationHandleType types)
{
    return types & ~CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR
               ? refuse_feature("shareable handles other than file descriptors")
               : CUDA_SUCCESS;
}
