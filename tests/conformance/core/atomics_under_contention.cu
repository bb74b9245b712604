// Contended atomics of every kind lose no update and hand each lane a distinct old value.
#include "../check.h"
#include <algorithm>

struct Cells {
    int add, low, high;
    u32 umax, inc, dec, bits, flip;
    u64 wide, product;
    float f;
    double d;
};
const int N = 3000;

__global__ void hammer(Cells *c, int *tickets)
{
    __shared__ int local;
    if (threadIdx.x == 0)
        local = 0;
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    tickets[i] = atomicAdd(&c->add, 1);
    atomicMin(&c->low, (int)mix(i));
    atomicMax(&c->high, (int)mix(i));
    atomicMax(&c->umax, mix(i));
    atomicInc(&c->inc, 16);
    atomicDec(&c->dec, 16);
    if (i % 7 == 0)
        atomicOr(&c->bits, 1u << i % 28);
    atomicXor(&c->flip, mix(i));
    atomicAdd(&c->f, 0.25f);
    atomicAdd(&c->d, 1 + 0x1p-30 * i);
    if (i % 10 == 0)
        for (u64 seen = 1, old; (old = atomicCAS(&c->product, seen, seen * (mix(i) | 1))) != seen;)
            seen = old;
    atomicSub(&local, 2);
    __syncthreads();
    if (threadIdx.x == 0)
        atomicAdd(&c->wide, (u64)-local << 28);
}

int main()
{
    Cells want = {};
    want.product = 1;
    Dev<Cells> cells(std::vector<Cells>{want});
    Dev<int> tickets(N);
    hammer<<<N / 75, 75>>>(cells, tickets);
    for (int i = 0; i < N; i++) {
        want.low = std::min(want.low, (int)mix(i)), want.high = std::max(want.high, (int)mix(i));
        want.umax = std::max(want.umax, mix(i)), want.flip ^= mix(i), want.d += 1 + 0x1p-30 * i;
        if (i % 10 == 0)
            want.product *= mix(i) | 1;
    }
    Cells got = cells.host()[0];
    EQ(got.add, N);
    EQ(got.low, want.low);
    EQ(got.high, want.high);
    EQ(got.umax, want.umax);
    EQ(got.inc, N % 17);
    EQ(got.dec, 17 - N % 17);
    EQ(got.bits, 0x204081);
    EQ(got.flip, want.flip);
    EQ(got.wide, 2ull * N << 28);
    EQ(got.product, want.product);
    EQ(got.f, N / 4);
    EQ(got.d, want.d);
    auto sorted = tickets.host();
    std::sort(sorted.begin(), sorted.end());
    SAME(sorted, table<int>(N, [](int i) { return i; }));
    return done();
}
