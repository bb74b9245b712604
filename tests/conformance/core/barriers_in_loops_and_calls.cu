// Barriers inside data-dependent loops and nested noinline calls, after some threads have exited.
#include "../check.h"

__device__ __noinline__ u32 pass_on(u32 *s, u32 v, int step, int live)
{
    s[threadIdx.x] = v;
    __syncthreads();
    v = s[(threadIdx.x + step) % live];
    __syncthreads();
    return v;
}
__device__ __noinline__ u32 one_round(u32 *s, u32 v, int r, int live)
{
    u32 kept = v * 3; // stays live across four barriers
    return pass_on(s, v, r + 1, live) + (pass_on(s, v, 37, live) ^ kept);
}
__global__ void rounds(const int *count, int live, u32 *out)
{
    __shared__ u32 s[160];
    if (threadIdx.x >= live)
        return;
    u32 v = mix(threadIdx.x);
    for (int r = 0; r < count[blockIdx.x]; r++) {
        if (r % 3 == 2)
            continue;
        v = one_round(s, v, r, live);
    }
    out[blockIdx.x * 160 + threadIdx.x] = v;
}

int main()
{
    std::vector<int> count = {0, 1, 11, 6};
    Dev<int> counts(count);
    for (int live : {160, 97, 64, 1}) {
        std::vector<u32> want;
        for (int n : count) {
            auto v = table<u32>(live, mix);
            for (int r = 0; r < n; r++)
                if (r % 3 != 2)
                    v = table<u32>(live, [&](int t) {
                        return v[(t + r + 1) % live] + (v[(t + 37) % live] ^ v[t] * 3);
                    });
            v.resize(160);
            want.insert(want.end(), v.begin(), v.end());
        }
        Dev<u32> out(640);
        rounds<<<4, 160>>>(counts, live, out);
        SAME(out.host(), want);
    }
    return done();
}
