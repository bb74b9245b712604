// A kernel's compiled variants, its attributes, and the occupancy that follows from them.
#include "cpu/kernel/block.h"
#include "cpu/module/module.h"

#include <string.h>

enum { REGISTER_COUNT = 32 }; // nominal: the most that never limits occupancy

static void dispose_function(void *object)
{
    CUfunction function = object;
    for (unsigned i = 0; i < function->variant_count; i++)
        code_unload(&function->variants[i].code);
    free(function->kept_launch);
}

static ObjectType function_type = {.size = sizeof(struct CUfunc_st), .dispose = dispose_function};

CUresult function_new(CUfunction *made, CUmodule module, const PtxFunction *kernel)
{
    if (kernel->kernel.static_shared_size > DEFAULT_SHARED_BYTES) {
        report("kernel %s has %u bytes of static shared memory, and the limit is %d", kernel->name,
               kernel->kernel.static_shared_size, DEFAULT_SHARED_BYTES);
        return CUDA_ERROR_INVALID_PTX;
    }
    CUfunction function = object_new(&function_type, NULL);
    REQUIRE(function, OUT_OF_MEMORY);
    function->module = module;
    function->ptx = kernel;
    function->settings = default_settings(kernel);
    pthread_mutex_init(&function->lock, NULL);
    return ANSWER(made, function);
}

CUresult function_resolve(CUfunction *function, CUcontext context)
{
    if (object_is(*function, &function_type))
        return (*function)->module->object.context->error;
    REQUIRE(is_kernel_handle(*function), INVALID_HANDLE);
    return kernel_function(function, (CUkernel)*function, context);
}

// Variants

static const CpuKernel *find_variant(CUfunction function, const uint32_t block[3])
{
    unsigned count = atomic_load_explicit(&function->variant_count, memory_order_acquire);
    for (unsigned i = 0; i < count; i++)
        if (i == MAX_VARIANTS || !memcmp(function->variants[i].block, block, 3 * sizeof *block))
            return function->variants[i].code.kernel;
    return NULL;
}

CUresult function_code(CUfunction function, const uint32_t block[3], const CpuKernel **code)
{
    if ((*code = find_variant(function, block)))
        return CUDA_SUCCESS;
    HOLD(&function->lock);
    if ((*code = find_variant(function, block)))
        return CUDA_SUCCESS;
    unsigned index = function->variant_count;
    Variant *variant = &function->variants[index];
    TRY(code_load(&variant->code, &function->module->program->source, function->ptx->name,
                  index < MAX_VARIANTS ? block : NULL));
    memcpy(variant->block, block, sizeof variant->block);
    atomic_store_explicit(&function->variant_count, index + 1, memory_order_release);
    return ANSWER(code, variant->code.kernel);
}

// Attributes

// The threads in a shape that a directive gave; all that a block may have if there was none.
static uint64_t threads_allowed(const uint32_t shape[3])
{
    if (!shape[0])
        return MAX_BLOCK_THREADS;
    return (uint64_t)shape[0] * max_u64(shape[1], 1) * max_u64(shape[2], 1);
}

unsigned max_block_threads(const PtxFunction *kernel)
{
    return min_u64(MAX_BLOCK_THREADS, min_u64(threads_allowed(kernel->kernel.max_threads),
                                              threads_allowed(kernel->kernel.required_threads)));
}

FunctionSettings default_settings(const PtxFunction *kernel)
{
    return (FunctionSettings){DEFAULT_SHARED_BYTES - kernel->kernel.static_shared_size,
                              CU_SHAREDMEM_CARVEOUT_DEFAULT};
}

const FunctionSettings *function_settings(CUfunction function)
{
    const FunctionSettings *inherited =
        function->has_own_settings ? NULL : library_settings(function);
    return inherited ? inherited : &function->settings;
}

CUresult attribute_get(int *value, CUfunction_attribute attribute, const Program *program,
                       const PtxFunction *kernel, const FunctionSettings *settings)
{
    REQUIRE(attribute < CU_FUNC_ATTRIBUTE_MAX, INVALID_VALUE);
    const int values[CU_FUNC_ATTRIBUTE_MAX] = {
        [CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = max_block_threads(kernel),
        [CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES] = kernel->kernel.static_shared_size,
        [CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES] = program->constant_bytes,
        [CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES] = kernel->local_size,
        [CU_FUNC_ATTRIBUTE_NUM_REGS] = REGISTER_COUNT,
        [CU_FUNC_ATTRIBUTE_PTX_VERSION] = program->ptx->target,
        [CU_FUNC_ATTRIBUTE_BINARY_VERSION] = COMPUTE_CAPABILITY,
        [CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES] = settings->max_dynamic_shared_bytes,
        [CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT] = settings->shared_carveout,
    };
    return ANSWER(value, values[attribute]);
}

CUresult attribute_set(CUfunction_attribute attribute, int value, const PtxFunction *kernel,
                       FunctionSettings *settings)
{
    switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
        REQUIRE(value >= 0 && value + kernel->kernel.static_shared_size <= OPT_IN_SHARED_BYTES,
                INVALID_VALUE);
        settings->max_dynamic_shared_bytes = value;
        return CUDA_SUCCESS;
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
        REQUIRE(value >= CU_SHAREDMEM_CARVEOUT_DEFAULT && value <= CU_SHAREDMEM_CARVEOUT_MAX_SHARED,
                INVALID_VALUE);
        settings->shared_carveout = value;
        return CUDA_SUCCESS;
    default:
        REQUIRE(attribute >= CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, INVALID_VALUE);
        REQUIRE(attribute < CU_FUNC_ATTRIBUTE_MAX, INVALID_VALUE);
        return refuse_feature("clusters of blocks");
    }
}

