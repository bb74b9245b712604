// Each geometry of texture and surface object reads the element that its coordinates name.
#include "../check.h"

template <class T> cudaResourceDesc array_of(cudaExtent size, unsigned flags, std::vector<T> data)
{
    cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
    cudaResourceDesc resource = {};
    CK(cudaMalloc3DArray(&resource.res.array.array, &format, size, flags));
    cudaMemcpy3DParms copy = {};
    copy.extent = make_cudaExtent(size.width, size.height + !size.height, size.depth + !size.depth);
    copy.srcPtr =
        make_cudaPitchedPtr(data.data(), size.width * sizeof(T), size.width, copy.extent.height);
    copy.dstArray = resource.res.array.array;
    copy.kind = cudaMemcpyHostToDevice;
    CK(cudaMemcpy3D(&copy));
    return resource;
}

// Element i holds i.
template <class T>
cudaResourceDesc counting(size_t width, size_t height, size_t depth, unsigned flags = 0)
{
    return array_of(make_cudaExtent(width, height, depth), flags,
                    table<T>(256, [](int i) { return i; }));
}

cudaTextureObject_t texture_of(cudaResourceDesc resource, cudaTextureDesc sampling = {})
{
    cudaTextureObject_t object;
    CK(cudaCreateTextureObject(&object, &resource, &sampling, nullptr));
    return object;
}

cudaSurfaceObject_t surface_of(cudaResourceDesc resource)
{
    cudaSurfaceObject_t object;
    CK(cudaCreateSurfaceObject(&object, &resource));
    return object;
}

struct Textures {
    cudaTextureObject_t linear, pitched, line, square, volume, lines, squares, cube, cubes, unit,
        mipmap;
};

__global__ void fetch(Textures t)
{
    short2 pair = tex1Dfetch<short2>(t.linear, 3);
    EXPECT(pair.x, -6);
    EXPECT(pair.y, -7);
    EXPECT(tex2D<unsigned char>(t.pitched, 2.5f, 1.5f), 3);
    EXPECT(tex1D<float>(t.line, 2.5f), 2);
    EXPECT(tex2D<int>(t.square, 1.5f, 2.5f), 9);
    unsigned short deep;
    tex3D(&deep, t.volume, 1.5f, 2.5f, 3.5f);
    EXPECT(deep, 57);
    EXPECT(tex1DLayered<float>(t.lines, 1.5f, 2), 9);
    EXPECT(tex2DLayered<float>(t.squares, 1.5f, 2.5f, 1), 25);
    EXPECT(texCubemap<int>(t.cube, 0, -1, 0), 3 * 9 + 4); // the middle of the fourth face
    EXPECT(texCubemapLayered<int>(t.cubes, 0, 0, 1, 1), (6 + 4) * 9 + 4);
    EXPECT(tex1D<float>(t.unit, 255.5f), 1);
    int4 around = tex2Dgather<int4>(t.square, 2, 1);
    EXPECT(around.x * 1000 + around.y * 100 + around.z * 10 + around.w, 5621);
    EXPECT(tex2DLod<float>(t.mipmap, 0.5f, 0.5f, 1), 11);
    EXPECT(tex2DGrad<float>(t.mipmap, 0.5f, 0.5f, make_float2(1, 0), make_float2(0, 1)), 12);
}

// Level i of three holds 10 + i.
cudaTextureObject_t mipmap()
{
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
    CK(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, make_cudaExtent(4, 4, 0), 3));
    for (int i = 0; i < 3; i++) {
        cudaArray_t level;
        CK(cudaGetMipmappedArrayLevel(&level, resource.res.mipmap.mipmap, i));
        std::vector<float> texels(16, 10 + i);
        CK(cudaMemcpy2DToArray(level, 0, 0, texels.data(), 16, 16 >> i, 4 >> i,
                               cudaMemcpyHostToDevice));
    }
    cudaTextureDesc sampling = {};
    sampling.normalizedCoords = 1;
    sampling.maxMipmapLevelClamp = 2;
    return texture_of(resource, sampling);
}

