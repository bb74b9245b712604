/* OpenMP twin of ../fft.cu: same input and check, loops as written for a CPU. */
#include "../fft.h"

static int reversed[POINTS];
static float w_re[POINTS], w_im[POINTS]; /* the twiddles of a stage begin at its span */

static void plan(void)
{
    for (int i = 1; i < POINTS; i++)
        reversed[i] = reversed[i / 2] / 2 + i % 2 * (POINTS / 2);
    for (int span = 1; span < POINTS; span *= 2)
        for (int k = 0; k < span; k++) {
            w_re[span + k] = twiddles[k * POINTS / span];
            w_im[span + k] = twiddles[k * POINTS / span + 1];
        }
}

static void transform(const float *in, float *out)
{
    float re[POINTS], im[POINTS];
    for (int i = 0; i < POINTS; i++)
        re[reversed[i]] = in[2 * i], im[reversed[i]] = in[2 * i + 1];
    for (int span = 1; span < POINTS; span *= 2)
        for (int base = 0; base < POINTS; base += 2 * span) {
#pragma omp simd
            for (int k = 0; k < span; k++) {
                int a = base + k, b = a + span;
                float t_re = w_re[span + k] * re[b] - w_im[span + k] * im[b];
                float t_im = w_re[span + k] * im[b] + w_im[span + k] * re[b];
                re[b] = re[a] - t_re, im[b] = im[a] - t_im;
                re[a] += t_re, im[a] += t_im;
            }
        }
    for (int i = 0; i < POINTS; i++)
        out[2 * i] = re[i], out[2 * i + 1] = im[i];
}

static void fft(const float *in, float *out)
{
#pragma omp parallel for
    for (int signal = 0; signal < BATCH; signal++)
        transform(in + 2 * POINTS * signal, out + 2 * POINTS * signal);
}

int main(void)
{
    double ms;
    make_input();
    plan();
    BEST_OF_5(ms, memset(out, 0xff, BYTES), fft(in, out));
    return report("fft", ms, result_ok());
}
