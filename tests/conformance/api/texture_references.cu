// Texture and surface references, as CUDA 11 had them, bind to every kind of memory. nvcc 13
// refuses them.
#include "../check.h"

texture<int2> pairs;
static texture<unsigned char, 2, cudaReadModeNormalizedFloat> shades;
texture<float, cudaTextureType2D> heights;
surface<void, 2> canvas;

__global__ void paint()
{
    surf2Dwrite(threadIdx.x + 10.0f * threadIdx.y, canvas, threadIdx.x * 4, threadIdx.y);
}

__device__ float height_at(texture<float, 2> map, float x, float y)
{
    return tex2D(map, x, y);
}

__global__ void sample(float *out, float x, float y)
{
    *out = height_at(heights, x, y);
}

__global__ void fetch(int skipped)
{
    EXPECT(tex1Dfetch(pairs, skipped + 2).y, 7);
    EXPECT(tex2D(shades, 1.5f, 1.5f), 1);
}

float sampled(float x, float y)
{
    Dev<float> out(1);
    sample<<<1, 1>>>(out, x, y);
    return out.host()[0];
}

void linear_memory()
{
    Dev<int> numbers(table<int>(64, [](int i) { return i; }));
    Dev<unsigned char> bytes(table<unsigned char>(1024, [](int i) { return i == 513 ? 255 : 0; }));
    size_t offset, kept;
    CK(cudaBindTexture(&offset, pairs, numbers.p + 2));
    EQ(offset, 8);
    CK(cudaGetTextureAlignmentOffset(&kept, pairs));
    EQ(kept, offset);
    CK(cudaBindTexture2D(nullptr, shades, bytes, 4, 2, 512));
    fetch<<<1, 1>>>(offset / sizeof(int2));
    device_checks();
    CK(cudaUnbindTexture(pairs));
    EQ(cudaGetTextureAlignmentOffset(&kept, pairs), cudaErrorInvalidTextureBinding);
    textureReference stranger = {};
    EQ(cudaBindTexture(nullptr, &stranger, numbers, &pairs.channelDesc, 8),
       cudaErrorInvalidTexture);
    cudaGetLastError();
}

void arrays()
{
    cudaArray_t array;
    CK(cudaMallocArray(&array, &heights.channelDesc, 4, 4, cudaArraySurfaceLoadStore));
    CK(cudaBindSurfaceToArray(canvas, array));
    paint<<<1, dim3(4, 4)>>>();
    CK(cudaBindTextureToArray(heights, array));
    EQ(sampled(2, 1.5f), 12);
    EQ(sampled(9, 0), 3);
    // Modes that change after the binding count too.
    heights.filterMode = cudaFilterModeLinear;
    EQ(sampled(2, 1.5f), 11.5);
    heights.normalized = true;
    heights.addressMode[0] = cudaAddressModeWrap;
    EQ(sampled(1.375f, 0.625f), 21);
}

int main()
{
    linear_memory();
    arrays();
    return done();
}