CUresult cpu_cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function)
{
    TRY(function_resolve(&function, NULL));
    return attribute_get(value, attribute, function->module->program, function->ptx,
                         function_settings(function));
}

CUresult cpu_cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value)
{
    TRY(function_resolve(&function, NULL));
    HOLD(&function->module->lock);
    const FunctionSettings *present = function_settings(function);
    function->settings.max_dynamic_shared_bytes = atomic_load(&present->max_dynamic_shared_bytes);
    function->settings.shared_carveout = atomic_load(&present->shared_carveout);
    TRY(attribute_set(attribute, value, function->ptx, &function->settings));
    function->has_own_settings = true;
    return CUDA_SUCCESS;
}

// Two hints.
CUresult cpu_cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config)
{
    REQUIRE(config <= CU_FUNC_CACHE_PREFER_EQUAL, INVALID_VALUE);
    return function_resolve(&function, NULL);
}

CUresult cpu_cuFuncSetSharedMemConfig(CUfunction function, CUsharedconfig config)
{
    REQUIRE(config <= CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE, INVALID_VALUE);
    return function_resolve(&function, NULL);
}

CUresult cpu_cuFuncGetModule(CUmodule *module, CUfunction function)
{
    TRY(function_resolve(&function, NULL));
    return ANSWER(module, function->module);
}

CUresult cpu_cuFuncGetName(const char **name, CUfunction function)
{
    TRY(function_resolve(&function, NULL));
    return ANSWER(name, function->ptx->name);
}

CUresult cpu_cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *size)
{
    TRY(function_resolve(&function, NULL));
    return parameter_place(function->ptx, index, offset, size);
}

// A function is always ready to launch. Its code depends on the block's shape, so it waits for
// that.
CUresult cpu_cuFuncIsLoaded(CUfunctionLoadingState *state, CUfunction function)
{
    TRY(function_resolve(&function, NULL));
    return ANSWER(state, CU_FUNCTION_LOADING_STATE_LOADED);
}

CUresult cpu_cuFuncLoad(CUfunction function)
{
    return function_resolve(&function, NULL);
}

// Occupancy, by the rules of compute capability 8.0

enum { SHARED_GRANULE = 128 };

unsigned function_occupancy(CUfunction function, unsigned threads, size_t dynamic_shared_bytes)
{
    if (threads > max_block_threads(function->ptx) ||
        dynamic_shared_bytes > function_settings(function)->max_dynamic_shared_bytes)
        return 0;
    uint64_t shared = align_up(function->ptx->kernel.static_shared_size + dynamic_shared_bytes +
                                   RESERVED_SHARED_BYTES,
                               SHARED_GRANULE);
    return min_u64(BLOCK_MAX_RESIDENT,
                   min_u64(MULTIPROCESSOR_THREADS / align_up(threads, CPU_WARP_LANES),
                           MULTIPROCESSOR_SHARED_BYTES / shared));
}

CUresult cpu_cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, CUfunction function,
                                                                  int threads, size_t shared_bytes,
                                                                  unsigned flags)
{
    TRY(function_resolve(&function, NULL));
    REQUIRE(threads > 0 && flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE, INVALID_VALUE);
    return ANSWER(blocks, function_occupancy(function, threads, shared_bytes));
}

CUresult cpu_cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function,
                                                         int threads, size_t shared_bytes)
{
    return cpu_cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, threads,
                                                                    shared_bytes, 0);
}

// The largest block that keeps the most threads resident.
CUresult cpu_cuOccupancyMaxPotentialBlockSizeWithFlags(int *grid_size, int *block_size,
                                                       CUfunction function,
                                                       CUoccupancyB2DSize shared_bytes_for,
                                                       size_t shared_bytes, int limit,
                                                       unsigned flags)
{
    TRY(function_resolve(&function, NULL));
    REQUIRE(grid_size && block_size && limit >= 0, INVALID_VALUE);
    REQUIRE(flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE, INVALID_VALUE);
    int most = min_u64(limit ? limit : MAX_BLOCK_THREADS, max_block_threads(function->ptx));
    int best_blocks = 0, best_threads = 0;
    for (int threads = most; threads > 0; threads = (threads - 1) & -CPU_WARP_LANES) {
        int blocks = function_occupancy(
            function, threads, shared_bytes_for ? shared_bytes_for(threads) : shared_bytes);
        if (blocks * threads > best_blocks * best_threads) {
            best_blocks = blocks;
            best_threads = threads;
        }
    }
    *grid_size = best_blocks * host.threads;
    *block_size = best_threads;
    return CUDA_SUCCESS;
}

CUresult cpu_cuOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size, CUfunction function,
                                              CUoccupancyB2DSize shared_bytes_for,
                                              size_t shared_bytes, int limit)
{
    return cpu_cuOccupancyMaxPotentialBlockSizeWithFlags(grid_size, block_size, function,
                                                         shared_bytes_for, shared_bytes, limit, 0);
}

CUresult cpu_cuOccupancyAvailableDynamicSMemPerBlock(size_t *shared_bytes, CUfunction function,
                                                     int blocks, int threads)
{
    TRY(function_resolve(&function, NULL));
    REQUIRE(blocks > 0 && threads > 0, INVALID_VALUE);
    REQUIRE(function_occupancy(function, threads, 0) >= (unsigned)blocks, INVALID_VALUE);
    size_t share = MULTIPROCESSOR_SHARED_BYTES / blocks / SHARED_GRANULE * SHARED_GRANULE;
    share -= RESERVED_SHARED_BYTES + function->ptx->kernel.static_shared_size;
    return ANSWER(shared_bytes,
                  min_u64(share, function_settings(function)->max_dynamic_shared_bytes));
}
