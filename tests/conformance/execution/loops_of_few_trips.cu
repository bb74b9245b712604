// Loops that the compiler copies for their usual number of trips, run with every other number too.
#include "../check.h"

const int TILE = 1024, STEP = 256, ROWS = 200;

__host__ __device__ u32 fold_tile(const u32 *tile, int first)
{
    u32 digest = 0;
    for (int i = first; i < TILE; i += STEP)
        digest = 3 * digest + tile[i];
    return digest;
}

__host__ __device__ u32 fold_row(const u32 *values, const int *starts, int row)
{
    u32 digest = 0;
    for (int i = starts[row]; i < starts[row + 1]; i++)
        digest = 3 * digest + values[i];
    return digest;
}

__global__ void fold_tiles(const u32 *tile, u32 *out)
{
    out[threadIdx.x] = fold_tile(tile, threadIdx.x);
}

__global__ void fold_rows(const u32 *values, const int *starts, u32 *out)
{
    out[threadIdx.x] = fold_row(values, starts, threadIdx.x);
}

int main()
{
    std::vector<u32> numbers = table<u32>(2 * TILE, [](int i) { return mix(i); });
    Dev<u32> values(numbers);
    for (int threads : {STEP, STEP + 45, TILE}) {
        Dev<u32> out(threads);
        fold_tiles<<<1, threads>>>(values, out);
        SAME(out.host(), table<u32>(threads, [&](int i) { return fold_tile(numbers.data(), i); }));
    }

    std::vector<int> starts = {0};
    for (int row = 0; row < ROWS; row++)
        starts.push_back(starts.back() + mix(row) % 8);
    Dev<int> device_starts(starts);
    Dev<u32> out(ROWS);
    fold_rows<<<1, ROWS>>>(values, device_starts, out);
    SAME(out.host(),
         table<u32>(ROWS, [&](int row) { return fold_row(numbers.data(), starts.data(), row); }));
    return done();
}
