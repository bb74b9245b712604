// Every thread of 3-D grids with odd block sizes runs once, with the right indices and warp
// position.
#include "../check.h"

__global__ void record(u32 *out)
{
    u32 t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    u32 b = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x, lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    u32 *p = out + 3 * (b * blockDim.x * blockDim.y * blockDim.z + t);
    p[0] += threadIdx.x | threadIdx.y << 10 | threadIdx.z << 20;
    p[1] += blockIdx.x | blockIdx.y << 8 | blockIdx.z << 16 | gridDim.z << 24;
    p[2] += lane + 100 * warpSize;
}

int main()
{
    for (dim3 g : {dim3(1), dim3(3, 2, 4)})
        for (dim3 b :
             {dim3(1), dim3(33), dim3(7, 5, 3), dim3(1024), dim3(1, 1024), dim3(2, 3, 64)}) {
            std::vector<u32> want;
            for (u32 k = 0; k < g.x * g.y * g.z; k++)
                for (u32 t = 0; t < b.x * b.y * b.z; t++) {
                    want.push_back(t % b.x | t / b.x % b.y << 10 | t / b.x / b.y << 20);
                    want.push_back(k % g.x | k / g.x % g.y << 8 | k / g.x / g.y << 16 | g.z << 24);
                    want.push_back(t % 32 + 3200);
                }
            want.resize(want.size() + 96); // the missing lanes of the last warp write nothing
            Dev<u32> out(want.size());
            record<<<g, b>>>(out);
            SAME(out.host(), want);
        }
    return done();
}
