// In a build with AddressSanitizer, its heap serves, and its own search finds the leaks.
#include "heap.h"

#include <sanitizer/lsan_interface.h>

void *__interceptor_malloc(size_t size);
void *__interceptor_memalign(size_t alignment, size_t size);
void __interceptor_free(void *block);
size_t __interceptor_malloc_usable_size(void *block);

void *heap_take(size_t size, size_t alignment, const void *site)
{
    if (!site)
        __lsan_disable();
    // Only the first may be called while the sanitizer starts.
    void *block = alignment <= _Alignof(max_align_t) ? __interceptor_malloc(size)
                                                     : __interceptor_memalign(alignment, size);
    if (!site)
        __lsan_enable();
    return block;
}

void heap_give_back(void *start)
{
    __interceptor_free(start);
}

size_t heap_size_of(void *start)
{
    return __interceptor_malloc_usable_size(start);
}

bool heap_has_leak(const void *frames, bool explains)
{
    (void)frames, (void)explains; // it searches the stack anyway, and always explains
    return __lsan_do_recoverable_leak_check();
}

// This heap keeps no sites.
size_t heap_count_alike(const void *example, bool (*counts)(const void *block))
{
    (void)example, (void)counts;
    return 0;
}
