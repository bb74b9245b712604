// Virtual memory: addresses and physical memory, made apart and mapped together at will.
#include "cpu/context.h"
#include "cpu/memory/ipc.h"
#include "cpu/memory/pool.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// Shared pages with one inaccessible mapping of ours, which mremap can duplicate. Programs make
// thousands, so only one that may be exported takes up a descriptor.
typedef struct Physical {
    Object object;
    CUmemAllocationProp properties;
    char *pages;
    size_t size;
    int file;
    bool is_charged;
    unsigned handle_count, mapping_count;
} Physical;

typedef struct Mapping {
    Physical *physical;
    CUmemAccess_flags access[HOST_MAX_DEVICES + 1]; // the host's, then each device's
} Mapping;

typedef struct Reservation {
    char *start, *outer_start; // the second is before aligning
    size_t size, outer_size, mapped_size;
    LIST_ENTRY(Reservation) link;
} Reservation;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, Reservation) reservations;

// Addresses

static Reservation *find_reservation(CUdeviceptr address, size_t size)
{
    Reservation *each;
    LIST_FOREACH (each, &reservations, link)
        if (allocation_covers(&(Allocation){.start = each->start, .size = each->size},
                              (void *)address, size))
            break;
    return each;
}

CUresult cpu_cuMemAddressReserve(CUdeviceptr *address, size_t bytes, size_t alignment,
                                 CUdeviceptr hint, unsigned long long flags)
{
    REQUIRE(address && bytes && bytes % GRANULE == 0 && flags == 0, INVALID_VALUE);
    REQUIRE(!(alignment & (alignment - 1)) && hint % host.page_size == 0, INVALID_VALUE);
    alignment = max_u64(alignment, GRANULE);
    REQUIRE(bytes <= SIZE_MAX - alignment, OUT_OF_MEMORY);
    Reservation *made = malloc(sizeof *made);
    REQUIRE(made, OUT_OF_MEMORY);
    *made = (Reservation){.size = bytes, .outer_size = bytes + alignment - GRANULE};
    if (!(made->outer_start = addresses_reserve(made->outer_size))) {
        free(made);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    made->start = (char *)align_up((uintptr_t)made->outer_start, alignment);
    HOLD(&lock);
    LIST_INSERT_HEAD(&reservations, made, link);
    return ANSWER(address, (CUdeviceptr)made->start);
}

CUresult cpu_cuMemAddressFree(CUdeviceptr address, size_t bytes)
{
    HOLD(&lock);
    Reservation *reservation = find_reservation(address, bytes);
    REQUIRE(reservation && reservation->size == bytes && !reservation->mapped_size, INVALID_VALUE);
    addresses_release(reservation->outer_start, reservation->outer_size);
    LIST_REMOVE(reservation, link);
    free(reservation);
    return CUDA_SUCCESS;
}

// Physical memory

static void dispose_physical(void *object)
{
    Physical *physical = object;
    if (physical->pages != MAP_FAILED)
        munmap(physical->pages, physical->size);
    if (physical->file >= 0)
        close(physical->file);
    if (physical->is_charged)
        storage_refund(physical->size);
}

static ObjectType physical_type = {.size = sizeof(Physical), .dispose = dispose_physical};

static CUresult find_physical(Physical **physical, CUmemGenericAllocationHandle handle)
{
    *physical = (Physical *)handle;
    REQUIRE(object_is(*physical, &physical_type) && (*physical)->handle_count, INVALID_VALUE);
    return CUDA_SUCCESS;
}

static void delete_if_unused(Physical *physical)
{
    if (!physical->handle_count && !physical->mapping_count)
        object_delete(physical);
}

// Takes over the file, which is -1 if the properties ask for no shareable handle.
static CUresult new_physical(CUmemGenericAllocationHandle *handle, size_t size, int file,
                             const CUmemAllocationProp *properties, bool is_ours)
{
    Physical *physical = object_new(&physical_type, NULL);
    if (!physical) {
        if (file >= 0)
            close(file);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    physical->properties = *properties;
    physical->properties.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_NONE; // a hint
    physical->size = size;
    physical->file = file;
    physical->handle_count = 1;
    physical->is_charged =
        is_ours && (storage_charge(size) || (pools_make_room(size) && storage_charge(size)));
    physical->pages =
        mmap(NULL, size, PROT_NONE, MAP_SHARED | (file < 0 ? MAP_ANONYMOUS : 0), file, 0);
    if (physical->pages != MAP_FAILED && physical->is_charged == is_ours)
        return ANSWER(handle, (uintptr_t)physical);
    object_delete(physical);
    return CUDA_ERROR_OUT_OF_MEMORY;
}

static CUresult check_properties(const CUmemAllocationProp *properties)
{
    REQUIRE(properties && properties->type == CU_MEM_ALLOCATION_TYPE_PINNED, INVALID_VALUE);
    REQUIRE(is_device_location(properties->location) || is_host_location(properties->location),
            INVALID_DEVICE);
    return check_handle_types(properties->requestedHandleTypes);
}

CUresult cpu_cuMemGetAllocationGranularity(size_t *granularity,
                                           const CUmemAllocationProp *properties,
                                           CUmemAllocationGranularity_flags option)
{
    REQUIRE(properties && option <= CU_MEM_ALLOC_GRANULARITY_RECOMMENDED, INVALID_VALUE);
    return ANSWER(granularity, GRANULE);
}

CUresult cpu_cuMemCreate(CUmemGenericAllocationHandle *handle, size_t bytes,
                         const CUmemAllocationProp *properties, unsigned long long flags)
{
    TRY(check_properties(properties));
    REQUIRE(handle && bytes && bytes % GRANULE == 0 && flags == 0, INVALID_VALUE);
    int file = -1;
    if (properties->requestedHandleTypes) {
        REQUIRE((file = memfd_create("heddle-memory", MFD_CLOEXEC)) >= 0, OUT_OF_MEMORY);
        if (ftruncate(file, bytes) != 0) {
            close(file);
            return CUDA_ERROR_OUT_OF_MEMORY;
        }
    }
    return new_physical(handle, bytes, file, properties, true);
}

CUresult cpu_cuMemRelease(CUmemGenericAllocationHandle handle)
{
    Physical *physical;
    HOLD(&lock);
    TRY(find_physical(&physical, handle));
    physical->handle_count--;
    delete_if_unused(physical);
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties,
                                                    CUmemGenericAllocationHandle handle)
{
    Physical *physical;
    HOLD(&lock);
    TRY(find_physical(&physical, handle));
    return ANSWER(properties, physical->properties);
}

CUresult cpu_cuMemExportToShareableHandle(void *shareable, CUmemGenericAllocationHandle handle,
                                          CUmemAllocationHandleType type, unsigned long long flags)
{
    Physical *physical;
    HOLD(&lock);
    TRY(find_physical(&physical, handle));
    REQUIRE(shareable && flags == 0 && physical->file >= 0, INVALID_VALUE);
    REQUIRE(type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, INVALID_VALUE);
    REQUIRE((*(int *)shareable = dup(physical->file)) >= 0, OUT_OF_MEMORY);
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemImportFromShareableHandle(CUmemGenericAllocationHandle *handle, void *shareable,
                                            CUmemAllocationHandleType type)
{
    struct stat status;
    TRY(check_handle_types(type));
    REQUIRE(handle && type && fstat((intptr_t)shareable, &status) == 0, INVALID_VALUE);
    REQUIRE(status.st_size && status.st_size % GRANULE == 0, INVALID_VALUE);
    int file = fcntl((intptr_t)shareable, F_DUPFD_CLOEXEC, 0);
    REQUIRE(file >= 0, OUT_OF_MEMORY);
    CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                      .requestedHandleTypes = type,
                                      .location.type = CU_MEM_LOCATION_TYPE_DEVICE};
    return new_physical(handle, status.st_size, file, &properties, false);
}

// Mappings

static CUresult find_mapping(Allocation *allocation, CUdeviceptr address)
{
    REQUIRE(memory_find((void *)address, allocation), INVALID_VALUE);
    REQUIRE(allocation->kind == MEMORY_VIRTUAL, INVALID_VALUE);
    return CUDA_SUCCESS;
}

// The range must be whole mappings, side by side.
static CUresult check_mapped(CUdeviceptr address, size_t bytes)
{
    REQUIRE(bytes, INVALID_VALUE);
    for (Allocation part; bytes; address += part.size, bytes -= part.size) {
        TRY(find_mapping(&part, address));
        REQUIRE(part.start == (char *)address && part.size <= bytes, INVALID_VALUE);
    }
    return CUDA_SUCCESS;
}

static void forget_mapping(const Allocation *allocation)
{
    Mapping *mapping = allocation->owner;
    memory_free(allocation->start, MEMORY_VIRTUAL);
    find_reservation((CUdeviceptr)allocation->start, allocation->size)->mapped_size -=
        allocation->size;
    mapping->physical->mapping_count--;
    delete_if_unused(mapping->physical);
    free(mapping);
}

CUresult cpu_cuMemMap(CUdeviceptr address, size_t bytes, size_t offset,
                      CUmemGenericAllocationHandle handle, unsigned long long flags)
{
    Physical *physical;
    HOLD(&lock);
    TRY(find_physical(&physical, handle));
    Reservation *reservation = find_reservation(address, bytes);
    REQUIRE(reservation && bytes && (address | bytes) % GRANULE == 0 && flags == 0, INVALID_VALUE);
    REQUIRE(offset == 0 && bytes == physical->size, NOT_SUPPORTED); // nor does a GPU map a part
    Mapping *mapping = calloc(1, sizeof *mapping);
    REQUIRE(mapping, OUT_OF_MEMORY);
    CUmemLocation location = physical->properties.location;
    Allocation allocation = {.start = (char *)address,
                             .size = bytes,
                             .kind = MEMORY_VIRTUAL,
                             .owner = mapping,
                             .device = is_device_location(location) ? location.id : 0};
    CUresult status = memory_adopt(&allocation);
    if (status) {
        free(mapping);
        return status == CUDA_ERROR_ALREADY_MAPPED ? CUDA_ERROR_INVALID_VALUE : status;
    }
    mapping->physical = physical;
    physical->mapping_count++;
    reservation->mapped_size += bytes;
    if (mremap(physical->pages, 0, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, allocation.start) !=
        MAP_FAILED)
        return CUDA_SUCCESS;
    addresses_unmap(allocation.start, bytes); // the attempt may have left a hole
    forget_mapping(&allocation);
    return CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cpu_cuMemUnmap(CUdeviceptr address, size_t bytes)
{
    CUcontext context;
    if (!context_current(&context)) // queued work may still use the memory
        context_wait(context);
    HOLD(&lock);
    TRY(check_mapped(address, bytes));
    REQUIRE(addresses_unmap((char *)address, bytes), OUT_OF_MEMORY);
    for (Allocation part; bytes && !find_mapping(&part, address); bytes -= part.size) {
        address += part.size;
        forget_mapping(&part);
    }
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *handle, void *address)
{
    Allocation allocation;
    REQUIRE(handle, INVALID_VALUE);
    HOLD(&lock);
    TRY(find_mapping(&allocation, (CUdeviceptr)address));
    Physical *physical = ((Mapping *)allocation.owner)->physical;
    physical->handle_count++;
    return ANSWER(handle, (uintptr_t)physical);
}

static CUresult find_access(CUmemAccess_flags **access, Mapping *mapping, CUmemLocation location)
{
    REQUIRE(is_device_location(location) || is_host_location(location), INVALID_VALUE);
    return ANSWER(access, &mapping->access[is_host_location(location) ? 0 : location.id + 1]);
}

// The devices share one address space, so each gets the most that any has.
static CUresult set_access(Allocation *allocation, const CUmemAccessDesc *wanted, size_t count)
{
    Mapping *mapping = allocation->owner, changed = *mapping;
    for (size_t i = 0; i < count; i++) {
        CUmemAccess_flags *access;
        TRY(find_access(&access, &changed, wanted[i].location));
        REQUIRE(are_access_flags(wanted[i].flags), INVALID_VALUE);
        *access = wanted[i].flags;
    }
    allocation->flags = 0;
    for (size_t i = 0; i < COUNT_OF(changed.access); i++)
        allocation->flags |= changed.access[i];
    _Static_assert(CU_MEM_ACCESS_FLAGS_PROT_READ == PROT_READ &&
                       CU_MEM_ACCESS_FLAGS_PROT_READWRITE == (PROT_READ | PROT_WRITE),
                   "the flags are the system's");
    REQUIRE(mprotect(allocation->start, allocation->size, allocation->flags) == 0, OUT_OF_MEMORY);
    *mapping = changed;
    memory_update(allocation);
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemSetAccess(CUdeviceptr address, size_t bytes, const CUmemAccessDesc *access,
                            size_t count)
{
    REQUIRE(access && count, INVALID_VALUE);
    HOLD(&lock);
    TRY(check_mapped(address, bytes));
    for (Allocation part; bytes && !find_mapping(&part, address); bytes -= part.size) {
        address += part.size;
        TRY(set_access(&part, access, count));
    }
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemGetAccess(unsigned long long *flags, const CUmemLocation *location,
                            CUdeviceptr address)
{
    Allocation allocation;
    CUmemAccess_flags *access;
    REQUIRE(location, INVALID_VALUE);
    HOLD(&lock);
    TRY(find_mapping(&allocation, address));
    TRY(find_access(&access, allocation.owner, *location));
    return ANSWER(flags, *access);
}
