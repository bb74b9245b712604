// Host code in a CUDA source runs on GCC's OpenMP library, and so takes its declarations from GCC.
#pragma once

// Clang does not know the form of this attribute that names a deallocator.
#define __malloc__(...) __malloc__
#include __HEDDLE_OMP_H__
#undef __malloc__
