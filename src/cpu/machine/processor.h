// The processor that this process runs on.
#pragma once

#include <stdint.h>

typedef struct Processor {
    char name[96];
    uint64_t hash; // of its model and features: equal ones run the same code
    unsigned megahertz;
    // The features that this process may not use, as LLVM writes them: "-xop,-avx512f".
    char lacking[256];
} Processor;

Processor processor_read(void);
