// Size classes, slabs, and a small cache of freed regions, whose pages are costly to fault in anew.
#include "cpu/memory/storage.h"

#include "cpu/machine/host.h"
#include "cpu/memory/extents.h"
#include "cpu/tool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/queue.h>

enum {
    LARGEST_SHARED = 1 << 20,
    CLASS_COUNT = 41, // four to each doubling, up to LARGEST_SHARED
    MIN_SLOTS = 16,
    HUGE_PAGE_SLOT = 128 << 10, // a slab of smaller slots may hold too little to fill a huge page
    // Arrays that start at equal offsets in their pages compete for the same cache sets, and the
    // processor mistakes loads from one for stores to another. So starts differ by this much.
    STAGGER = 4096 + STORAGE_ALIGNMENT,
    STAGGER_STEPS = 16,
    MAX_SPARE_SLABS = 16,
    // For a tool that isolates memory
    GAP = 4096,
    QUARANTINE_LENGTH = 4096,
    QUARANTINE_BYTES = 64 << 20,
};

// A region cut into equal slots. A large allocation is a slab with one slot.
typedef struct Slab {
    Region region;
    size_t slot_size, offset; // of the first slot
    Extents slots;
    struct SlabList *size_class; // lists the slab while it has room; NULL for a large allocation
    TAILQ_ENTRY(Slab) link;
} Slab;

TAILQ_HEAD(SlabList, Slab);

static struct {
    pthread_mutex_t lock;
    struct SlabList classes[CLASS_COUNT];
    struct SlabList spares; // freed large allocations, the latest first
    size_t spare_count, spare_bytes;
    unsigned large_count;
    _Atomic uint64_t used;
} store = {.lock = PTHREAD_MUTEX_INITIALIZER, .spares = TAILQ_HEAD_INITIALIZER(store.spares)};

// What is kept from reuse, under the store's lock.
static struct {
    Storage ring[QUARANTINE_LENGTH];
    size_t start, count, bytes;
} freed;

bool storage_charge(size_t size)
{
    uint64_t used = store.used;
    do {
        if (size > host.memory_size - used)
            return false;
    } while (!atomic_compare_exchange_weak(&store.used, &used, used + size));
    return true;
}

void storage_refund(size_t size)
{
    store.used -= size;
}

uint64_t storage_available(void)
{
    return host.memory_size - store.used;
}

static Slab *try_new_slab(size_t offset, size_t slot_size, size_t slot_count)
{
    Slab *slab = calloc(1, sizeof *slab);
    if (!slab)
        return NULL;
    if (!extents_init(&slab->slots, slot_count) ||
        !region_map(&slab->region, offset + slot_size * slot_count, slot_size >= HUGE_PAGE_SLOT)) {
        extents_release(&slab->slots);
        free(slab);
        return NULL;
    }
    slab->offset = offset;
    slab->slot_size = slot_size;
    return slab;
}

static void delete_slab(Slab *slab)
{
    region_unmap(&slab->region);
    extents_release(&slab->slots);
    free(slab);
}

static Slab *take_spare(Slab *slab)
{
    TAILQ_REMOVE(&store.spares, slab, link);
    store.spare_count--;
    store.spare_bytes -= slab->region.size;
    return slab;
}

static void trim_spares(size_t count, size_t bytes)
{
    while (store.spare_count > count || store.spare_bytes > bytes)
        delete_slab(take_spare(TAILQ_LAST(&store.spares, SlabList)));
}

// The spares hold pages and addresses, and give way when either runs short.
static Slab *new_slab(size_t offset, size_t slot_size, size_t slot_count)
{
    trim_spares(MAX_SPARE_SLABS, storage_available());
    Slab *slab = try_new_slab(offset, slot_size, slot_count);
    if (slab || !store.spare_count)
        return slab;
    trim_spares(0, 0);
    return try_new_slab(offset, slot_size, slot_count);
}

static bool is_full(const Slab *slab)
{
    return slab->slots.taken_count == slab->slots.count;
}

// Rounds `size` up to its class's.
static struct SlabList *find_class(size_t *size)
{
    size_t last_unit = (*size - 1) / STORAGE_ALIGNMENT;
    unsigned shift = last_unit < 8 ? 0 : 61 - __builtin_clzll(last_unit);
    *size = (((last_unit >> shift) + 1) << shift) * STORAGE_ALIGNMENT;
    if (*size % 4096 == 0)
        *size += STORAGE_ALIGNMENT;
    return &store.classes[4 * shift + (last_unit >> shift)];
}

