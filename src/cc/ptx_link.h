// Links relocatable PTX as text, which needs no LLVM and so takes the objects of any release.
#pragma once

#include "cc/targets.h"

// One module with the units' kernels and variables, and what those use. Bails out on a symbol that
// is missing or defined twice.
const char *ptx_link(Arena *arena, Words units, Target target);
