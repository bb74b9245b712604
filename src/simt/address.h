// The operand of every access, once simt/address.c has run:
//
//     ADDRESS base, index, scale, index, scale...  =  base + the sum of extended index * scale
//
// The base is linear and the scales are uniform, all in 64 bits. An index has 32 bits, and is then
// signed if its bit in imm is set, or it has 64. ADDRESS stands directly before its access, which
// computes it in whatever way suits the shapes.
#pragma once

#include "simt/ir.h"

enum { ADDRESS_MAX_TERMS = 3 };

typedef struct AddressTerm {
    IrInst *index, *scale;
    bool is_signed;
} AddressTerm;

static inline unsigned address_term_count(const IrInst *address)
{
    return address->arg_count / 2;
}

static inline AddressTerm address_term(const IrInst *address, unsigned i)
{
    return (AddressTerm){address->args[1 + 2 * i], address->args[2 + 2 * i], address->imm >> i & 1};
}

#define ADDRESS_STRIDED (UINT64_MAX - 1) // by an amount that is known only at run time
#define ADDRESS_IRREGULAR UINT64_MAX

// How many bytes lie between the addresses of neighbouring lanes, or one of the above.
uint64_t address_spacing(const IrInst *address);

// Whether neighbouring lanes are evenly spaced and in different cache lines, as down a column.
static inline bool address_crosses_rows(const IrInst *address)
{
    uint64_t spacing = address_spacing(address);
    return spacing >= CACHE_LINE_BYTES && spacing != ADDRESS_IRREGULAR;
}
