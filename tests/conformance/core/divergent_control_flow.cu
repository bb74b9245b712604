// Nested divergence, switch fall-through and an irreducible loop give each lane its scalar result.
#include "../check.h"

__host__ __device__ u32 nested(u32 x)
{
    u32 acc = 0;
    for (u32 i = 0; i < x % 9; i++) {
        if (x >> i & 1)
            continue;
        for (u32 j = i;; j++) {
            acc = acc * 5 + j;
            if (acc % 41 == 7)
                return ~acc;
            if (acc % 13 == 3)
                goto out;
            if (j > (x >> 8) % 6)
                break;
        }
        switch ((x >> 3 * i) % 11) {
        case 0: acc += 17; // falls through
        case 1: acc ^= x; break;
        case 2:
        case 3: acc <<= 1; continue;
        case 5: acc -= i; // falls through
        default: acc = ~acc; break;
        case 9: return acc + 9;
        }
        acc++;
    }
out:
    return acc;
}
__host__ __device__ u32 irreducible(u32 x)
{
    int fuel = x % 23;
    if (x & 64)
        goto b;
    if (x & 128)
        goto c;
a:
    x = x * 3 + 1;
    if (--fuel < 0)
        return x;
    if (x & 4)
        goto c;
b:
    x ^= x >> 3;
    if (--fuel < 0)
        return x + 1;
    if (x & 8)
        goto a;
c:
    x += 0x1235;
    if (--fuel < 0)
        return x + 2;
    if (x & 16)
        goto b;
    goto a;
}
__global__ void both(u32 *a, u32 *b)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    a[i] = nested(mix(i));
    b[i] = irreducible(mix(i));
}

int main()
{
    Dev<u32> a(2000), b(2000);
    both<<<20, 100>>>(a, b);
    SAME(a.host(), table<u32>(2000, [](int i) { return nested(mix(i)); }));
    SAME(b.host(), table<u32>(2000, [](int i) { return irreducible(mix(i)); }));
    return done();
}
