// The options that loosen a program's own arithmetic leave the math functions within their bounds.
// flags: -std=c++17 -O1 -lmpfr -ftz=true -prec-div=false -prec-sqrt=false -fmad=false
#define FLUSHES_DENORMALS
#include "ulp_bounds.cu" // NOLINT(bugprone-suspicious-include)
