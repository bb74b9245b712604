// Copies to and from variables, pitched memory and arrays move exactly their bytes, and bad ones
// are refused with the documented codes.
#include "../check.h"
typedef unsigned char u8;
typedef std::vector<u8> Bytes;

__constant__ int weights[8];

void empty_requests()
{
    void *p = &p;
    size_t pitch;
    CK(cudaMalloc(&p, 0));
    REQUIRE(!p);
    CK(cudaMallocHost(&p, 0));
    CK(cudaMallocPitch(&p, &pitch, 0, 4));
    CK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
    CK(cudaMemset(nullptr, 0, 0));
    CK(cudaMemcpy2D(nullptr, 0, nullptr, 0, 0, 0, cudaMemcpyHostToDevice));
    CK(cudaMemcpyToSymbol(weights, &p, 0, 99));
    CK(cudaFreeHost(nullptr));
    CK(cudaFreeArray(nullptr));
    EQ(cudaMalloc((void **)nullptr, 8), cudaErrorInvalidValue);
}

void variables()
{
    std::vector<int> values = {1, 2, 3}, got(8);
    size_t size;
    int *address;
    CK(cudaMemcpyToSymbol(weights, values.data(), 12, 20));
    CK(cudaMemcpyToSymbolAsync(weights, Dev<int>(values).p, 8, 0, cudaMemcpyDeviceToDevice));
    CK(cudaMemcpyFromSymbol(got.data(), weights, 32));
    SAME(got, (std::vector<int>{1, 2, 0, 0, 0, 1, 2, 3}));
    CK(cudaGetSymbolSize(&size, weights));
    EQ(size, 32);
    CK(cudaGetSymbolAddress((void **)&address, weights));
    CK(cudaMemcpy(got.data(), address + 7, 4, cudaMemcpyDefault));
    EQ(got[0], 3);
    EQ(cudaMemcpyToSymbol(weights, values.data(), 12, 24), cudaErrorInvalidValue);
    EQ(cudaMemcpyToSymbol(weights, values.data(), 4, 0, cudaMemcpyDeviceToHost),
       cudaErrorInvalidMemcpyDirection);
    EQ(cudaGetSymbolSize(&size, "weights"), cudaErrorInvalidSymbol);
    cudaGetLastError();
}

void odd_pitches()
{
    Bytes source = table<u8>(13 * 5, mix), want(7 * 5 + 3);
    Dev<u8> from(source), to(want);
    CK(cudaMemcpy2DAsync(to.p + 3, 7, from.p + 1, 13, 5, 5, cudaMemcpyDeviceToDevice));
    for (int y = 0; y < 5; y++)
        memcpy(&want[3 + y * 7], &source[1 + y * 13], 5);
    SAME(to.host(), want);

    // Two rows of three, in each of two slices.
    Dev<u8> box(Bytes(4 * 3 * 2));
    CK(cudaMemset3DAsync(make_cudaPitchedPtr(box.p, 4, 4, 3), 9, make_cudaExtent(3, 2, 2)));
    SAME(box.host(), table<u8>(24, [](int i) { return i % 4 < 3 && i / 4 % 3 < 2 ? 9 : 0; }));

    CK(cudaMemcpyPeerAsync(to, 0, from, 0, 4));
    EQ(to.host()[3], source[3]);
    EQ(cudaMemcpy2D(to, 4, from, 4, 8, 1, cudaMemcpyDeviceToDevice), cudaErrorInvalidValue);
    CK(cudaMemcpy2D(to, 0, from, 0, 8, 1, cudaMemcpyDeviceToDevice)); // one row needs no pitch
    EQ(cudaMemcpyPeer(to, 0, from, 999, 4), cudaErrorInvalidDevice);
    cudaGetLastError();
}

Bytes contents(cudaArray_t array, size_t row, size_t rows)
{
    Bytes bytes(row * rows);
    CK(cudaMemcpy2DFromArray(bytes.data(), row, array, 0, 0, row, rows, cudaMemcpyDeviceToHost));
    return bytes;
}

