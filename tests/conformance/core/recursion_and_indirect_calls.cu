// Recursion of divergent depth, and function pointers and virtual calls whose targets differ by
// lane.
#include "../check.h"
#include <new>

__host__ __device__ int paths(int a, int b)
{
    return a == 0 || b == 0 ? 1 : paths(a - 1, b) + paths(a, b - 1);
}
__device__ int twice(int x)
{
    return 2 * x;
}
__device__ int square(int x)
{
    return x * x;
}
__device__ int lattice(int x)
{
    return paths(x % 5, x % 4);
}
typedef int (*Op)(int);
__device__ Op ops[3] = {twice, square, lattice};

struct Shape {
    __device__ virtual int area() const = 0;
    __device__ virtual int sides() const { return 4; }
};
struct Box : Shape {
    int w;
    __device__ Box(int w) : w(w) {}
    __device__ int area() const override { return w * 7; }
};
struct Wedge : Box {
    __device__ Wedge(int w) : Box(w) {}
    __device__ int area() const override { return Box::area() / 2; }
    __device__ int sides() const override { return 3; }
};
struct Slot {
    u64 storage[2];
};

__global__ void build(Slot *slots)
{
    int t = threadIdx.x;
    if (mix(t) & 1)
        new (slots + t) Box(t);
    else
        new (slots + t) Wedge(t);
}
__global__ void call(Slot *slots, Op given, int *out)
{
    int t = threadIdx.x;
    const Shape *s = (const Shape *)(slots + t);
    out[t] = ops[t % 3](t) + 10000 * s->area() + given(s->sides());
}

int main()
{
    CK(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
    Op second;
    CK(cudaMemcpyFromSymbol(&second, ops, sizeof second, sizeof second));
    Dev<Slot> slots(90);
    Dev<int> out(90);
    build<<<1, 90>>>(slots);
    call<<<1, 90>>>(slots, second, out);
    SAME(out.host(), table<int>(90, [](int t) {
             int op = t % 3 == 0 ? 2 * t : t % 3 == 1 ? t * t : paths(t % 5, t % 4);
             return op + (mix(t) & 1 ? 70000 * t + 16 : 10000 * (t * 7 / 2) + 9);
         }));
    return done();
}
