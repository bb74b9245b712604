// mul.ftz flushes subnormal operands and results to a signed zero while a plain mul beside it keeps
// them.
#include <cstdio>

struct Case {
    unsigned a, b, flushed, kept;
};

enum { CASES = 5 };

static const Case cases[CASES] = {
    {0x00c00000, 0x3e800000, 0x00000000, 0x00300000},
    {0x80c00000, 0x3e800000, 0x80000000, 0x80300000},
    {0x00000100, 0x4e800000, 0x00000000, 0x08000000},
    {0x4e800000, 0x80000100, 0x80000000, 0x88000000},
    {0x40400000, 0x40a00000, 0x41700000, 0x41700000},
};

__global__ void multiply(Case *all)
{
    Case *c = all + threadIdx.x;
    float a = __uint_as_float(c->a), b = __uint_as_float(c->b), flushed, kept;
    asm volatile("mul.rn.ftz.f32 %0, %1, %2;" : "=f"(flushed) : "f"(a), "f"(b));
    asm volatile("mul.rn.f32 %0, %1, %2;" : "=f"(kept) : "f"(a), "f"(b));
    c->flushed = __float_as_uint(flushed);
    c->kept = __float_as_uint(kept);
}

int main()
{
    Case got[CASES], *all = nullptr;
    for (int i = 0; i < CASES; i++)
        got[i] = {cases[i].a, cases[i].b, ~0u, ~0u};
    cudaMalloc(&all, sizeof got);
    cudaMemcpy(all, got, sizeof got, cudaMemcpyHostToDevice);
    multiply<<<1, CASES>>>(all);
    cudaMemcpy(got, all, sizeof got, cudaMemcpyDeviceToHost);
    cudaFree(all);
    if (cudaError_t e = cudaGetLastError()) {
        printf("error: %s\n", cudaGetErrorName(e));
        return 1;
    }
    for (int i = 0; i < CASES; i++) {
        if (got[i].flushed != cases[i].flushed || got[i].kept != cases[i].kept) {
            printf("case %d: got %08x and %08x, want %08x and %08x\n", i, got[i].flushed,
                   got[i].kept, cases[i].flushed, cases[i].kept);
            return 1;
        }
    }
    puts("ok");
    return 0;
}
