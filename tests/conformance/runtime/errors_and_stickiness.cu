// Bad arguments give the documented codes and clear once read; a failed device assert poisons later
// calls.
#include "../check.h"
#include <cassert>

__global__ void touch(int *p)
{
    *p += 1;
}
__global__ void insist(int *p)
{
    assert(*p == 0);
}

int main()
{
    Dev<int> cell(1);
    // The reference names the first code for a bad configuration; CUDA 13 returns the second.
    auto refused = [] {
        cudaError_t e = cudaGetLastError();
        return e == cudaErrorInvalidConfiguration || e == cudaErrorInvalidValue;
    };
    touch<<<1, 1025>>>(cell);
    cudaError_t first = cudaPeekAtLastError();
    CK(cudaDeviceSynchronize()); // a success neither reports nor clears it
    EQ(cudaPeekAtLastError(), first);
    REQUIRE(refused());
    EQ(cudaGetLastError(), cudaSuccess);
    touch<<<0, 1>>>(cell);
    REQUIRE(refused());
    touch<<<1, dim3(1, 1, 65)>>>(cell);
    REQUIRE(refused());
    touch<<<dim3(1, 65536), 1>>>(cell);
    REQUIRE(refused());
    touch<<<1, 1, 49 * 1024>>>(cell);
    REQUIRE(refused());

    void *p;
    int host = 0;
    EQ(cudaMalloc(&p, 1ull << 60), cudaErrorMemoryAllocation);
    EQ(cudaSetDevice(9999), cudaErrorInvalidDevice);
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the bad value is the test
    EQ(cudaMemcpy(cell, &host, 4, (cudaMemcpyKind)7), cudaErrorInvalidMemcpyDirection);
    EQ(cudaMemcpyToSymbol((const void *)&host, &host, 4), cudaErrorInvalidSymbol);
    EQ(cudaFree(&host), cudaErrorInvalidValue);
    EQ(cudaFree(nullptr), cudaSuccess);
    EQ(cudaGetLastError(), cudaErrorInvalidValue); // the latest failure wins
    REQUIRE(!strcmp(cudaGetErrorName(cudaErrorMemoryAllocation), "cudaErrorMemoryAllocation"));
    touch<<<1, 1>>>(cell);
    EQ(cell.host()[0], 1); // none of the refused launches ran

    insist<<<1, 1>>>(cell);
    EQ(cudaDeviceSynchronize(), cudaErrorAssert);
    cudaGetLastError();
    EQ(cudaDeviceSynchronize(), cudaErrorAssert);
    EQ(cudaMalloc(&p, 4), cudaErrorAssert);
    EQ(cudaMemcpy(&host, cell, 4, cudaMemcpyDeviceToHost), cudaErrorAssert);
    return done();
}
