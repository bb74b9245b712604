// Prints the answer of module.cu, from the file that it is given.
#include <cuda.h>
#include <stdio.h>

int main(int count, char **paths)
{
    CUcontext context;
    CUmodule module;
    CUfunction kernel;
    CUdeviceptr address;
    int total;
    if (count != 2 || cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) ||
        cuCtxSetCurrent(context) || cuModuleLoad(&module, paths[1]) ||
        cuModuleGetFunction(&kernel, module, "add_target") ||
        cuLaunchKernel(kernel, 1, 1, 1, 3, 1, 1, 0, NULL, NULL, NULL) ||
        cuModuleGetGlobal(&address, NULL, module, "total") ||
        cuMemcpyDtoH(&total, address, sizeof total))
        return 1;
    printf("%d\n", total);
}
