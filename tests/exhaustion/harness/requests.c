// The program's own definitions of the C library's functions, which the loader prefers.
#undef _FORTIFY_SOURCE // it defines some of them too
#include "requests.h"

#include "heap.h"

#include "base/util.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static Shortage *shortage;
static atomic_bool is_watching, is_short;

void requests_init(Shortage *shared)
{
    void *frame;
    backtrace(&frame, 1); // its first call loads a library
    shortage = shared;
}

void shortage_begin(void)
{
    is_watching = is_short = true;
}

void shortage_end(void)
{
    is_short = false;
}

// Who asks

static const struct link_map *object_at(const void *address)
{
    struct dl_find_object found;
    return _dl_find_object((void *)address, &found) ? NULL : found.dlfo_link_map;
}

Site site_of(const void *return_address)
{
    Site site;
    const struct link_map *object = object_at(return_address);
    snprintf(site.line, sizeof site.line, "%#zx %s\n",
             (uintptr_t)return_address - 1 - object->l_addr, object->l_name);
    return site;
}

typedef enum Party {
    PARTY_C_LIBRARY,
    PARTY_LOADER,
    PARTY_SANITIZER,
    // The first three only act for the rest.
    PARTY_HEDDLE,
    PARTY_TEST,
    PARTY_OTHER,
} Party;

static Party party_at(const void *address)
{
    static const struct {
        const char *prefix;
        Party party;
    } libraries[] = {{"libheddle-", PARTY_HEDDLE},
                     {"libc.so", PARTY_C_LIBRARY},
                     {"libasan.so", PARTY_SANITIZER},
                     {"ld-linux", PARTY_LOADER}};
    const struct link_map *object = object_at(address);
    if (object && !*object->l_name)
        return PARTY_TEST;
    for (size_t i = 0; object && i < COUNT_OF(libraries); i++)
        if (!strncmp(basename(object->l_name), libraries[i].prefix, strlen(libraries[i].prefix)))
            return libraries[i].party;
    return PARTY_OTHER;
}

typedef struct Request {
    const void *site; // NULL unless Heddle asks, or the C library does for it
    bool is_loaders;
} Request;

// glibc does not survive every refusal to its loader. It exits if it has no memory for a thread's
// variables, for which code calls the loader directly, or for a C++ library's unique symbols, and
// it may hang after dlmopen. So OpenBLAS and oneDNN always load.
static bool loader_survives(Party called, const void *site)
{
    const char *caller = basename(object_at(site)->l_name);
    return called != PARTY_LOADER && !strstr(caller, "-blas") && !strstr(caller, "-dnn");
}

static Request trace_request(const void *caller)
{
    Request request = {0};
    Party party = is_watching ? party_at(caller) : PARTY_TEST;
    if (party >= PARTY_HEDDLE)
        return (Request){.site = party == PARTY_HEDDLE ? caller : NULL};
    void *frames[48];
    int count = backtrace(frames, COUNT_OF(frames)), i = 0;
    while (i < count && frames[i] != caller)
        i++;
    for (Party called = party; i < count; i++) {
        party = party_at(frames[i]);
        request.is_loaders |= party == PARTY_LOADER;
        if (party == PARTY_HEDDLE && (!request.is_loaders || loader_survives(called, frames[i])))
            request.site = frames[i];
        if (party >= PARTY_HEDDLE)
            break;
        if (party != PARTY_SANITIZER)
            called = party;
    }
    return request;
}

// Under a sanitizer each piece of an arena is a request, and parsing makes hundreds in a row.
static bool is_worth_a_run(const void *site)
{
    enum { MANY = 32 };
    static const void *_Atomic latest;
    static atomic_uint repeats;
    if (atomic_exchange(&latest, site) != site)
        repeats = 0;
    unsigned count = ++repeats;
    return count < MANY || count % MANY == 0;
}

static bool refuses(Request request, int error)
{
    if (!is_short || !request.site)
        return false;
    bool is_chosen = is_worth_a_run(request.site) && ++shortage->request_count == shortage->first;
    if (!is_chosen && !(shortage->lasts && shortage->refusal_count))
        return false;
    Site site = site_of(request.site);
    if (shortage->refusal_count++ == 0)
        shortage->first_site = site;
    if (shortage->site_file >= 0 && write(shortage->site_file, site.line, strlen(site.line)) < 0)
        abort();
    errno = error;
    return true;
}

#define INTERPOSED __attribute__((visibility("default"), noinline))
#define THIS_REQUEST trace_request(__builtin_return_address(0))
#define REAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)

// The heap

enum { PLAIN_ALIGNMENT = _Alignof(max_align_t) };

static void *take(Request request, size_t count, size_t size, size_t alignment)
{
    size_t bytes;
    if (refuses(request, ENOMEM) || __builtin_mul_overflow(count, size, &bytes))
        return NULL;
    // The loader keeps pointers where no search for leaks looks.
    return heap_take(bytes, max_u64(alignment, PLAIN_ALIGNMENT),
                     request.is_loaders ? NULL : request.site);
}

