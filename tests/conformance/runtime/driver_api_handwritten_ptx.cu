// The driver API runs hand-written PTX with a call, a global and predication, and refuses malformed
// PTX.
// flags: -lcuda
#include "../check.h"
#include <cuda.h>
#include <string>

const char *ptx = R"(
.version 7.0
.target sm_70
.address_size 64
.visible .global .align 4 .u32 bias[2] = {0x10, 010};  // hexadecimal and octal
.func (.reg .u32 r) triangle(.reg .u32 n) {
  .reg .pred more;
  .reg .u32 k;
  mov.u32 r, 0; mov.u32 k, n;
again:
  add.u32 r, r, k;
  setp.ne.u32 more, k, 0;
  @more sub.u32 k, k, 1;
  @more bra again;
  ret;
}
.visible .entry fill(.param .u32 count, .param .u64 out) {
  .reg .pred p; .reg .u32 %r<5>; .reg .u64 address;
  ld.param.u32 %r0, [count];
  mov.u32 %r1, %tid.x;
  setp.lt.u32 p, %r1, %r0;
  @!p exit;
  call (%r2), triangle, (%r1);
  ld.global.u32 %r3, [bias]; ld.global.u32 %r4, [bias+4];
  mad.lo.u32 %r2, %r2, %r4, %r3;  /* triangle * bias[1] + bias[0] */
  ld.param.u64 address, [out];
  cvta.to.global.u64 address, address;
  mad.wide.u32 address, %r1, 4, address;
  st.global.u32 [address], %r2;
}
)";

CUresult load_with(const char *from, const char *to)
{
    std::string text = ptx;
    CUmodule module;
    return cuModuleLoadData(&module, text.replace(text.find(from), strlen(from), to).c_str());
}

int main()
{
    CUdevice device;
    CUcontext context;
    CUmodule module;
    CUfunction fill, none;
    CUdeviceptr out, bias;
    EQ(cuDeviceGet(&device, 0), CUDA_ERROR_NOT_INITIALIZED);
    CK(cuInit(0));
    CK(cuDeviceGet(&device, 0));
    EQ(cuMemAlloc(&out, 256), CUDA_ERROR_INVALID_CONTEXT);
    CK(cuDevicePrimaryCtxRetain(&context, device));
    CK(cuCtxSetCurrent(context));
    EQ(load_with("mad.lo", "frobnicate.lo"), CUDA_ERROR_INVALID_PTX);
    EQ(load_with("%r<5>", "%r<4>"), CUDA_ERROR_INVALID_PTX);
    EQ(load_with("bra again", "bra nowhere"), CUDA_ERROR_INVALID_PTX);
    EQ(load_with(".version 7.0", ".version 99.0"), CUDA_ERROR_UNSUPPORTED_PTX_VERSION);

    CK(cuModuleLoadData(&module, ptx));
    CK(cuModuleGetFunction(&fill, module, "fill"));
    EQ(cuModuleGetFunction(&none, module, "absent"), CUDA_ERROR_NOT_FOUND);
    size_t size;
    CK(cuModuleGetGlobal(&bias, &size, module, "bias"));
    EQ(size, 8);
    u32 count = 45, offset = 1000;
    CK(cuMemcpyHtoD(bias, &offset, 4));
    CK(cuMemAlloc(&out, 256));
    CK(cuMemsetD32(out, 0xabcd1234, 64));
    void *args[] = {&count, &out};
    CK(cuLaunchKernel(fill, 1, 1, 1, 64, 1, 1, 0, nullptr, args, nullptr));
    std::vector<u32> got(64);
    CK(cuMemcpyDtoH(got.data(), out, 256));
    SAME(got,
         table<u32>(64, [](u32 t) { return t < 45 ? t * (t + 1) / 2 * 8 + 1000 : 0xabcd1234; }));
    CK(cuModuleUnload(module));
    return done();
}
