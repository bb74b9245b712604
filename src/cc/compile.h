// Takes one source file through the phase that the job asks for.
#pragma once

#include "base/container.h"
#include "cc/job.h"

// Bitcode is trusted only by the compiler that wrote it. No LLVM reads a later one's.
#define WRITER "Heddle " HEDDLE_VERSION " with LLVM " HEDDLE_LLVM_VERSION

typedef enum Language {
    LANGUAGE_CUDA,
    LANGUAGE_C,
    LANGUAGE_CXX,
    LANGUAGE_PTX,
    LANGUAGE_NONE, // an object or a library
} Language;

typedef struct Source {
    const char *path;
    Language language;
} Source;

// Writes an object, unless the job stops earlier. Preprocessing with no `output` prints its result.
// If the job wants dependencies, the files that were read are added to `dependencies`.
void compile_source(Job *job, Source source, const char *output, Words *dependencies);

Bytes pack_images(Arena *arena, const Image *images, uint32_t count);
