// A small project with the shapes that real ones have: device code that calls across files, a
// library with a kernel of its own, and plain C that uses the runtime.
#pragma once

#ifdef __CUDACC__
extern __constant__ int factor;
__host__ __device__ int offset(int value);
__device__ int scale(int value);
#endif

#ifdef __cplusplus
extern "C" {
#endif

int sum_of_squares(int count);
int count_devices(void);

#ifdef __cplusplus
}
#endif
