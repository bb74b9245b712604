// The runtime hands many calls and structures to the driver unconverted, so the two APIs' tables
// and types must agree. Nothing here needs a device.
#include "base/util.h"

#include <cuda.h>
#include <cuda_runtime.h>
#include <dlfcn.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { MAX_PARAMETERS = 16 };

// NOLINTNEXTLINE(bugprone-macro-parentheses): `type` is a type
#define SIZE_OF(type, ...) sizeof(type)
#define SIZES(...) {__HEDDLE_EACH(SIZE_OF, __VA_ARGS__)}

typedef struct Signature {
    const char *name;
    size_t sizes[MAX_PARAMETERS];
} Signature;

#define CU_CALL(name, version, ...) \
    static const Signature signature_##name __attribute__((unused)) = {#name, SIZES(__VA_ARGS__)};
#include <heddle/driver/functions.def>

#define TARGET_AS(function) &signature_##function
#define TARGET_GLOBAL_AS TARGET_AS
#define TARGET_OWN NULL
#define TARGET_GLOBAL_OWN NULL
#define TARGET_EARLY NULL

static const struct {
    Signature own;
    const Signature *target;
} RUNTIME[] = {
#define CUDA_CALL(name, how, ...) {{#name, SIZES(__VA_ARGS__)}, TARGET_##how},
#include <heddle/runtime/functions.def>
};

static void forwarded_calls_take_the_same_arguments(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(RUNTIME); i++)
        for (size_t at = 0; RUNTIME[i].target && at < MAX_PARAMETERS; at++)
            if (RUNTIME[i].own.sizes[at] != RUNTIME[i].target->sizes[at])
                fail_msg("parameter %zu of %s and %s", at, RUNTIME[i].own.name,
                         RUNTIME[i].target->name);
}

// Compares the sizes, and the places of a late member.
#define ALIKE(Runtime, runtime_member, Driver, driver_member) \
    assert_true(sizeof(Runtime) == sizeof(Driver) &&          \
                offsetof(Runtime, runtime_member) == offsetof(Driver, driver_member))

static void shared_structures_lie_alike(void **state)
{
    (void)state;
    ALIKE(cudaLaunchAttribute, val.programmaticEvent.triggerAtBlockStart, CUlaunchAttribute,
          value.programmaticEvent.triggerAtBlockStart);
    ALIKE(cudaGraphEdgeData, type, CUgraphEdgeData, type);
    ALIKE(cudaGraphExecUpdateResultInfo, errorFromNode, CUgraphExecUpdateResultInfo, errorFromNode);
    ALIKE(cudaGraphInstantiateParams, result_out, CUDA_GRAPH_INSTANTIATE_PARAMS, result_out);
    ALIKE(struct cudaGraphNodeParams, alloc.dptr, CUgraphNodeParams, alloc.dptr);
    ALIKE(struct cudaGraphNodeParams, conditional.size, CUgraphNodeParams, conditional.size);
    ALIKE(struct cudaHostNodeParams, userData, CUDA_HOST_NODE_PARAMS, userData);
    ALIKE(struct cudaMemAccessDesc, flags, CUmemAccessDesc, flags);
    ALIKE(struct cudaMemcpy3DBatchOp, dst.op.array.offset, CUDA_MEMCPY3D_BATCH_OP,
          dst.op.array.offset);
    ALIKE(struct cudaMemcpyAttributes, flags, CUmemcpyAttributes, flags);
    ALIKE(struct cudaMemPoolProps, usage, CUmemPoolProps, usage);
    ALIKE(struct cudaMemsetParams, height, CUDA_MEMSET_NODE_PARAMS, height);
    ALIKE(struct cudaResourceViewDesc, lastLayer, CUDA_RESOURCE_VIEW_DESC, lastLayer);
    ALIKE(CUDA_MEMCPY3D, reserved1, CUDA_MEMCPY3D_PEER, dstContext);
}

// Programs that load a library by name, as Python's do, carry these sizes with them.
static void sizes_are_those_of_cuda_13(void **state)
{
    (void)state;
    assert_int_equal(sizeof(struct cudaDeviceProp), 1008);
    assert_int_equal(sizeof(CUDA_MEMCPY3D), 200);
    assert_int_equal(sizeof(CUDA_KERNEL_NODE_PARAMS_v1), 56);
    assert_int_equal(sizeof(CUgraphNodeParams), 256);
    assert_int_equal(sizeof(CUDA_RESOURCE_DESC), 144);
}

static void check_entry(const char *name, const char *symbol, int version, cuuint64_t flags)
{
    void *found;
    assert_int_equal(cuGetProcAddress(name, &found, version, flags, NULL), CUDA_SUCCESS);
    if (!found || found != dlsym(RTLD_DEFAULT, symbol))
        fail_msg("%s of version %d is not %s", name, version, symbol);
}

static void lookups_give_the_exported_symbols(void **state)
{
    (void)state;
    const cuuint64_t per_thread = CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
#define CU_VARIANT(name, version, first, ...) check_entry(#name, #name #version, first, 0);
#define CU_QUEUED_VARIANT(name, version, first, ...) \
    check_entry(#name, #name #version "_ptsz", first, per_thread);
#include <heddle/driver/variants.def>
    check_entry("cuMemAlloc", "cuMemAlloc_v2", 12000, per_thread);
    check_entry("cuMemAlloc", "cuMemAlloc", 12000, 0);
    check_entry("cuMemcpyHtoD", "cuMemcpyHtoD_v2_ptds", 12000, per_thread);
    check_entry("cuGraphAddKernelNode", "cuGraphAddKernelNode_v2", 12000, 0);

    void *found = &found;
    CUdriverProcAddressQueryResult status;
    assert_int_equal(cuGetProcAddress("cuNothing", &found, 12000, 0, &status), CUDA_SUCCESS);
    assert_true(!found && status == CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
    assert_int_equal(cuGetProcAddress("cuNothing", &found, 11000, 0), CUDA_ERROR_NOT_FOUND);
    assert_int_equal(cuGetProcAddress("cuInit", &found, 99000, 0, NULL), CUDA_ERROR_INVALID_VALUE);
}

static void errors_have_names_before_any_device_starts(void **state)
{
    (void)state;
    const char *text;
    assert_int_equal(cuCtxSynchronize(), CUDA_ERROR_NOT_INITIALIZED);
    assert_int_equal(cuGetErrorName(700, &text), CUDA_SUCCESS);
    assert_string_equal(text, "CUDA_ERROR_ILLEGAL_ADDRESS");
    assert_string_equal(cudaGetErrorName(700), "cudaErrorIllegalAddress");
    // NOLINTBEGIN(clang-analyzer-optin.core.EnumCastOutOfRange): a code that does not exist
    assert_int_equal(cuGetErrorString(12345, &text), CUDA_ERROR_INVALID_VALUE);
    assert_null(text);
    assert_string_equal(cudaGetErrorString(12345), "unrecognized error code");
    // NOLINTEND(clang-analyzer-optin.core.EnumCastOutOfRange)
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forwarded_calls_take_the_same_arguments),
        cmocka_unit_test(shared_structures_lie_alike),
        cmocka_unit_test(sizes_are_those_of_cuda_13),
        cmocka_unit_test(lookups_give_the_exported_symbols),
        cmocka_unit_test(errors_have_names_before_any_device_starts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