void textures()
{
    Dev<short> shorts(table<short>(16, [](int i) { return -i; }));
    cudaResourceDesc linear = {cudaResourceTypeLinear}, pitched = {cudaResourceTypePitch2D}, kept;
    linear.res.linear = {shorts.p, cudaCreateChannelDesc<short2>(), 32};
    Dev<unsigned char> bytes(table<unsigned char>(1024, [](int i) { return i / 512 + i % 512; }));
    pitched.res.pitch2D = {bytes.p, cudaCreateChannelDesc<unsigned char>(), 4, 2, 512};
    cudaTextureDesc to_unit = {}, sampling;
    to_unit.readMode = cudaReadModeNormalizedFloat;
    Textures t = {texture_of(linear),
                  texture_of(pitched),
                  texture_of(counting<float>(4, 0, 0)),
                  texture_of(counting<int>(4, 4, 0, cudaArrayTextureGather)),
                  texture_of(counting<unsigned short>(4, 4, 4)),
                  texture_of(counting<float>(4, 0, 3, cudaArrayLayered)),
                  texture_of(counting<float>(4, 4, 2, cudaArrayLayered)),
                  texture_of(counting<int>(3, 3, 6, cudaArrayCubemap)),
                  texture_of(counting<int>(3, 3, 12, cudaArrayCubemap | cudaArrayLayered)),
                  texture_of(counting<unsigned char>(256, 0, 0), to_unit),
                  mipmap()};
    fetch<<<1, 1>>>(t);
    device_checks();

    CK(cudaGetTextureObjectResourceDesc(&kept, t.pitched));
    REQUIRE(kept.res.pitch2D.devPtr == bytes.p && kept.res.pitch2D.pitchInBytes == 512 &&
            kept.res.pitch2D.desc.x == 8);
    CK(cudaGetTextureObjectTextureDesc(&sampling, t.unit));
    EQ(sampling.readMode, cudaReadModeNormalizedFloat);
    CK(cudaGetTextureObjectTextureDesc(&sampling, t.line));
    EQ(sampling.readMode, cudaReadModeElementType);

    cudaTextureObject_t refused;
    cudaResourceDesc integers = counting<int>(4, 0, 0);
    cudaTextureDesc blended = {};
    blended.filterMode = cudaFilterModeLinear;
    EQ(cudaCreateTextureObject(&refused, &integers, &to_unit, nullptr),
       cudaErrorInvalidNormSetting);
    EQ(cudaCreateTextureObject(&refused, &integers, &blended, nullptr),
       cudaErrorInvalidFilterSetting);
    cudaResourceDesc floats = counting<float>(4, 0, 0);
    EQ(cudaCreateTextureObject(&refused, &floats, &to_unit, nullptr), cudaErrorInvalidNormSetting);
    cudaGetLastError();
}

struct Surfaces {
    cudaSurfaceObject_t line, square, volume, lines, squares, cube, wide;
};

__global__ void write_some(Surfaces s)
{
    surf1Dwrite((unsigned char)200, s.line, 1);
    surf2Dwrite((short)-5, s.square, 2, 3);
    surf2Dwrite((short)-6, s.square, 0, 4, cudaBoundaryModeZero);
    surf2DLayeredwrite(2.5f, s.squares, 4, 0, 1);
    surf1Dwrite(make_int4(1, 2, 3, 4), s.wide, 16);
}

__global__ void read_back(Surfaces s)
{
    EXPECT(surf1Dread<unsigned char>(s.line, 1), 200);
    EXPECT(surf1Dread<unsigned char>(s.line, 9, cudaBoundaryModeClamp), 3);
    EXPECT(surf1Dread<unsigned char>(s.line, 9, cudaBoundaryModeZero), 0);
    EXPECT(surf2Dread<short>(s.square, 2, 3), -5);
    int deep;
    surf3Dread(&deep, s.volume, 4, 2, 3);
    EXPECT(deep, 57);
    EXPECT(surf1DLayeredread<int>(s.lines, 4, 2), 9);
    EXPECT(surf2DLayeredread<float>(s.squares, 4, 0, 1) * 2, 5);
    EXPECT(surf2DLayeredread<float>(s.squares, 4, 2, 1), 25);
    EXPECT(surfCubemapread<int>(s.cube, 4, 2, 5), 5 * 9 + 7);
    EXPECT(surf1Dread<int4>(s.wide, 16).w, 4);
}

void surfaces()
{
    const unsigned RW = cudaArraySurfaceLoadStore;
    Surfaces s = {surface_of(counting<unsigned char>(4, 0, 0, RW)),
                  surface_of(counting<short>(4, 4, 0, RW)),
                  surface_of(counting<int>(4, 4, 4, RW)),
                  surface_of(counting<int>(4, 0, 3, RW | cudaArrayLayered)),
                  surface_of(counting<float>(4, 4, 2, RW | cudaArrayLayered)),
                  surface_of(counting<int>(3, 3, 6, RW | cudaArrayCubemap)),
                  surface_of(array_of(make_cudaExtent(2, 0, 0), RW, std::vector<int4>(2)))};
    write_some<<<1, 1>>>(s);
    read_back<<<1, 1>>>(s);
    device_checks();
}

int main()
{
    textures();
    surfaces();
    return done();
}