static Slab *shared_slab(struct SlabList *size_class, size_t slot_size)
{
    if (!TAILQ_EMPTY(size_class))
        return TAILQ_FIRST(size_class);
    Slab *slab = new_slab(0, slot_size, max_u64(MIN_SLOTS, GRANULE / slot_size));
    if (slab) {
        slab->size_class = size_class;
        TAILQ_INIT(size_class);
        TAILQ_INSERT_HEAD(size_class, slab, link);
    }
    return slab;
}

static Slab *own_slab(size_t size)
{
    Slab *slab;
    TAILQ_FOREACH (slab, &store.spares, link) {
        size_t room = slab->region.size - slab->offset;
        if (room >= size && room - size <= size / 8 && region_set_accessible(&slab->region, true)) {
            slab->slot_size = size;
            return take_spare(slab);
        }
    }
    return new_slab(store.large_count++ % STAGGER_STEPS * STAGGER, size, 1);
}

static void retire_own_slab(Slab *slab)
{
    size_t limit = min_u64(host.memory_size / 8, 1 << 30);
    if (slab->region.size > limit || slab->region.file >= 0 ||
        !region_set_accessible(&slab->region, false)) {
        delete_slab(slab);
        return;
    }
    TAILQ_INSERT_HEAD(&store.spares, slab, link);
    store.spare_count++;
    store.spare_bytes += slab->region.size;
    trim_spares(MAX_SPARE_SLABS, limit);
}

bool storage_allocate(Storage *storage, size_t size)
{
    size = max_u64(size, 1);
    if (cpu_tool.isolates_memory && size <= LARGEST_SHARED)
        size += size / 2 + GAP;
    struct SlabList *size_class = size <= LARGEST_SHARED ? find_class(&size) : NULL;
    if (!storage_charge(size))
        return false;
    pthread_mutex_lock(&store.lock);
    Slab *slab = size_class ? shared_slab(size_class, size) : own_slab(size);
    if (slab) {
        size_t slot = extents_take(&slab->slots, 1);
        *storage = (Storage){slab->region.start + slab->offset + slot * size, slab};
        if (size_class && is_full(slab))
            TAILQ_REMOVE(size_class, slab, link);
    }
    pthread_mutex_unlock(&store.lock);
    if (!slab)
        storage_refund(size);
    return slab;
}

static void give_back(Storage storage)
{
    Slab *slab = storage.slab;
    struct SlabList *size_class = slab->size_class;
    if (size_class && is_full(slab))
        TAILQ_INSERT_TAIL(size_class, slab, link);
    size_t slot = (storage.start - slab->region.start - slab->offset) / slab->slot_size;
    extents_give_back(&slab->slots, slot);
    if (!size_class) {
        retire_own_slab(slab);
    } else if (slab->slots.taken_count == 0 && slab != TAILQ_FIRST(size_class)) {
        TAILQ_REMOVE(size_class, slab, link);
        delete_slab(slab);
    }
}

// A large allocation gives up its pages there, and holds only addresses.
static size_t quarantine_cost(const Slab *slab)
{
    return slab->size_class ? slab->slot_size : slab->slot_size / 1024;
}

static void quarantine(Storage storage)
{
    if (!storage.slab->size_class)
        madvise(storage.slab->region.start, storage.slab->region.size, MADV_DONTNEED);
    while (freed.count == QUARANTINE_LENGTH || freed.bytes > QUARANTINE_BYTES) {
        Storage oldest = freed.ring[freed.start++ % QUARANTINE_LENGTH];
        freed.count--;
        freed.bytes -= quarantine_cost(oldest.slab);
        give_back(oldest);
    }
    freed.ring[(freed.start + freed.count++) % QUARANTINE_LENGTH] = storage;
    freed.bytes += quarantine_cost(storage.slab);
}

void storage_free(Storage storage)
{
    if (!storage.slab)
        return;
    storage_refund(storage.slab->slot_size);
    HOLD(&store.lock);
    (cpu_tool.isolates_memory ? quarantine : give_back)(storage);
}

void storage_clear(Storage storage, size_t size)
{
    const Slab *slab = storage.slab;
    if (slab->size_class || madvise(slab->region.start, slab->region.size, MADV_DONTNEED) != 0)
        memset(storage.start, 0, size);
}

bool storage_share(Storage storage, Region *region)
{
    pthread_mutex_lock(&store.lock);
    bool is_shared = region_share(&storage.slab->region);
    *region = storage.slab->region;
    pthread_mutex_unlock(&store.lock);
    return is_shared;
}

bool storage_is_shared(Storage storage)
{
    return storage.slab->region.file >= 0;
}
