// A program of NVRTC's, and its compilation by heddle-cc.
#pragma once

#include "base/file.h"
#include "base/text.h"

#include <nvrtc.h>

typedef struct _nvrtcProgram {
    Arena arena;
    Bailout bailout;
    const char *source, *name;
    Words headers, header_names, expressions;

    const char *scratch;   // exists while compiling
    nvrtcResult if_failed; // what a bailout means at this stage
    bool was_compiled;
    Bytes log, ptx, cubin; // as the API returns them
    Words symbols;         // one for each expression, or none
} Program;

// Fills in the results, or takes the program's bailout.
nvrtcResult program_compile(Program *program, Words options);

// With its NUL.
static inline Bytes text_bytes(const char *text)
{
    return (Bytes){text, strlen(text) + 1};
}
