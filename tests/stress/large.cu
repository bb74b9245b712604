// Allocations, copies, fills and grids past 2^32. The small size touches few of its pages; the full
// one needs 5 GiB of memory.
#include "stress.h"

#include <cerrno>
#include <climits>
#include <sys/mman.h>

typedef unsigned char u8;
const u64 FOUR_GIB = u64(1) << 32, MARGIN = 1 << 20;

static __device__ u64 total;

static u64 take_total()
{
    u64 value, zero = 0;
    CK(cudaGetLastError());
    CK(cudaMemcpyFromSymbol(&value, total, sizeof value));
    CK(cudaMemcpyToSymbol(total, &zero, sizeof zero));
    return value;
}

// Grids

__device__ u64 thread_number()
{
    u64 block = (blockIdx.z * u64(gridDim.y) + blockIdx.y) * gridDim.x + blockIdx.x;
    return block * blockDim.x + threadIdx.x;
}

const u64 SAMPLE_DISTANCE = 1 << 16;

__global__ void sum_samples()
{
    if (thread_number() % SAMPLE_DISTANCE == SAMPLE_DISTANCE - 1)
        atomicAdd(&total, thread_number());
}

static void check_grid(dim3 grid, u32 threads)
{
    u64 samples = u64(grid.x) * grid.y * grid.z * threads / SAMPLE_DISTANCE;
    REQUIRE(samples * SAMPLE_DISTANCE > FOUR_GIB);
    sum_samples<<<grid, threads>>>();
    EQ(take_total(), samples * (samples + 1) / 2 * SAMPLE_DISTANCE - samples);
}

// Memory

// Differs between places that are 2^32 apart.
__host__ __device__ u8 byte_for(u64 index)
{
    return u8(index + (index >> 8) + 101 * (index >> 32));
}

__global__ void write_bytes(u8 *bytes, u64 first, u64 end)
{
    if (u64 i = first + thread_number(); i < end)
        bytes[i] = byte_for(i);
}

__global__ void count_matches(const u8 *bytes, u64 first, u64 end, int constant)
{
    u64 count = 0;
    for (u64 i = first + thread_number(); i < end; i += u64(gridDim.x) * blockDim.x)
        count += bytes[i] == (constant < 0 ? byte_for(i) : constant);
    atomicAdd(&total, count);
}

// The first lanes read the end of the array, and the others wrap around to its start.
__global__ void sum_around_wrap(const u8 *bytes, u32 first)
{
    atomicAdd(&total, u64(bytes[first + threadIdx.x]));
}

static void write(u8 *bytes, u64 first, u64 end)
{
    write_bytes<<<(end - first + 255) / 256, 256>>>(bytes, first, end);
}

static u64 matches(const u8 *bytes, u64 first, u64 end, int constant = -1)
{
    count_matches<<<1024, 256>>>(bytes, first, end, constant);
    return take_total();
}

static void check_far_places(u8 *bytes)
{
    const u64 first = FOUR_GIB - MARGIN, end = FOUR_GIB + MARGIN;
    write(bytes, 0, MARGIN);
    write(bytes, first, end);
    EQ(matches(bytes, 0, MARGIN), MARGIN);
    EQ(matches(bytes, first, end), 2 * MARGIN);

    u64 sum = 0;
    for (u32 lane = 0; lane < 32; lane++)
        sum += byte_for(u32(lane - 11));
    sum_around_wrap<<<1, 32>>>(bytes, u32(-11));
    EQ(take_total(), sum);

    CUdeviceptr base;
    size_t size;
    CK(cuMemGetAddressRange(&base, &size, CUdeviceptr(bytes + end - 1)));
    REQUIRE(base == CUdeviceptr(bytes) && size == end);
    REQUIRE(cudaMemset(bytes + 1, 0, end) == cudaErrorInvalidValue);
    cudaGetLastError();

    // Five rows, of which the last starts at 2^32.
    const u64 pitch = FOUR_GIB / 4, width = 1000;
    std::vector<u8> rows(5 * width);
    CK(cudaMemset2D(bytes + pitch, pitch, 9, width, 4));
    CK(cudaMemcpy2D(rows.data(), width, bytes, pitch, width, 5, cudaMemcpyDeviceToHost));
    SAME(rows, table<u8>(rows.size(), [=](u64 i) { return i < width ? byte_for(i) : 9; }));
    EQ(matches(bytes, FOUR_GIB + width, end), MARGIN - width);
}

static void check_whole(u8 *bytes)
{
    const u64 size = FOUR_GIB + MARGIN;
    write(bytes, 0, size);
    EQ(matches(bytes, 0, size), size);

    // Windows on the same pages stand in for a second array, which would double the memory.
    const u64 window = 64 << 20, span = (size / window + 1) * window;
    FILE *file = tmpfile();
    if (!file)
        return FAIL_AT(__LINE__, "no temporary file: %s", strerror(errno));
    CK(ftruncate(fileno(file), window));
    u8 *host = (u8 *)mmap(nullptr, span, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (u64 at = 0; at < span; at += window)
        CK(mmap(host + at, window, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fileno(file),
                0) == MAP_FAILED);
    CK(mmap(host + FOUR_GIB, window, PROT_READ | PROT_WRITE,
            MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED);
    CK(cudaMemcpy(host, bytes, size, cudaMemcpyDeviceToHost));
    SAME(std::vector<u8>(host + FOUR_GIB, host + size),
         table<u8>(MARGIN, [](u64 i) { return byte_for(FOUR_GIB + i); }));
    memset(host, 3, window);
    CK(cudaMemcpy(bytes, host, size, cudaMemcpyHostToDevice));
    EQ(matches(bytes, 0, FOUR_GIB, 3), FOUR_GIB);
    EQ(matches(bytes, FOUR_GIB, size), MARGIN);
    munmap(host, span);
    fclose(file);

    CK(cudaMemset(bytes + 1, 7, size - 2));
    EQ(matches(bytes, 0, size - 1, 7), size - 2);
    EQ(matches(bytes, size - 1, size), 1);
    CK(cuMemsetD16(CUdeviceptr(bytes), 0x0508, size / 2));
    EQ(matches(bytes, 0, size, 5), size / 2);

    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaStream_t stream = cudaStreamPerThread;
    CK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    CK(cudaMemset2DAsync(bytes, MARGIN, 4, MARGIN - 1, size / MARGIN, stream));
    CK(cudaStreamEndCapture(stream, &graph));
    CK(cudaGraphInstantiate(&exec, graph, 0));
    CK(cudaGraphLaunch(exec, stream));
    EQ(matches(bytes, 0, size, 4), size - size / MARGIN);
    CK(cudaGraphExecDestroy(exec));
    CK(cudaGraphDestroy(graph));
}

int main(int count, char **arguments)
{
    read_arguments(count, arguments);
    u8 *bytes;
    CK(cudaMalloc(&bytes, FOUR_GIB + MARGIN));
    check_far_places(bytes);
    if (is_full_size)
        check_whole(bytes);
    CK(cudaFree(bytes));
    CK(cudaMallocAsync(&bytes, FOUR_GIB + MARGIN, nullptr));
    write(bytes, FOUR_GIB, FOUR_GIB + MARGIN);
    EQ(matches(bytes, FOUR_GIB, FOUR_GIB + MARGIN), MARGIN);
    CK(cudaFreeAsync(bytes, nullptr));

    check_grid(dim3(4099, 33, 32), 1024);
    if (is_full_size) {
        check_grid(dim3(INT_MAX), 3);
        check_grid(dim3(65539, 257, 256), 1); // more than 2^32 blocks
    }
    return done();
}
