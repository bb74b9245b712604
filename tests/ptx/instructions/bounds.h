// The instructions that PTX defines only up to an error bound. They are held to that bound around
// the true value, on the GPU too, since no two devices need agree on their bits.
#pragma once

#include "ptx/mnemonic.h"

bool is_approximate(const PtxMnemonic *mnemonic);

// `y` is a division's second operand.
bool is_within_bound(const PtxMnemonic *mnemonic, uint64_t x, uint64_t y, uint64_t result);