static void *resize(Request request, void *old, size_t count, size_t size)
{
    void *block = take(request, count, size, PLAIN_ALIGNMENT);
    if (block && old) {
        memcpy(block, old, min_u64(heap_size_of(old), count * size));
        heap_give_back(old);
    }
    return block;
}

INTERPOSED void *malloc(size_t size)
{
    return take(THIS_REQUEST, 1, size, PLAIN_ALIGNMENT);
}

INTERPOSED void *calloc(size_t count, size_t size)
{
    void *block = take(THIS_REQUEST, count, size, PLAIN_ALIGNMENT);
    return block ? memset(block, 0, count * size) : NULL;
}

INTERPOSED void *realloc(void *old, size_t size)
{
    return resize(THIS_REQUEST, old, 1, size);
}

INTERPOSED void *reallocarray(void *old, size_t count, size_t size)
{
    return resize(THIS_REQUEST, old, count, size);
}

INTERPOSED void *aligned_alloc(size_t alignment, size_t size)
{
    return take(THIS_REQUEST, 1, size, alignment);
}

INTERPOSED void *memalign(size_t alignment, size_t size)
{
    return take(THIS_REQUEST, 1, size, alignment);
}

INTERPOSED int posix_memalign(void **block, size_t alignment, size_t size)
{
    return (*block = take(THIS_REQUEST, 1, size, alignment)) ? 0 : ENOMEM;
}

INTERPOSED char *strdup(const char *text)
{
    char *copy = take(THIS_REQUEST, 1, strlen(text) + 1, PLAIN_ALIGNMENT);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

INTERPOSED void free(void *block)
{
    if (block)
        heap_give_back(block);
}

// The kernel

#define UNPARENTHESIZE(...) __VA_ARGS__
#define REFUSABLE(Result, name, parameters, arguments, error, failure)          \
    INTERPOSED Result name(UNPARENTHESIZE parameters)                           \
    {                                                                           \
        return refuses(THIS_REQUEST, error) ? (failure) : REAL(name) arguments; \
    }

#define SPAWN_PARAMETERS                                                           \
    (pid_t * process, const char *file, const posix_spawn_file_actions_t *actions, \
     const posix_spawnattr_t *attributes, char *const command[], char *const environment[])
#define SPAWN_ARGUMENTS (process, file, actions, attributes, command, environment)

// clang-format off
REFUSABLE(int, mprotect, (void *start, size_t size, int access), (start, size, access), ENOMEM, -1)
REFUSABLE(int, ftruncate, (int file, off_t size), (file, size), ENOMEM, -1)
REFUSABLE(int, memfd_create, (const char *name, unsigned flags), (name, flags), EMFILE, -1)
REFUSABLE(int, dup, (int file), (file), EMFILE, -1)
REFUSABLE(int, mkostemp, (char *path, int flags), (path, flags), EMFILE, -1)
REFUSABLE(FILE *, fopen, (const char *path, const char *mode), (path, mode), EMFILE, NULL)
REFUSABLE(DIR *, opendir, (const char *path), (path), EMFILE, NULL)
REFUSABLE(int, pthread_create,
          (pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *data),
          (thread, attributes, run, data), EAGAIN, EAGAIN)
REFUSABLE(int, posix_spawn, SPAWN_PARAMETERS, SPAWN_ARGUMENTS, EAGAIN, EAGAIN)
REFUSABLE(int, posix_spawnp, SPAWN_PARAMETERS, SPAWN_ARGUMENTS, EAGAIN, EAGAIN)

INTERPOSED void *mmap(void *start, size_t size, int access, int flags, int file, off_t offset)
// clang-format on
{
    bool gives_back = access == PROT_NONE && flags & MAP_FIXED;
    if (!gives_back && refuses(THIS_REQUEST, ENOMEM))
        return MAP_FAILED;
    return REAL(mmap)(start, size, access, flags, file, offset);
}

// The one argument after `last`. Where a caller gives none, the function ignores what we pass.
#define OPTIONAL_ARGUMENT(Type, last)   \
    va_list rest;                       \
    va_start(rest, last);               \
    Type optional = va_arg(rest, Type); \
    va_end(rest)

INTERPOSED void *mremap(void *start, size_t old_size, size_t size, int flags, ...)
{
    OPTIONAL_ARGUMENT(void *, flags);
    if (refuses(THIS_REQUEST, ENOMEM))
        return MAP_FAILED;
    return REAL(mremap)(start, old_size, size, flags, optional);
}

INTERPOSED int open(const char *path, int flags, ...)
{
    OPTIONAL_ARGUMENT(mode_t, flags);
    return refuses(THIS_REQUEST, EMFILE) ? -1 : REAL(open)(path, flags, optional);
}

INTERPOSED int fcntl(int file, int command, ...)
{
    OPTIONAL_ARGUMENT(void *, command);
    if ((command == F_DUPFD || command == F_DUPFD_CLOEXEC) && refuses(THIS_REQUEST, EMFILE))
        return -1;
    return REAL(fcntl)(file, command, optional);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)
