/* OpenMP twin of ../nbody.cu: same input and check, loops as written for a CPU. */
#include "../nbody.h"

static void nbody(const float *pos, float *acc, int n)
{
    static float x[N], y[N], z[N], mass[N];
    for (int i = 0; i < n; i++)
        x[i] = pos[4 * i], y[i] = pos[4 * i + 1], z[i] = pos[4 * i + 2], mass[i] = pos[4 * i + 3];

#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        float xi = x[i], yi = y[i], zi = z[i], ax = 0.0f, ay = 0.0f, az = 0.0f;
#pragma omp simd reduction(+ : ax, ay, az)
        for (int j = 0; j < n; j++) {
            float dx = x[j] - xi, dy = y[j] - yi, dz = z[j] - zi;
            float inv = 1.0f / sqrtf(dx * dx + dy * dy + dz * dz + SOFTENING);
            float s = mass[j] * inv * inv * inv;
            ax += dx * s;
            ay += dy * s;
            az += dz * s;
        }
        acc[4 * i] = ax, acc[4 * i + 1] = ay, acc[4 * i + 2] = az, acc[4 * i + 3] = 0.0f;
    }
}

int main(void)
{
    double ms;
    make_input();
    BEST_OF_5(ms, memset(acc, 0xff, BYTES), nbody(pos, acc, N));
    return report("nbody", ms, result_ok());
}
