// flags: --use_fast_math
// A fast-math kernel flushes in its float arithmetic and nowhere else: not in moves, in doubles, in
// bfloat16, in the next kernel or on the host.
#include "../check.h"

#include <cuda_bf16.h>

const u32 TINY = 0x00012345, LEAST_NORMAL = 0x00800000, SIGN = 0x80000000, BELOW_ONE = 0x3f7fffff;

__device__ float times(float x, float y)
{
    asm("mul.rn.ftz.f32 %0, %0, %1;" : "+f"(x) : "f"(y));
    return x;
}

__global__ void only_floats(const float *in, float *out)
{
    float tiny = in[0], least = in[1];
    out[0] = times(tiny, 1);
    out[1] = times(-least, 0.5f);
    out[2] = times(least, in[2]);
    out[3] = times(as<float>(LEAST_NORMAL), 0.5f);
    out[4] = tiny;
    out[5] = __bfloat162float(__float2bfloat16(tiny));
    asm("tanh.approx.f32 %0, %1;" : "=f"(out[6]) : "f"(tiny));
}

__global__ void with_doubles(const float *in, float *out, double *wide)
{
    out[0] = times(in[0], in[2]);
    *wide *= 0.5;
}

// These doubles cannot be subnormal, though the floats that are made of them can.
__global__ void with_coarse_doubles(const float *in, float *out, double *wide)
{
    out[0] = times(in[0], in[2]);
    out[1] = in[1] * 0.7;
    out[2] = in[1] * (1 - 0x1p-30);
    out[3] = in[1] * (1 - 0x1.8p-25);
    wide[0] = double(in[1]) * in[1];
    wide[1] = in[0];
}

__global__ void with_fine_doubles(const float *in, float *out, double *wide)
{
    out[0] = times(in[0], in[2]);
    *wide = in[1] * 0x1p-947;
}

int main()
{
    Dev<float> in(
        std::vector<float>{as<float>(TINY), as<float>(LEAST_NORMAL), as<float>(BELOW_ONE)});
    Dev<u32> out(7);
    only_floats<<<1, 1>>>(in, (float *)out.p);
    SAME(out.host(), (std::vector<u32>{0, SIGN, 0, 0, TINY, TINY & 0xffff0000, TINY}));

    Dev<u64> wide(std::vector<u64>{6});
    with_doubles<<<1, 1>>>(in, (float *)out.p, (double *)wide.p);
    EQ(out.host()[0], 0);
    EQ(wide.host()[0], 3);

    Dev<u32> narrowed(4);
    Dev<double> products(2);
    with_coarse_doubles<<<1, 1>>>(in, (float *)narrowed.p, products);
    SAME(narrowed.host(), (std::vector<u32>{0, 0, LEAST_NORMAL, 0}));
    SAME(products.host(), (std::vector<double>{0x1p-252, 0}));

    with_fine_doubles<<<1, 1>>>(in, (float *)out.p, (double *)wide.p);
    EQ(wide.host()[0], 2);

    volatile float least = as<float>(LEAST_NORMAL);
    EQ(as<u32>(least / 2), LEAST_NORMAL / 2);
    return done();
}
