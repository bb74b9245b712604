/* Kepler's equation by Newton's method: transcendental doubles in a loop of uneven length. */
#include "kepler.h"

__global__ void kepler(const double *mean, const double *eccentricity, double *angle,
                       double *magnitude, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    double m = mean[i], e = eccentricity[i];
    double anomaly = m + copysign(0.85 * e, m);
    for (int step = 0; step < MAX_STEPS; step++) {
        double change = (anomaly - e * sin(anomaly) - m) / (1.0 - e * cos(anomaly));
        anomaly -= change;
        if (fabs(change) < TOLERANCE)
            break;
    }
    angle[i] = atan2(sqrt(1.0 - e * e) * sin(anomaly), cos(anomaly) - e);
    magnitude[i] = 5.0 * log10(1.0 - e * cos(anomaly));
}

int main(void)
{
    double ms;
    make_input();
    double *d_mean = device_array<double>(N, mean);
    double *d_eccentricity = device_array<double>(N, eccentricity);
    double *d_angle = device_array<double>(N), *d_magnitude = device_array<double>(N);
    BEST_OF_5(ms, (spoil(d_angle, BYTES), spoil(d_magnitude, BYTES)), {
        kepler<<<(N + 127) / 128, 128>>>(d_mean, d_eccentricity, d_angle, d_magnitude, N);
        finish();
    });
    download(angle, d_angle, BYTES);
    download(magnitude, d_magnitude, BYTES);
    return report("kepler", ms, result_ok());
}
