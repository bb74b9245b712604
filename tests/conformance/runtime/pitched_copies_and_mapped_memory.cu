// 2-D and 3-D copies and memsets touch exactly their box, and kernels can use mapped pinned memory.
#include "../check.h"
typedef unsigned char u8;
const int W = 37, H = 11, D = 5;

__global__ void unpack(cudaPitchedPtr v, u8 *out)
{
    int x = threadIdx.x, y = blockIdx.x, z = blockIdx.y;
    out[(z * H + y) * W + x] = ((u8 *)v.ptr)[(z * H + y) * v.pitch + x];
}

int main()
{
    cudaPitchedPtr volume;
    CK(cudaMalloc3D(&volume, make_cudaExtent(W, H, D)));
    REQUIRE(volume.pitch >= W);
    CK(cudaMemset3D(volume, 0x1ee, make_cudaExtent(W, H, D))); // only the low byte counts
    std::vector<u8> want(W * H * D, 0xee), source = table<u8>(30 * 9 * 4, mix);

    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(source.data(), 30, 30, 9);
    copy.srcPos = make_cudaPos(3, 2, 1);
    copy.dstPtr = volume;
    copy.dstPos = make_cudaPos(10, 4, 2);
    copy.extent = make_cudaExtent(21, 6, 3);
    copy.kind = cudaMemcpyHostToDevice;
    CK(cudaMemcpy3D(&copy));
    for (int z = 0; z < 3; z++)
        for (int y = 0; y < 6; y++)
            memcpy(&want[((z + 2) * H + y + 4) * W + 10], &source[((z + 1) * 9 + y + 2) * 30 + 3],
                   21);

    u8 *base = (u8 *)volume.ptr;
    CK(cudaMemset2D(base + volume.pitch + 1, volume.pitch, 7, 5, 3));
    for (int y = 1; y < 4; y++)
        memset(&want[y * W + 1], 7, 5);
    CK(cudaMemcpy2D(base + 20, volume.pitch, source.data(), 13, 9, 4, cudaMemcpyDefault));
    for (int y = 0; y < 4; y++)
        memcpy(&want[y * W + 20], &source[y * 13], 9);

    u8 *pinned, *mapped;
    CK(cudaHostAlloc(&pinned, want.size(), cudaHostAllocMapped));
    CK(cudaHostGetDevicePointer(&mapped, pinned, 0));
    unpack<<<dim3(H, D), W>>>(volume, mapped);
    CK(cudaDeviceSynchronize());
    SAME(std::vector<u8>(pinned, pinned + want.size()), want);

    cudaPointerAttributes about;
    CK(cudaPointerGetAttributes(&about, pinned + 5));
    EQ(about.type, cudaMemoryTypeHost);
    CK(cudaPointerGetAttributes(&about, base + 5));
    EQ(about.type, cudaMemoryTypeDevice);
    CK(cudaPointerGetAttributes(&about, source.data()));
    EQ(about.type, cudaMemoryTypeUnregistered);
    EQ(cudaMemcpy2D(base, volume.pitch, source.data(), 8, 9, 4, cudaMemcpyHostToDevice),
       cudaErrorInvalidPitchValue);
    CK(cudaFreeHost(pinned));
    CK(cudaFree(base));
    return done();
}
