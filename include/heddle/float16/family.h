// Everything that half and bfloat16 have in common, which is nearly all. It is read once for each,
// with these macros set:
//
//   __HEDDLE_ONE, __HEDDLE_TWO       the scalar's and the pair's class
//   __HEDDLE_RAW, __HEDDLE_RAW2      their plain structs
//   __HEDDLE_FORMAT                  the class of primitive operations
//   __HEDDLE_PTX_TYPE                the scalar's type in PTX
//   __HEDDLE_NAME(before, after)     a name with "half" or "bfloat16" in its middle
//
// __HEDDLE_NO_CONVERSIONS, __HEDDLE_NO_OPERATORS and __HEDDLE_NO_PAIR_OPERATORS leave those out.

#include "types.h"

#include "convert.h"

#include "arithmetic.h"

#ifdef __CUDA__
#include "device.h"
#endif

#undef __HEDDLE_ONE
#undef __HEDDLE_TWO
#undef __HEDDLE_RAW
#undef __HEDDLE_RAW2
#undef __HEDDLE_FORMAT
#undef __HEDDLE_PTX_TYPE
#undef __HEDDLE_NAME
#undef __HEDDLE_NO_CONVERSIONS
#undef __HEDDLE_NO_OPERATORS
#undef __HEDDLE_NO_PAIR_OPERATORS
