// Error checks and vector arithmetic for the particles example.
#pragma once

#include <cstdio>
#include <cstdlib>

#define CHECK(call) check(call, #call)

inline void check(cudaError_t status, const char *call)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "%s: %s\n", call, cudaGetErrorString(status));
        exit(1);
    }
}

template <class T> T *device_zeros(size_t count)
{
    T *array;
    CHECK(cudaMalloc(&array, count * sizeof(T)));
    CHECK(cudaMemset(array, 0, count * sizeof(T)));
    return array;
}

#define BOTH __host__ __device__ inline
BOTH float3 xyz(float4 a)
{
    return {a.x, a.y, a.z};
}
BOTH float3 operator+(float3 a, float3 b)
{
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
BOTH float3 operator-(float3 a, float3 b)
{
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
BOTH float3 operator*(float3 a, float s)
{
    return {a.x * s, a.y * s, a.z * s};
}
BOTH float dot(float3 a, float3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
BOTH float clamp(float x, float low, float high)
{
    return fminf(fmaxf(x, low), high);
}
