// Each atomic works at each scope with its own sign, hinted accesses move the right bytes, and
// addresses know their space.
#include "../check.h"

// Applies an atomic to a cell that holds `before`, and notes the line if it goes wrong.
#define STEP(call, before, after)                                     \
    *cell = (before), wrong = (call) == T(before) ? wrong : __LINE__, \
    wrong = *cell == T(after) ? wrong : __LINE__
#define SCOPES(name, before, after, ...)                      \
    STEP(name(cell, __VA_ARGS__), before, after),             \
        STEP(name##_block(cell, __VA_ARGS__), before, after), \
        STEP(name##_system(cell, __VA_ARGS__), before, after)

template <class T> __device__ void extremes(T *cell, int &wrong)
{
    bool is_signed = T(-1) < T(1);
    SCOPES(atomicMin, 5, is_signed ? -2 : 5, T(-2));
    SCOPES(atomicMax, 5, is_signed ? 5 : -2, T(-2));
}

template <class T> __device__ void integers(T *cell, int &wrong)
{
    extremes(cell, wrong);
    SCOPES(atomicAdd, 5, 3, T(-2));
    SCOPES(atomicExch, 5, -2, T(-2));
    SCOPES(atomicAnd, 5, 4, T(6));
    SCOPES(atomicOr, 5, 7, T(6));
    SCOPES(atomicXor, 5, 3, T(6));
    SCOPES(atomicCAS, 5, 9, T(5), T(9));
    SCOPES(atomicCAS, 5, 5, T(4), T(9));
}

template <class T> __device__ void counters(T *cell, int &wrong)
{
    SCOPES(atomicSub, 5, -2, T(7));
    SCOPES(atomicInc, 5, 0, T(5));
    SCOPES(atomicDec, 0, 7, T(7));
}

template <class T> __device__ void sums(T *cell, int &wrong)
{
    SCOPES(atomicAdd, 1.5, 1.25, T(-0.25));
}

template <class T> __device__ void halfwords(T *cell, int &wrong)
{
    cell[1] = 77;
    STEP(atomicCAS(cell, T(5), T(9)), 5, 9);
    EXPECT(cell[1], 77);
}

__global__ void atomics(int *ints, u32 *words, u64 *longs, s64 *signed_longs, float *floats,
                        double *doubles, unsigned short *shorts)
{
    __shared__ u32 nearby[32];
    int t = threadIdx.x, wrong = 0;
    integers(ints + t, wrong), integers(words + t, wrong), integers(longs + t, wrong),
        integers(nearby + t, wrong);
    extremes(signed_longs + t, wrong), counters(words + t, wrong), counters(nearby + t, wrong);
    sums(floats + t, wrong), sums(doubles + t, wrong), halfwords(shorts + 2 * t, wrong);
    EXPECT(wrong, 0);
}

template <class T> __global__ void copy_with_hints(const T *from, T *to)
{
    int i = 6 * threadIdx.x;
    __stwb(to + i, __ldg(from + i));
    __stcg(to + i + 1, __ldca(from + i + 1));
    __stcs(to + i + 2, __ldcg(from + i + 2));
    __stwt(to + i + 3, __ldcs(from + i + 3));
    to[i + 4] = __ldlu(from + i + 4);
    to[i + 5] = __ldcv(from + i + 5);
}

template <class... T> void test_hints()
{
    auto test = [](auto *type) {
        auto bytes = table<unsigned char>(6 * 32 * sizeof *type, mix);
        Dev<unsigned char> from(bytes), to(bytes.size());
        copy_with_hints<<<1, 32>>>(decltype(type)(from.p), decltype(type)(to.p));
        SAME(to.host(), bytes);
    };
    (test(static_cast<T *>(nullptr)), ...);
}

__constant__ int constant = 3;

__device__ int spaces_of(const void *pointer)
{
    pointer = opaque(pointer);
    return __isGlobal(pointer) + 2 * __isShared(pointer) + 4 * __isConstant(pointer) +
           8 * __isLocal(pointer);
}

__global__ void spaces(int *global)
{
    __shared__ int shared;
    int local = 0;
    EXPECT(spaces_of(global), 1);
    EXPECT(spaces_of(&shared), 2);
    EXPECT(spaces_of(&local), 8);
    EXPECT(__cvta_shared_to_generic(opaque(__cvta_generic_to_shared(&shared))) == &shared, true);
    EXPECT(__cvta_global_to_generic(opaque(__cvta_generic_to_global(global))) == global, true);
    EXPECT(*(int *)__cvta_constant_to_generic(opaque(__cvta_generic_to_constant(&constant))), 3);

    // The built-in variables convert as the vectors that they are.
    dim3 size(blockDim), grid = gridDim;
    uint3 thread = threadIdx;
    EXPECT(size.y * 100 + grid.x * 10 + thread.z, 210);
}

int main()
{
    Dev<int> ints(32);
    atomics<<<1, 32>>>(ints, Dev<u32>(32), Dev<u64>(32), Dev<s64>(32), Dev<float>(32),
                       Dev<double>(32), Dev<unsigned short>(64));
    device_checks();
    test_hints<signed char, short, uchar2, float, char4, double, float2, int4, double2>();
    spaces<<<1, dim3(1, 2)>>>(ints);
    device_checks();
    return done();
}
