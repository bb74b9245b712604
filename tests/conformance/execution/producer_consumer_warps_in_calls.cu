// The same program with every helper function out of line, so that lanes wait inside calls.
#include "../check.h"

#undef __device__
#define __device__ __attribute__((device, noinline))
#include "../simt/producer_consumer_warps.cu" // NOLINT(bugprone-suspicious-include)
