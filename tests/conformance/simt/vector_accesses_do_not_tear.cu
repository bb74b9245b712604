// A relaxed, volatile or .cg vector of up to 16 bytes is read and written whole. CUB's scans
// publish a value with its flag in this way.
#include "../check.h"

enum { BLOCKS = 8, ROUNDS = 20000, SPREAD = 3 };

__device__ void write(uint2 *to, u32 x)
{
    asm volatile("st.relaxed.gpu.v2.u32 [%0], {%1, %1};" ::"l"(to), "r"(x) : "memory");
}
__device__ void write(ulonglong2 *to, u64 x)
{
    asm volatile("st.volatile.v2.u64 [%0], {%1, %1};" ::"l"(to), "l"(x) : "memory");
}
__device__ void write(int2 *to, u32 x)
{
    asm volatile("st.cg.v2.u32 [%0], {%1, %1};" ::"l"(to), "r"(x) : "memory");
}

__device__ bool is_torn(const int2 *from)
{
    u32 x, y;
    asm volatile("ld.cg.v2.u32 {%0, %1}, [%2];" : "=r"(x), "=r"(y) : "l"(from));
    return x != y;
}
__device__ bool is_torn(const uint2 *from)
{
    u32 x, y;
    asm volatile("ld.relaxed.gpu.v2.u32 {%0, %1}, [%2];" : "=r"(x), "=r"(y) : "l"(from));
    return x != y;
}
__device__ bool is_torn(const ulonglong2 *from)
{
    u64 x, y;
    asm volatile("ld.volatile.v2.u64 {%0, %1}, [%2];" : "=l"(x), "=l"(y) : "l"(from));
    return x != y;
}

// All blocks use the same places: one for the warp, and one for each of a few lanes.
template <class Pair> __global__ void contend(Pair *pairs)
{
    u32 torn = 0;
    for (u32 round = 0; round < ROUNDS; round++) {
        u32 value = mix(blockIdx.x * ROUNDS + round);
        write(pairs, value);
        torn += is_torn(pairs);
        if (threadIdx.x < SPREAD) {
            torn += is_torn(&pairs[mix(threadIdx.x) % SPREAD]);
            write(&pairs[mix(threadIdx.x + round) % SPREAD], value + threadIdx.x);
        }
    }
    EXPECT(torn, 0);
}

int main()
{
    Dev<ulonglong2> memory(3 * SPREAD);
    contend<<<BLOCKS, 32>>>(memory.p);
    contend<<<BLOCKS, 32>>>(reinterpret_cast<uint2 *>(memory.p + SPREAD));
    contend<<<BLOCKS, 32>>>(reinterpret_cast<int2 *>(memory.p + 2 * SPREAD));
    device_checks();
    return done();
}
