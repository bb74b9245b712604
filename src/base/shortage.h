// Tells a shortage from other failures. The system may run out of memory, descriptors or processes,
// and CUDA has one code for all three.
#pragma once

#include "base/util.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>

static inline bool is_shortage(int error)
{
    return error == ENOMEM || error == EMFILE || error == ENFILE || error == EAGAIN;
}

// For the loader and for other programs, which give only a message.
static inline bool tells_of_shortage(const char *message)
{
    const char *const signs[] = {strerror(ENOMEM), strerror(EMFILE),        strerror(ENFILE),
                                 strerror(EAGAIN), "out of memory",         "memory exhausted",
                                 "bad_alloc",      "failed to map segment", "cannot map zero-fill"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(message, signs[i]))
            return true;
    return false;
}
