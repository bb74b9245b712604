// Follows addresses back to the variable or the parameter that they are computed from. An access
// that leaves its origin is out of bounds, even where it lands in something else.
#pragma once

#include "abi/probe.h"
#include "simt/ir.h"

typedef struct Origin {
    CpuOrigin place; // without its name
    const char *name;
} Origin;

// What one value, if it is an address, is computed from.
typedef struct Origins {
    uint8_t state;    // see origins.c
    uint8_t count;    // 0 where they are not known
    bool has_offsets; // some may be numbers that are added to the others
    uint16_t items[CPU_MAX_ORIGINS];
} Origins;

typedef struct OriginTable {
    VEC(Origin) all; // by an item of Origins
    Origins *values; // by id
} OriginTable;

OriginTable find_origins(const IrFunction *function);
