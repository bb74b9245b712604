// What surface accesses do beyond each edge, by the boundary mode and the width of the access.
#include "../check.h"

// Byte i of the surface, which has four rows of 32 bytes, holds i.
__global__ void read_edges(cudaSurfaceObject_t s)
{
    EXPECT(surf2Dread<u32>(s, -4, 1, cudaBoundaryModeClamp), 0x23222120);
    EXPECT(surf2Dread<u32>(s, 400, 1, cudaBoundaryModeClamp), 0x3f3e3d3c);
    EXPECT(surf2Dread<u32>(s, 28, 1, cudaBoundaryModeZero), 0x3f3e3d3c);
    EXPECT(surf2Dread<u32>(s, 32, 1, cudaBoundaryModeZero), 0);
    EXPECT(surf2Dread<unsigned char>(s, 33, 9, cudaBoundaryModeClamp), 0x7f);
    EXPECT(surf2Dread<uint2>(s, 32, -1, cudaBoundaryModeClamp).x, 0x1b1a1918);
}

__global__ void write_outside(cudaSurfaceObject_t s)
{
    surf2Dwrite(1u, s, 400, 0, cudaBoundaryModeTrap);
}

int main()
{
    auto format = cudaCreateChannelDesc<u32>();
    auto bytes = table<unsigned char>(128, [](int i) { return i; });
    cudaResourceDesc resource = {};
    cudaSurfaceObject_t surface;
    CK(cudaMallocArray(&resource.res.array.array, &format, 8, 4, cudaArraySurfaceLoadStore));
    CK(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, bytes.data(), 32, 32, 4,
                           cudaMemcpyDefault));
    CK(cudaCreateSurfaceObject(&surface, &resource));
    read_edges<<<1, 1>>>(surface);
    device_checks();
    write_outside<<<1, 1>>>(surface);
    EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
    return done();
}
