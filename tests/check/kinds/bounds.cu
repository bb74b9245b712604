// Accesses outside their memory, in every space, and the nearest ones that are right.
#include "support.h"

__device__ int first_table[8], second_table[8];
__constant__ int weights[4] = {1, 2, 3, 4}, more_weights[4];

struct Taps {
    int values[6];
};

__global__ void in_global(char *bytes, int *words, int count, long to_neighbour)
{
    int t = threadIdx.x;
    if (t < count)
        bytes[t] = 1;
    if (t == 0)
        bytes[count] = 2; // BUG out-of-bounds
    if (t == 1)
        words[t - 2] = 3; // BUG out-of-bounds
    if (t == 2)
        words[to_neighbour] = 4; // BUG out-of-bounds
    if (t == 3)
        words[0] = ((int *)bytes)[count / 4]; // BUG out-of-bounds
}

__global__ void from_odd_pointers(int *end, int *one_based, int *const *table, int count)
{
    int t = threadIdx.x;
    end[-1 - t] = one_based[t + 1];
    table[0][t] = t;
    if (t == 0)
        table[0][count] = 1; // BUG out-of-bounds
}

__global__ void at_a_byte_offset(char *bytes, size_t right, size_t to_neighbour)
{
    bytes[right + threadIdx.x] = 1;
    bytes[to_neighbour + threadIdx.x] = 2; // BUG out-of-bounds
}

// The compiler makes one load of the two, which is put at their condition.
__global__ void in_one_arm(int *out, const int *low, const int *high, int half)
{
    int t = threadIdx.x, value;
    if (t < half) // BUG out-of-bounds
        value = low[t];
    else
        value = high[t + 1];
    out[t] = value;
}

__global__ void in_variables(int *out, int eight)
{
    int t = threadIdx.x;
    second_table[t] = weights[t % 4] + more_weights[t / 2];
    first_table[t + 1] = t;              // BUG out-of-bounds
    out[t] = weights[t / 2 + eight / 8]; // BUG out-of-bounds
}

__global__ void in_shared(int *out, int one)
{
    __shared__ int left[32], right[32];
    __shared__ char text[5];
    extern __shared__ int dynamic[];
    int t = threadIdx.x;
    left[t] = right[t] = dynamic[t] = t;
    if (t < 5)
        text[t] = t;
    __syncthreads();
    int *either = t % 2 == one ? left : right;
    int sum = either[31 - t];
    sum += left[t + one];    // BUG out-of-bounds
    sum += right[t - one];   // BUG out-of-bounds
    sum += dynamic[t + one]; // BUG out-of-bounds
    sum += text[t % 6];      // BUG out-of-bounds
    out[t] = sum;
}

__global__ void in_local(int *out, int count, Taps taps)
{
    int low[8], high[8], t = threadIdx.x;
    for (int i = 0; i < count; i++)
        low[i] = i, high[i] = t;
    int sum = low[t % count] + high[count - 1] + taps.values[t % 6];
    sum += low[t % 9]; // BUG out-of-bounds
    // NOLINTNEXTLINE(clang-analyzer-core.*): a planted bug
    sum += high[t % count - 1];    // BUG out-of-bounds
    sum += taps.values[t % 8 + 1]; // BUG out-of-bounds
    out[t] = sum;
}

__device__ __noinline__ void put(int *array, int index)
{
    array[index] = index;
}

__device__ __noinline__ void put_too_far(int *array, int index)
{
    array[index] = index; // BUG out-of-bounds
}

__global__ void through_calls(int *out, int three)
{
    __shared__ int all[32];
    int own[4], t = threadIdx.x;
    put(own, three);
    put(all, t);
    put(out, t);
    put_too_far(own, three + 1);
    out[t] += own[three] + all[t];
}

__global__ void in_pool(int *pooled)
{
    pooled[threadIdx.x] = 1; // BUG out-of-bounds
}

__global__ void in_heap(int **kept, int count)
{
    int *own = kept[threadIdx.x] = (int *)malloc(count * sizeof(int));
    own[count - 1] = 1;
    own[count] = 2; // BUG out-of-bounds
}

__global__ void in_host_visible(int *managed, int *pinned)
{
    managed[threadIdx.x] = 1;           // BUG out-of-bounds
    atomicAdd(pinned + threadIdx.x, 1); // BUG out-of-bounds
}

__global__ void misaligned(char *bytes, int two)
{
    __shared__ double pairs[8];
    bytes[64] = *(short *)(bytes + two);
    auto *odd = (volatile double *)((char *)pairs + 2 * two);
    bytes[65] = *(int *)(bytes + two);                          // BUG misaligned
    *odd = 1;                                                   // BUG misaligned
    atomicAdd((unsigned long long *)(bytes + 16 + 2 * two), 1); // BUG misaligned
}

__global__ void misaligned_by_a_cast(int *out)
{
    __shared__ char marks[3];
    __shared__ int words[32];
    int t = threadIdx.x;
    words[t] = t;
    marks[t % 3] = t % 3;
    __syncthreads();
    int4 right = *(int4 *)&words[t / 4 * 4];
    int2 wrong = *reinterpret_cast<int2 *>(words + t % 4 * 2 + 1); // BUG misaligned
    out[t] = right.x + right.y + right.z + right.w + wrong.x * wrong.y + marks[t % 2];
}

__global__ void through_null(int *null)
{
    null[threadIdx.x] = 1; // BUG out-of-bounds
}

int main()
{
    int *out = zeros(32), *neighbour = zeros(32), *managed, *pinned, *pooled;
    in_global<<<1, 32>>>(zeros<char>(13), out, 13, neighbour - out);
    int **table = unwritten<int *>(1), *row = zeros(32);
    CK(cudaMemcpy(table, &row, sizeof row, cudaMemcpyHostToDevice));
    from_odd_pointers<<<1, 32>>>(out + 32, neighbour - 1, table, 32);
    at_a_byte_offset<<<1, 32>>>((char *)out, 96, (char *)neighbour - (char *)out);
    in_one_arm<<<1, 32>>>(zeros(32), out, neighbour, 16);
    in_variables<<<1, 8>>>(out, 8);
    in_shared<<<1, 32, 32 * sizeof(int)>>>(out, 1);
    in_local<<<1, 32>>>(out, 8, Taps{});
    through_calls<<<1, 32>>>(out, 3);
    CK(cudaMallocAsync(&pooled, 31 * sizeof(int), 0));
    in_pool<<<1, 32>>>(pooled);
    in_heap<<<1, 32>>>(zeros<int *>(32), 5);
    CK(cudaMallocManaged(&managed, 31 * sizeof(int)));
    CK(cudaMallocHost(&pinned, 31 * sizeof(int)));
    in_host_visible<<<1, 32>>>(managed, pinned);
    misaligned<<<1, 1>>>(zeros<char>(128), 2);
    misaligned_by_a_cast<<<1, 32>>>(out);
    CK(cudaDeviceSynchronize());
    through_null<<<1, 32>>>(nullptr);
    recover(cudaErrorIllegalAddress);
    return finish();
}
