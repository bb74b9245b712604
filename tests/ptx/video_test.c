// The scalar video instructions that have no golden, because an H200 departs from the PTX ISA in
// them. The values here are worked out from the ISA.
#include "base/util.h"
#include "modules.h"

#include <cuda.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

static const struct {
    const char *instruction;
    uint32_t a, b, c, result;
} cases[] = {
    {"vadd.u32.u32.u32.sat r, a, b", 0xfffffffe, 5, 0, 0xffffffff},
    {"vadd.s32.s32.s32.sat r, a, b", 0x80000000, 0xffffffff, 0, 0x80000000},
    {"vadd.u32.u32.u32 r.h1, a.b0, b.b1, c", 0xff, 0x300, 0x12345678, 0x01025678},
    {"vsub.s32.u32.u32.sat r.b1, a, b, c", 1, 500, 0x12345678, 0x12348078},
    {"vsub.u32.s32.s32.sat r.h0, a, b, c", 1, 2, 0x12345678, 0x12340000},
    {"vsub.u32.u32.u32.min r, a, b, c", 1, 2, 7, 0xffffffff},
    {"vabsdiff.u32.s32.u32.sat.add r, a, b, c", 0x80000000, 0xffffffff, 2, 1},
    {"vmin.s32.s32.s32.max r, a.b3, b.h0, c", 0x80000000, 5, 0xfffffff0, 0xfffffff0},
    {"vmax.u32.u32.u32.min r, a, b, c", 0x80000000, 1, 9, 9},
    {"vshl.u32.u32.u32.sat.clamp r, a, b", 3, 31, 0, 0xffffffff},
    {"vshl.u32.u32.u32.sat.clamp r, a, b", 0xffffffff, 40, 0, 0xffffffff},
    {"vshr.s32.s32.u32.sat.wrap r.b0, a, b, c", 0xffff0000, 33, 0x100, 0x180},
    {"vset.s32.s32.lt r.h1, a, b, c", 0xffffffff, 0, 0x12345678, 0x00015678},
    {"vmad.u32.u32.u32.sat r, a, b, c", 0xffffffff, 0xffffffff, 1, 0xffffffff},
    {"vmad.u32.u32.u32.po.shr15 r, a, b, c", 0x80000000, 4, 0x7fff, 0x40001},
    {"vmad.s32.s32.s32.sat.shr7 r, -a, b, c", 1000, 128, 256, (uint32_t)-998},
    {"vmad.s32.u32.u32.sat r, a, b, -c", 0xffffffff, 0xffffffff, 1, 0x7fffffff},
};

static void follows_the_isa(void **state)
{
    (void)state;
    char text[8192];
    FILE *out = fmemopen(text, sizeof text, "w");
    fputs(HEADER ".global .u32 results[64];\n.entry k() { .reg .u32 r, a, b, c;\n", out);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        fprintf(out, "mov.u32 a, %u; mov.u32 b, %u; mov.u32 c, %u; %s; st.u32 results[%zu], r;\n",
                cases[i].a, cases[i].b, cases[i].c, cases[i].instruction, i);
    fputs("}", out);
    assert_int_equal(fclose(out), 0);

    CUcontext context;
    CUmodule module;
    CUfunction kernel;
    CUdeviceptr address;
    uint32_t results[COUNT_OF(cases)];
    assert_int_equal(cuInit(0), CUDA_SUCCESS);
    assert_int_equal(cuDevicePrimaryCtxRetain(&context, 0), CUDA_SUCCESS);
    assert_int_equal(cuCtxSetCurrent(context), CUDA_SUCCESS);
    assert_int_equal(cuModuleLoadData(&module, text), CUDA_SUCCESS);
    assert_int_equal(cuModuleGetFunction(&kernel, module, "k"), CUDA_SUCCESS);
    assert_int_equal(cuModuleGetGlobal(&address, NULL, module, "results"), CUDA_SUCCESS);
    assert_int_equal(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL), CUDA_SUCCESS);
    assert_int_equal(cuMemcpyDtoH(results, address, sizeof results), CUDA_SUCCESS);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (results[i] != cases[i].result)
            fail_msg("%s gives %#x, not %#x", cases[i].instruction, results[i], cases[i].result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(follows_the_isa)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
