/* The kernels of ../kepler.cu, line for line. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define TOLERANCE 1e-12
#define MAX_STEPS 30

__kernel void kepler(__global const double *mean, __global const double *eccentricity,
                     __global double *angle, __global double *magnitude, int n)
{
    int i = get_global_id(0);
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
