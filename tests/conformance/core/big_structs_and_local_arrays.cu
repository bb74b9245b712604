// A 3 KiB by-value parameter is laid out as on the host and private to each thread; so are local
// arrays.
#include "../check.h"

struct Big {
    char tag;
    double scale;
    short small[3];
    float4 v;
    u32 data[750];
    bool flag;
};
struct Triple {
    char c;
    s64 wide;
    short s[5];
};

__host__ __device__ __noinline__ Triple twist(Triple t, int k)
{
    t.s[k % 5] += t.c;
    t.wide = t.wide * 3 + t.s[(k + 2) % 5];
    return t;
}
__host__ __device__ s64 work(Big &big, int t)
{
    big.data[t * 7 % 750] = t; // must not be seen by another thread
    u32 local[97];
    for (int i = 0; i < 97; i++)
        local[i] = big.data[(i * 7 + t * 7) % 750];
    for (int i = 0; i < 20 + t % 30; i++)
        local[local[i] % 97] += local[mix(t + i) % 97];
    Triple a = {big.tag, local[t % 97], {1, 2, big.small[0], big.small[1], big.small[2]}};
    Triple b = twist(twist(a, t), t / 5);
    return a.wide + b.wide + b.s[t % 5] + a.s[t % 5] + local[0] + (s64)(big.scale * big.v.w) +
           big.flag;
}
__global__ void use(char before, Big big, short after, s64 *out)
{
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    out[t] = work(big, t) + before * after;
}

int main()
{
    Big big = {'x', 2.5, {-1, 300, -7}, {1, 2, 3, 8}, {}, true};
    for (int i = 0; i < 750; i++)
        big.data[i] = mix(i);
    auto want = table<s64>(150, [&](int t) {
        Big copy = big;
        return work(copy, t) - 3000;
    });
    Dev<s64> out(150);
    use<<<3, 50>>>(3, big, -1000, out);
    memset(&big, 0, sizeof big); // the launch has already taken its copy
    SAME(out.host(), want);
    return done();
}
