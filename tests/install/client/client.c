// Plain C that calls the runtime and cuBLAS.
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <stdio.h>

int main(void)
{
    float host[] = {1, 2, 3}, *values, dot = 0;
    cublasHandle_t blas;
    if (cudaMalloc((void **)&values, sizeof host) ||
        cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice) || cublasCreate(&blas) ||
        cublasSdot(blas, 3, values, 1, values, 1, &dot))
        return 1;
    printf("%g\n", dot);
}
