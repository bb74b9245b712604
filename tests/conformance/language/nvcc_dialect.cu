// Source that nvcc accepts, though standard C++ or Clang's CUDA does not.
// flags: -std=c++17 -w
#include "../check.h"

#include <string>

template <class T> struct Box {
    T value;
};
template <class T> int operator<<(Box<T> box, int shift);
template <class T> struct Friendly {
    // clang-format off
    friend int operator<< <T>(Box<T>, int); // no launch, though it looks like one
    // clang-format on
};
template <class T> int operator<<(Box<T> box, int shift)
{
    return box.value << shift;
}
template <class T> constexpr int threads = 32;

__global__ void record_shape(int *out)
{
    *out = gridDim.x * 1000 + blockDim.x;
}

// clang-format off
#define LAUNCH(kernel, blocks) kernel<< <blocks, 2>> >

static void spaced_chevrons()
{
    Dev<int> out(1);
    record_shape<< <2, 64 >> 1>> >(out);
    EQ(out.host()[0], 2032);
    record_shape << < 3, (8 > 4) + sizeof(Box<Box<Box<char>> >) >> > (out);
    EQ(out.host()[0], 3002);
    record_shape<<<4, threads<Box<int>> >>>(out);
    EQ(out.host()[0], 4032);
    LAUNCH(record_shape, 5)(out);
    EQ(out.host()[0], 5002);
    EQ(strlen("<< <"), 4);
    EQ(Box<int>{3} << 2, 12);
}
// clang-format on

__global__ void single_percent()
{
    unsigned lane, x, doubled;
    asm("mov.u32 %0, %laneid;" : "=r"(lane));
    asm volatile("{ .reg .u32 %copy;"
                 "mov.u32 %copy, %tid.x; mov.u32 %0, %%copy; }"
                 : "=r"(x));
    asm("add.u32 %0, %1, %1;" : "=r"(doubled) : "r"(x));
    EXPECT(lane, threadIdx.x % 32);
    EXPECT(doubled, 2 * threadIdx.x);
}

static int host_only(int x)
{
    return (int)std::to_string(x).size();
}

// No kernel uses it.
__host__ __device__ int digits(int x)
{
    return host_only(x);
}

int declared_for_host(int);
__host__ __device__ int declared_for_host(int x)
{
    return x + 1;
}

__device__ int declared_for_device(int);
int declared_for_device(int x)
{
    return x + threadIdx.x;
}

template <class T> struct Counter {
    T count;
    __host__ __device__ T next();
    __device__ T lane() const;
};
template <class T> T Counter<T>::next()
{
    return ++count;
}
template <class T> T Counter<T>::lane() const
{
    return threadIdx.x;
}

template <class T> __device__ int rank(T)
{
    return 1;
}
template <> int rank<char>(char)
{
    return 2;
}

__global__ void redeclared()
{
    register int x = 4;
    Counter<int> counter = {x};
    EXPECT(declared_for_host(x), 5);
    EXPECT(declared_for_device(x), 4 + threadIdx.x);
    EXPECT(counter.next(), 5);
    EXPECT(counter.lane(), threadIdx.x);
    EXPECT(rank(1) * 10 + rank('a'), 12);
}

__device__ int constructions;

struct Counted {
    int value;
    __device__ Counted() { atomicAdd(&constructions, 1); }
};
struct HostConstructed {
    int value;
    HostConstructed() { value = host_only(1); }
};
template <class T> struct Empty {
    T value;
    Empty() {}
    ~Empty() {}
};

__constant__ Empty<int> empty_constant;

template <class T> __device__ int pass_round(T *cells)
{
    cells[threadIdx.x % 2].value = 7 + threadIdx.x % 2;
    __syncthreads();
    return cells[1 - threadIdx.x % 2].value;
}

template <class T> __global__ void shared_objects()
{
    __shared__ T cells[2];
    __shared__ Counted single;
    if (threadIdx.x == 0)
        single.value = blockIdx.x;
    EXPECT(pass_round(cells), 8 - threadIdx.x % 2);
    EXPECT([=] { return single.value; }(), blockIdx.x);
    EXPECT(__isShared(cells) + __isShared(&single), 2);
    EXPECT(constructions + empty_constant.value, 0);
}

struct Shape {
    __device__ virtual int sides() const = 0;
    __device__ virtual ~Shape() {}
};
struct Square : Shape {
    __device__ int sides() const override { return 4; }
};

__global__ void abstract_class()
{
    Shape *shape = opaque<Shape *>(new Square);
    EXPECT(shape->sides(), 4);
    delete shape;
}

int main()
{
    spaced_chevrons();
    int side = 2;
    dim3 narrowed = {side, side, 1};
    single_percent<<<narrowed, 64>>>();
    redeclared<<<1, 4>>>();
    shared_objects<Counted><<<3, 2>>>();
    shared_objects<HostConstructed><<<3, 2>>>();
    shared_objects<Empty<int>><<<3, 2>>>();
    abstract_class<<<1, 2>>>();
    device_checks();
    EQ(digits(123), 3);
    EQ(declared_for_host(1), 2);
    return done();
}
