// A 2-D array written through a surface is sampled with point and linear filtering in all four
// address modes.
#include "../check.h"
#include <algorithm>
const int W = 8, H = 4, N = 600;

__host__ __device__ float texel(int x, int y)
{
    return mix(y * W + x) % 200 + 1;
}
__host__ __device__ float2 point(int i)
{ // in texels, on odd eighths, well beyond both edges
    return make_float2((mix(i) % (20 * W) * 2 + 1) / 8.0f - 2 * W,
                       (mix(~i) % (12 * H) * 2 + 1) / 8.0f - H);
}
__global__ void paint(cudaSurfaceObject_t s)
{
    surf2Dwrite(texel(threadIdx.x, threadIdx.y), s, threadIdx.x * 4, threadIdx.y);
}
__global__ void sample(cudaTextureObject_t t, float *out)
{
    float2 p = point(threadIdx.x);
    out[threadIdx.x] = tex2D<float>(t, p.x / W, p.y / H);
}

int address(int i, int n, cudaTextureAddressMode mode)
{
    int m = (i + 8 * n) % (2 * n);
    if (mode == cudaAddressModeWrap)
        return m % n;
    if (mode == cudaAddressModeMirror)
        return m < n ? m : 2 * n - 1 - m;
    if (mode == cudaAddressModeClamp)
        return std::min(std::max(i, 0), n - 1);
    return i >= 0 && i < n ? i : -1;
}

int main()
{
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    CK(cudaMallocArray(&resource.res.array.array, &format, W, H, cudaArraySurfaceLoadStore));
    cudaSurfaceObject_t surface;
    CK(cudaCreateSurfaceObject(&surface, &resource));
    paint<<<1, dim3(W, H)>>>(surface);
    for (auto mode :
         {cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder})
        for (auto filter : {cudaFilterModePoint, cudaFilterModeLinear}) {
            cudaTextureDesc desc = {};
            desc.addressMode[0] = desc.addressMode[1] = mode;
            desc.filterMode = filter;
            desc.normalizedCoords = 1;
            cudaTextureObject_t texture;
            CK(cudaCreateTextureObject(&texture, &resource, &desc, nullptr));
            Dev<float> out(N);
            sample<<<1, N>>>(texture, out);
            auto at = [&](int x, int y) {
                x = address(x, W, mode), y = address(y, H, mode);
                return x < 0 || y < 0 ? 0 : texel(x, y);
            };
            auto got = out.host();
            for (int i = 0; i < N; i++) {
                float2 p = point(i);
                int x = floorf(p.x - 0.5f), y = floorf(p.y - 0.5f);
                float a = p.x - 0.5f - x, b = p.y - 0.5f - y;
                float blend = (1 - b) * ((1 - a) * at(x, y) + a * at(x + 1, y)) +
                              b * ((1 - a) * at(x, y + 1) + a * at(x + 1, y + 1));
                NEAR(got[i], filter == cudaFilterModeLinear ? blend : at(floorf(p.x), floorf(p.y)),
                     1e-3);
            }
            CK(cudaDestroyTextureObject(texture));
        }
    return done();
}
