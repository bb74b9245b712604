// The address space of device memory: one vast reservation that faults everywhere except in the
// regions mapped inside it, so that a wild access is caught before it reaches the host's data.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    GRANULE = 2 << 20, // of the address space; also the size of a huge page
    // Usable bytes on each side of a region. Many programs read a little past their arrays, and a
    // GPU lets them.
    REGION_MARGIN = 64 << 10,
};

// The most that the reservation takes of the addresses that the process may have.
size_t address_space_share(void);

// Inaccessible addresses, aligned to a granule and with an unused one before them; NULL if there
// are none left.
char *addresses_reserve(size_t size);
void addresses_release(char *start, size_t size);

// Whether an address lies in the reservation, mapped or not.
bool is_device_address(const void *address);

// Makes reserved addresses inaccessible again, and drops what was mapped there.
bool addresses_unmap(char *start, size_t size);

typedef struct Region {
    char *start; // aligned to a granule
    size_t size; // a multiple of REGION_MARGIN
    int file;    // what backs the region and its margins once it is shared; otherwise -1
} Region;

bool region_map(Region *region, size_t size, bool wants_huge_pages);
void region_unmap(Region *region);

// The contents survive while the region is inaccessible.
bool region_set_accessible(const Region *region, bool is_accessible);

// Moves the contents into `file`, at the same addresses. Nothing may write to them meanwhile.
// Sets errno on failure.
bool region_share(Region *region);

// Maps the file of another process's region. The descriptor stays the caller's.
bool region_import(Region *region, size_t size, int file);
