/* The input and the check that nbody.cu shares with its twins. */
#include "../bench.h"

#define BLOCK 256
#define SOFTENING 0.01f
#define N 8192
#define BYTES (N * 4 * sizeof(float))

static float *pos, *acc; /* x, y, z, mass and ax, ay, az, 0 */

static void make_input(void)
{
    pos = NEW(float, 4 * N), acc = NEW(float, 4 * N);
    for (int i = 0; i < 4 * N; i++)
        pos[i] = i % 4 < 3 ? rndf(-1, 1) : rndf(0.5f, 1.5f) / N;
}

static int result_ok(void)
{
    for (int i = 0; i < N; i += 13) {
        double want[3] = {0, 0, 0};
        for (int j = 0; j < N; j++) {
            double d[3], r2 = SOFTENING;
            for (int k = 0; k < 3; k++)
                d[k] = pos[4 * j + k] - pos[4 * i + k], r2 += d[k] * d[k];
            double s = pos[4 * j + 3] / (r2 * sqrt(r2));
            for (int k = 0; k < 3; k++)
                want[k] += d[k] * s;
        }
        for (int k = 0; k < 3; k++)
            if (!within(acc[4 * i + k], want[k], 1e-5))
                return 0;
    }
    return 1;
}
