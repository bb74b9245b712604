/* OpenMP twin of ../kepler.cu: same input and check, loops as written for a CPU. */
#include "../kepler.h"

static void kepler(const double *mean, const double *eccentricity, double *angle, double *magnitude,
                   int n)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        double m = mean[i], e = eccentricity[i];
        double anomaly = m + copysign(0.85 * e, m), change = 1.0;
        for (int step = 0; step < MAX_STEPS && fabs(change) >= TOLERANCE; step++) {
            change = (anomaly - e * sin(anomaly) - m) / (1.0 - e * cos(anomaly));
            anomaly -= change;
        }
        double s = sin(anomaly), c = cos(anomaly);
        angle[i] = atan2(sqrt(1.0 - e * e) * s, c - e);
        magnitude[i] = 5.0 * log10(1.0 - e * c);
    }
}

int main(void)
{
    double ms;
    make_input();
    BEST_OF_5(ms, (memset(angle, 0xff, BYTES), memset(magnitude, 0xff, BYTES)),
              kepler(mean, eccentricity, angle, magnitude, N));
    return report("kepler", ms, result_ok());
}
