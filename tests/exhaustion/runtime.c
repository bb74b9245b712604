// Sweeps the runtime, which loads the driver itself here, as it does in users' programs.
#include "harness/sweep.h"
#include "kernels.h"

#include "base/container.h"

#include <cuda_runtime_api.h>
#include <stdlib.h>

// What heddle-cc's output calls when it is loaded and unloaded.
void *__cudaRegisterFatBinary(const void *wrapper);
void __cudaRegisterFunction(void *module, const void *stub, char *address, const char *name);
void __cudaRegisterVar(void *module, const void *shadow, char *address, const char *name);
void __cudaRegisterTexture(void *module, const void *reference, char *address, const char *name,
                           int type, int read_mode);
void __cudaUnregisterFatBinary(void *module);

static char add;
static uint32_t seven;
static struct textureReference picture;

static void *register_kernels(void)
{
    static _Alignas(8) char container[sizeof KERNELS + 256];
    static const struct {
        int magic, version;
        const void *code;
    } wrapper = {.code = container};
    container_write(container, &(Image){IMAGE_PTX, 70, false, KERNELS, sizeof KERNELS - 1}, 1);
    void *module = __cudaRegisterFatBinary(&wrapper);
    __cudaRegisterFunction(module, &add, NULL, "add");
    __cudaRegisterVar(module, &seven, NULL, "seven");
    __cudaRegisterTexture(module, &picture, NULL, "picture", 1, cudaReadModeElementType);
    return module;
}

static cudaError_t add_to(void *word, uint32_t number)
{
    dim3 one = {1, 1, 1};
    return cudaLaunchKernel(&add, one, one, (void *[]){&word, &number}, 0, NULL);
}

static void check_seven_becomes(uint32_t expected)
{
    void *address;
    uint32_t value;
    CALL(cudaGetSymbolAddress(&address, &seven));
    CALL(add_to(address, 5));
    CALL(cudaMemcpyFromSymbol(&value, &seven, sizeof value, 0, cudaMemcpyDeviceToHost));
    CHECK(value == expected);
}

static void finish(void *module)
{
    size_t available, total;
    __cudaUnregisterFatBinary(module);
    CALL(cudaDeviceReset());
    CALL(cudaMemGetInfo(&available, &total));
    CHECK(available == total);
}

// As with NVIDIA's runtime, a failure to start is final.
static void starting(void)
{
    int count;
    void *module = register_kernels();
    shortage_begin();
    cudaError_t status = cudaGetDeviceCount(&count);
    shortage_end();
    CHECK(cudaFree(NULL) == status);
    if (status != cudaErrorMemoryAllocation) {
        check_seven_becomes(12);
        finish(module);
    }
}

// Registration has no result, so the calls that miss what it lost must give the reason.
static void registration(void)
{
    void *address;
    size_t offset;
    struct cudaFuncAttributes attributes;
    CALL(cudaFree(NULL));
    shortage_begin();
    void *module = register_kernels();
    shortage_end();
    cudaError_t statuses[] = {cudaFuncGetAttributes(&attributes, &add),
                              cudaGetSymbolAddress(&address, &seven),
                              cudaGetTextureAlignmentOffset(&offset, &picture)};
    CHECK(statuses[0] == cudaSuccess || statuses[0] == cudaErrorMemoryAllocation);
    CHECK(statuses[1] == cudaSuccess || statuses[1] == cudaErrorMemoryAllocation);
    CHECK(statuses[2] == cudaErrorInvalidTextureBinding ||
          statuses[2] == cudaErrorMemoryAllocation);
    __cudaUnregisterFatBinary(module);
    module = register_kernels();
    check_seven_becomes(12);
    finish(module);
}

// After a reset, everything is loaded again, but for the workers' own memory.
static void first_use(void)
{
    void *module = register_kernels(), *texels;
    check_seven_becomes(12);
    __cudaUnregisterFatBinary(module);
    module = register_kernels();
    CALL(cudaDeviceReset());
    shortage_begin();
    check_seven_becomes(12);
    struct cudaChannelFormatDesc format = {32, 0, 0, 0, cudaChannelFormatKindFloat};
    CALL(cudaMalloc(&texels, 64));
    CALL(cudaBindTexture(NULL, &picture, texels, &format, 64));
    check_seven_becomes(17);
    finish(module);
}

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        SCENARIO(starting),
        SCENARIO(registration),
        SCENARIO(first_use),
    };
    return sweep_main(argc, argv, scenarios, COUNT_OF(scenarios));
}
