// ThreadSanitizer, in a program that was built with it, sees our locks but not our atomics. These
// tell it of the order that an atomic gives, so that it reports no race where there is none.
#pragma once

__attribute__((weak)) void __tsan_release(const void *address);
__attribute__((weak)) void __tsan_acquire(const void *address);

// Before a store that releases.
static inline void sanitizer_release(const void *atomic)
{
    if (__tsan_release)
        __tsan_release(atomic);
}

// After a load that acquires.
static inline void sanitizer_acquire(const void *atomic)
{
    if (__tsan_acquire)
        __tsan_acquire(atomic);
}
