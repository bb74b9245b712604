// Cuts pieces from chunks, which lie in a list.
#include "base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 64 << 10 };

// AddressSanitizer sees an overrun only at the end of a chunk.
#if defined(__SANITIZE_ADDRESS__)
#define PIECES_STAND_ALONE true
#elif defined(__has_feature)
#define PIECES_STAND_ALONE __has_feature(address_sanitizer)
#else
#define PIECES_STAND_ALONE false
#endif

typedef struct ArenaChunk {
    struct ArenaChunk *next;
    alignas(max_align_t) char bytes[];
} ArenaChunk;

static _Noreturn void run_out(Arena *arena)
{
    if (arena->bailout)
        arena->bailout->out_of_memory = true;
    bail_out(arena->bailout, "out of memory");
}

static char *add_chunk(Arena *arena, size_t bytes)
{
    ArenaChunk *chunk = calloc(1, sizeof *chunk + bytes);
    if (!chunk)
        run_out(arena);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    return chunk->bytes;
}

void *arena_alloc(Arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        run_out(arena);
    if (PIECES_STAND_ALONE)
        return add_chunk(arena, bytes);
    bytes = align_up(max_u64(bytes, 1), alignof(max_align_t));

    // A large piece gets a chunk of its own, so the rest of the current one is not wasted.
    if (bytes > CHUNK_BYTES / 4)
        return add_chunk(arena, bytes);
    if (bytes > (size_t)(arena->end - arena->next)) {
        arena->next = add_chunk(arena, CHUNK_BYTES);
        arena->end = arena->next + CHUNK_BYTES;
    }
    void *piece = arena->next;
    arena->next += bytes;
    return piece;
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_alloc(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

char *arena_strndup(Arena *arena, const char *text, size_t length)
{
    return memcpy(arena_alloc(arena, length + 1, 1), text, length);
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int length = vsnprintf(NULL, 0, format, args);
    va_end(args);
    if (length < 0) // more than an int counts
        run_out(arena);

    size_t size = (size_t)length + 1;
    char *text = arena_alloc(arena, size, 1);
    va_start(args, format);
    vsnprintf(text, size, format, args);
    va_end(args);
    return text;
}

void arena_release(Arena *arena)
{
    for (ArenaChunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    *arena = (Arena){.bailout = arena->bailout};
}
