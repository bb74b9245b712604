/* The input and the check that kepler.cu shares with its twins. */
#include "../bench.h"

#define TOLERANCE 1e-12
#define MAX_STEPS 30
#define N 200003
#define BYTES (N * sizeof(double))

static double *mean, *eccentricity, *angle, *magnitude;

static void make_input(void)
{
    mean = NEW(double, N), eccentricity = NEW(double, N);
    angle = NEW(double, N), magnitude = NEW(double, N);
    for (int i = 0; i < N; i++)
        mean[i] = rndf(-3.1f, 3.1f), eccentricity[i] = rndf(0, 0.9f);
}

/* Works back from the true anomaly to the mean one. */
static int result_ok(void)
{
    for (int i = 0; i < N; i++) {
        double e = eccentricity[i];
        double anomaly = 2 * atan(sqrt((1 - e) / (1 + e)) * tan(angle[i] / 2));
        double radius = (1 - e * e) / (1 + e * cos(angle[i]));
        if (!within(anomaly - e * sin(anomaly), mean[i], 1e-10) ||
            !within(magnitude[i], 5 * log10(radius), 1e-10))
            return 0;
    }
    return 1;
}
