// Takes the PTX out of our code container, which no back end reads itself.
#pragma once

#include "base/container.h"
#include "client/table.h"

typedef struct Code {
    const void *bytes;
    size_t size; // or CONTAINER_SIZE_UNKNOWN
} Code;

// Replaces a container by the PTX in it that suits every device, with its NUL. Other code stays
// as it is. The driver must be initialised.
CUresult unwrap_code(const DriverTable *driver, Code *code);
