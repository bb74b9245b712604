// Reserves the address space of device memory, and maps regions inside it.
#include "cpu/memory/region.h"

#include "base/file.h"
#include "base/util.h"
#include "cpu/machine/host.h"
#include "cpu/memory/extents.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    RESERVED = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
    READ_WRITE = PROT_READ | PROT_WRITE
};

static struct {
    pthread_mutex_t lock;
    char *_Atomic start;
    Extents granules;
} space = {.lock = PTHREAD_MUTEX_INITIALIZER};

size_t address_space_share(void)
{
    struct rlimit limit;
    return (getrlimit(RLIMIT_AS, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY) / 2;
}

static bool reserve_space(void)
{
    uint64_t size =
        min_u64(max_u64(UINT64_C(1) << 40, 4 * host.memory_size), address_space_share());
    char *start;
    while ((start = mmap(NULL, size, PROT_NONE, RESERVED, -1, 0)) == MAP_FAILED)
        if ((size /= 2) < 64 * GRANULE) // some processors and tools offer fewer addresses
            return false;

    // Both ends stay empty: at full size, by more than any 32-bit index into an array reaches.
    uint64_t end_guard = size / 16;
    if (!extents_init(&space.granules, (size - 2 * end_guard) / GRANULE)) {
        munmap(start, size);
        return false;
    }
    space.start = (char *)align_up((uintptr_t)start + end_guard, GRANULE);
    return true;
}

char *addresses_reserve(size_t size)
{
    pthread_mutex_lock(&space.lock);
    size_t first = EXTENTS_FULL;
    if (space.start || reserve_space())
        first = extents_take(&space.granules, size / GRANULE + (size % GRANULE != 0) + 1);
    pthread_mutex_unlock(&space.lock);
    return first == EXTENTS_FULL ? NULL : space.start + (first + 1) * GRANULE;
}

bool is_device_address(const void *address)
{
    char *start = space.start;
    return start && (uintptr_t)address - (uintptr_t)start < space.granules.count * GRANULE;
}

bool addresses_unmap(char *start, size_t size)
{
    return !size || mmap(start, size, PROT_NONE, RESERVED | MAP_FIXED, -1, 0) != MAP_FAILED;
}

void addresses_release(char *start, size_t size)
{
    if (!addresses_unmap(start - GRANULE, size + GRANULE)) {
        madvise(start - GRANULE, size + GRANULE, MADV_DONTNEED);
        return; // addresses that may still be mapped must not be handed out
    }
    pthread_mutex_lock(&space.lock);
    extents_give_back(&space.granules, (start - space.start) / GRANULE - 1);
    pthread_mutex_unlock(&space.lock);
}

static char *outer_start(const Region *region)
{
    return region->start - REGION_MARGIN;
}

static size_t outer_size(const Region *region)
{
    return region->size + 2 * REGION_MARGIN;
}

static bool map_at(const Region *region, int flags, int file)
{
    return mmap(outer_start(region), outer_size(region), READ_WRITE, flags | MAP_FIXED, file, 0) !=
           MAP_FAILED;
}

static bool reserve_and_map(Region *region, size_t size, int flags, int file)
{
    *region = (Region){.size = align_up(size, REGION_MARGIN), .file = -1};
    if (!(region->start = addresses_reserve(region->size + REGION_MARGIN)))
        return false;
    if (map_at(region, flags, file))
        return true;
    region_unmap(region);
    return false;
}

bool region_map(Region *region, size_t size, bool wants_huge_pages)
{
    if (!reserve_and_map(region, size, MAP_PRIVATE | MAP_ANONYMOUS, -1))
        return false;
    madvise(outer_start(region), outer_size(region),
            wants_huge_pages ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    return true;
}

bool region_import(Region *region, size_t size, int file)
{
    return reserve_and_map(region, size, MAP_SHARED, file);
}

void region_unmap(Region *region)
{
    addresses_release(region->start, region->size + REGION_MARGIN);
    if (region->file >= 0)
        close(region->file);
}

bool region_set_accessible(const Region *region, bool is_accessible)
{
    return !mprotect(outer_start(region), outer_size(region),
                     is_accessible ? READ_WRITE : PROT_NONE);
}

bool region_share(Region *region)
{
    if (region->file >= 0)
        return true;
    int file = memfd_create("heddle-memory", MFD_CLOEXEC);
    if (file < 0)
        return false;
    Bytes contents = {outer_start(region), outer_size(region)};
    if (!descriptor_write(file, contents) || !map_at(region, MAP_SHARED, file)) {
        close(file);
        return false;
    }
    region->file = file;
    return true;
}
