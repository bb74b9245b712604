// The parts of the C and C++ libraries that device code may call.
#ifndef HEDDLE_DEVICE_LIBC_H
#define HEDDLE_DEVICE_LIBC_H

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "common.h"

extern "C" {

// The driver supplies these. Clang turns printf into vprintf.
__attribute__((device)) int printf(const char *format, ...);
__attribute__((device)) int vprintf(const char *format, const char *arguments);
__attribute__((device, nothrow, malloc)) void *malloc(size_t size);
__attribute__((device, nothrow)) void free(void *pointer);
__attribute__((device)) void __assertfail(const char *condition, const char *file, unsigned line,
                                          const char *function, size_t char_size);

// What the C library's assert calls.
static __HEDDLE_DEVICE_FN void __assert_fail(const char *condition, const char *file, unsigned line,
                                             const char *function)
{
    __assertfail(condition, file, line, function, sizeof(char));
}
}

static __HEDDLE_DEVICE_FN void *memcpy(void *to, const void *from, size_t size)
{
    return __builtin_memcpy(to, from, size);
}
static __HEDDLE_DEVICE_FN void *memset(void *to, int byte, size_t size)
{
    return __builtin_memset(to, byte, size);
}
static __HEDDLE_DEVICE_FN clock_t clock()
{
    return __nvvm_read_ptx_sreg_clock64();
}

// The C++ library's own using-declarations may have come before these overloads.
namespace std
{
using ::clock;
using ::free;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;
} // namespace std

// Clang's wrapper of this header defines new and delete for the device, over malloc and free.
#include <new>

#endif
