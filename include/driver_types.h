// The types of the CUDA runtime API.
#ifndef __DRIVER_TYPES_H__
#define __DRIVER_TYPES_H__
#pragma GCC system_header

#include "heddle/runtime/devices.h"
#include "heddle/runtime/graphs.h"
#include "heddle/runtime/kernels.h"
#include "heddle/runtime/memory.h"

#endif
