// Clamped, wrapped and divided indices give each thread its own element in blocks of any shape, at
// the edges of an image as well as inside it.
#include "../check.h"

const int W = 157, H = 23, D = 4;

__host__ __device__ inline u32 neighbours(const u32 *in, int x, int y, int z, int w, int h)
{
    int flat = (z * h + y) * w + x;
    return in[min(max(y - 1, 0), h - 1) * w + min(x + 2, w - 1)] +
           3 * in[(y + 1) % h * w + (x + w - 1) % w] + 5 * in[flat / w] + 7 * in[flat % 100] +
           11 * in[(x + y) & 63] + 13 * in[x > 40 ? x - 40 : y];
}

__global__ void filter(const u32 *in, u32 *out, int w, int h)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x < w && y < h && z < D)
        out[(z * h + y) * w + x] += neighbours(in, x, y, z, w, h);
}

struct Pixel {
    unsigned char r, g, b;
};

__global__ void rotate_channels(const Pixel *in, Pixel *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && mix(i / 50) % 3)
        out[i] = {in[i].g, in[i].b, in[i].r};
}

u32 blocks_for(int size, u32 block)
{
    return (size + block - 1) / block;
}

int main()
{
    auto image = table<u32>(W * H, mix);
    auto want = table<u32>(W * H * D, [&](int i) {
        return neighbours(image.data(), i % W, i / W % H, i / W / H, W, H);
    });
    Dev<u32> in(image);
    for (dim3 block :
         {dim3(1), dim3(4, 4, 2), dim3(16, 16), dim3(20, 5, 3), dim3(32, 8), dim3(100)}) {
        Dev<u32> out(want.size());
        dim3 grid(blocks_for(W, block.x), blocks_for(H, block.y), blocks_for(D, block.z));
        filter<<<grid, block>>>(in, out, W, H);
        SAME(out.host(), want);
    }

    const int n = 1001;
    auto bytes = table<unsigned char>(3 * n, mix);
    Dev<unsigned char> pixels(bytes);
    for (int threads : {64, 75}) {
        Dev<unsigned char> rotated(3 * n + 3);
        rotate_channels<<<blocks_for(n, threads), threads>>>((Pixel *)pixels.p, (Pixel *)rotated.p,
                                                             n);
        SAME(rotated.host(), table<unsigned char>(3 * n + 3, [&](int i) {
                 return i < 3 * n && mix(i / 3 / 50) % 3 ? bytes[i / 3 * 3 + (i + 1) % 3] : 0;
             }));
    }
    return done();
}