void flat_arrays()
{
    const size_t ROW = 24, ROWS = 6;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<ushort2>(), described;
    cudaArray_t a, b;
    CK(cudaMallocArray(&a, &format, ROW / 4, ROWS));
    CK(cudaMallocArray(&b, &format, ROW / 2, ROWS / 2));
    cudaExtent extent;
    CK(cudaArrayGetInfo(&described, &extent, nullptr, a));
    REQUIRE(!memcmp(&described, &format, sizeof format));
    REQUIRE(extent.width == ROW / 4 && extent.height == ROWS && extent.depth == 0);

    Bytes want = table<u8>(ROW * ROWS, mix), patch = table<u8>(100, [](int i) { return i; });
    CK(cudaMemcpy2DToArray(a, 0, 0, want.data(), ROW, ROW, ROWS, cudaMemcpyHostToDevice));
    // A run starts inside one row, crosses three, and ends inside a fifth.
    CK(cudaMemcpyToArray(a, 8, 1, patch.data(), 100, cudaMemcpyHostToDevice));
    memcpy(&want[ROW + 8], patch.data(), 100);
    SAME(contents(a, ROW, ROWS), want);
    Bytes run(60);
    CK(cudaMemcpyFromArray(run.data(), a, 20, 2, 60, cudaMemcpyDeviceToHost));
    SAME(run, Bytes(&want[2 * ROW + 20], &want[2 * ROW + 80]));
    CK(cudaMemcpyArrayToArray(b, 0, 0, a, 0, 0, ROW * ROWS));
    SAME(contents(b, 2 * ROW, ROWS / 2), want);
    CK(cudaMemcpy2DArrayToArray(a, 4, 4, b, 8, 0, 8, 2));
    memcpy(&want[4 * ROW + 4], &want[8], 8);
    memcpy(&want[5 * ROW + 4], &want[2 * ROW + 8], 8);
    SAME(contents(a, ROW, ROWS), want);

    EQ(cudaMemcpy2DToArray(a, 0, 1, want.data(), ROW, ROW, ROWS, cudaMemcpyHostToDevice),
       cudaErrorInvalidValue);
    EQ(cudaMemcpy2DToArray(a, 0, 0, want.data(), ROW, ROW, 1, cudaMemcpyDeviceToHost),
       cudaErrorInvalidMemcpyDirection);
    format = cudaCreateChannelDesc(32, 32, 32, 0, cudaChannelFormatKindFloat);
    cudaArray_t refused;
    EQ(cudaMallocArray(&refused, &format, 4, 4), cudaErrorInvalidChannelDescriptor);
    CK(cudaFreeArray(a));
    CK(cudaFreeArray(b));
}

// Where one end is an array, positions at both ends count its elements.
void deep_arrays()
{
    cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    std::vector<int> source = table<int>(5 * 4 * 3, mix), got(3 * 2 * 2);
    cudaMemcpy3DParms in = {}, out = {};
    CK(cudaMalloc3DArray(&in.dstArray, &format, make_cudaExtent(5, 4, 3)));
    in.srcPtr = make_cudaPitchedPtr(source.data(), 20, 5, 4);
    in.extent = make_cudaExtent(5, 4, 3);
    in.kind = cudaMemcpyHostToDevice;
    CK(cudaMemcpy3D(&in));
    out.srcArray = in.dstArray;
    out.srcPos = make_cudaPos(3, 1, 1);
    out.dstPtr = make_cudaPitchedPtr(got.data(), 12, 3, 2);
    out.dstPos = make_cudaPos(1, 0, 0);
    out.extent = make_cudaExtent(2, 2, 2);
    out.kind = cudaMemcpyDefault;
    CK(cudaMemcpy3D(&out));
    SAME(got, table<int>(12, [&](int i) {
             return i % 3 ? source[((i / 6 + 1) * 4 + i / 3 % 2 + 1) * 5 + i % 3 + 2] : 0;
         }));
    CK(cudaFreeArray(in.dstArray));
}

void registered_memory()
{
    void *page = aligned_alloc(4096, 4096);
    cudaPointerAttributes about;
    CK(cudaHostRegister(page, 4096, cudaHostRegisterMapped));
    EQ(cudaHostRegister(page, 4096, 0), cudaErrorHostMemoryAlreadyRegistered);
    CK(cudaPointerGetAttributes(&about, page));
    REQUIRE(about.type == cudaMemoryTypeHost && about.hostPointer == page && about.devicePointer);
    CK(cudaHostUnregister(page));
    EQ(cudaHostUnregister(page), cudaErrorHostMemoryNotRegistered);
    CK(cudaPointerGetAttributes(&about, page));
    EQ(about.type, cudaMemoryTypeUnregistered);
    EQ(about.device, cudaInvalidDeviceId);
    free(page);
}

void pools()
{
    cudaMemPoolProps properties = {};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, 0};
    cudaMemPool_t pool;
    CK(cudaMemPoolCreate(&pool, &properties));
    int *memory;
    uint64_t used;
    CK(cudaMallocAsync(&memory, 4096, pool, 0));
    CK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
    EQ(used, 4096);
    CK(cudaFreeAsync(memory, 0));
    CK(cudaDeviceSynchronize());
    CK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
    EQ(used, 0);
    CK(cudaMemPoolDestroy(pool));
}

int main()
{
    empty_requests();
    variables();
    odd_pitches();
    flat_arrays();
    deep_arrays();
    registered_memory();
    pools();
    return done();
}
