// Bytes of device memory, aligned to STORAGE_ALIGNMENT. Small requests share slabs; a large one has
// a region to itself.
#pragma once

#include "cpu/memory/region.h"

#include <stdint.h>

enum { STORAGE_ALIGNMENT = 512 }; // CUDA promises 256; textures want this, and a GPU gives it

typedef struct Storage {
    char *start;
    struct Slab *slab;
} Storage;

// The contents are undefined. False if the devices' memory is used up.
bool storage_allocate(Storage *storage, size_t size);
void storage_free(Storage storage);

// Zeroes new storage. Large storage is not touched, and so costs nothing until it is used.
void storage_clear(Storage storage, size_t size);

// Makes the region around the storage one that other processes can map; see region_share.
bool storage_share(Storage storage, Region *region);
bool storage_is_shared(Storage storage);

// Counts memory that is mapped by other means against the devices' total.
bool storage_charge(size_t size);
void storage_refund(size_t size);

uint64_t storage_available(void);
