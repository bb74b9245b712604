// A heap that never reuses an address, so that a stale pointer neither works nor hides a leak.
#include "heap.h"

#include "requests.h"

#include "base/util.h"

#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { MAX_BLOCKS = 1 << 22, POISON = 0xa5, POISONED_BYTES = 4096 };
#define HEAP_BYTES ((size_t)8 << 30)

typedef struct Block {
    char *start;
    size_t size;
    const void *site;
    bool is_freed, is_reached;
} Block;

extern void *__libc_stack_end;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Block *blocks; // in the order of their addresses; the heap follows them
static size_t block_count, used_bytes;

void *heap_take(size_t size, size_t alignment, const void *site)
{
    char *start = NULL;
    pthread_mutex_lock(&lock);
    if (!blocks)
        blocks = mmap(NULL, MAX_BLOCKS * sizeof(Block) + HEAP_BYTES, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (blocks != MAP_FAILED && block_count < MAX_BLOCKS && size < (HEAP_BYTES - used_bytes) / 2) {
        char *heap = (char *)(blocks + MAX_BLOCKS);
        start = (char *)align_up((uintptr_t)heap + used_bytes + 1, alignment);
        used_bytes = start + size - heap;
        blocks[block_count++] = (Block){.start = start, .size = size, .site = site};
        memset(start, POISON, min_u64(size, POISONED_BYTES));
    }
    pthread_mutex_unlock(&lock);
    return start;
}

static int compare_with_block(const void *address, const void *element)
{
    const Block *block = element;
    uintptr_t at = (uintptr_t)address, start = (uintptr_t)block->start;
    return at < start ? -1 : at > start + block->size;
}

static Block *block_around(const void *address)
{
    return bsearch(address, blocks, block_count, sizeof *blocks, compare_with_block);
}

static Block *live_block(const void *start)
{
    pthread_mutex_lock(&lock);
    Block *block = block_around(start);
    pthread_mutex_unlock(&lock);
    if (block && block->start == start && !block->is_freed)
        return block;
    fprintf(stderr, "%p is not a live block\n", start);
    abort();
}

void heap_give_back(void *start)
{
    Block *block = live_block(start);
    block->is_freed = true;
    memset(start, POISON, min_u64(block->size, POISONED_BYTES));
}

size_t heap_size_of(void *start)
{
    return live_block(start)->size;
}

static void reach_from(uintptr_t start, size_t size)
{
    uintptr_t lowest = (uintptr_t)(blocks + MAX_BLOCKS);
    for (uintptr_t at = align_up(start, sizeof at); at + sizeof at <= start + size;
         at += sizeof at) {
        uintptr_t word = *(uintptr_t *)at;
        Block *block = word - lowest <= used_bytes ? block_around((void *)word) : NULL;
        if (block && !block->is_freed && !block->is_reached) {
            block->is_reached = true;
            reach_from((uintptr_t)block->start, block->size);
        }
    }
}

static int reach_from_variables(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size, (void)unused;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_W)
            reach_from(object->dlpi_addr + segment->p_vaddr, segment->p_memsz);
        else if (segment->p_type == PT_TLS && object->dlpi_tls_data)
            reach_from((uintptr_t)object->dlpi_tls_data, segment->p_memsz);
    }
    return 0;
}

bool heap_has_leak(const void *frames, bool explains)
{
    pthread_mutex_lock(&lock);
    size_t count = block_count;
    for (Block *block = blocks; block < blocks + count; block++)
        block->is_reached = !block->site;
    for (Block *block = blocks; block < blocks + count; block++)
        if (!block->site && !block->is_freed)
            reach_from((uintptr_t)block->start, block->size);
    dl_iterate_phdr(reach_from_variables, NULL);
    if (frames)
        reach_from((uintptr_t)frames, (uintptr_t)__libc_stack_end - (uintptr_t)frames);
    pthread_mutex_unlock(&lock);

    bool has_leak = false;
    for (const Block *block = blocks; block < blocks + count; block++) {
        if (block->is_freed || block->is_reached)
            continue;
        has_leak = true;
        if (explains)
            fprintf(stderr, "lost %zu bytes from %s", block->size, site_of(block->site).line);
    }
    return has_leak;
}

size_t heap_count_alike(const void *example, bool (*counts)(const void *block))
{
    const void *site = live_block(example)->site;
    size_t count = 0;
    pthread_mutex_lock(&lock);
    for (const Block *block = blocks; site && block < blocks + block_count; block++)
        count += block->site == site && !block->is_freed && counts(block->start);
    pthread_mutex_unlock(&lock);
    return count;
}
