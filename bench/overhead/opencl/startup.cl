/* The kernels of ../startup.cu, line for line. The host defines STAGES. */
__kernel void stages(__global const float *in, __global float *out, int n)
{
    int i = get_global_id(0);
    float sum = 0.0f;
#pragma unroll
    for (int stage = 0; stage < STAGES; stage++) {
        float here = in[i + stage], step = here - in[min(i + 3 * stage + 1, n - 1)];
        sum = 0.5f * sum + step * step / (1.0f + here);
        if (step > 0.0f)
            out[stage * n + i] = sqrt(sum);
    }
}
