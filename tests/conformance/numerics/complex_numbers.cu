// cuComplex.h's arithmetic on the host and the device, with no overflow on the way to a result.
#include "../check.h"

#include <cuComplex.h>

#define CLOSE(z, real, imaginary) (fabs((z).x - (real)) + fabs((z).y - (imaginary)) < 1e-5)

// A bit for each check that fails.
__host__ __device__ int mistakes(float unit)
{
    cuComplex a = make_cuComplex(3 * unit, 4 * unit), b = make_cuFloatComplex(unit, -2 * unit);
    cuComplex huge = make_cuComplex(1e30f, 0);
    cuDoubleComplex x = cuComplexFloatToDouble(a),
                    y = make_cuDoubleComplex(cuCrealf(b), cuCimagf(b));
    cuDoubleComplex tiny = make_cuDoubleComplex(1e-200, 0);
    bool right[] = {
        CLOSE(cuCaddf(a, b), 4, 2),
        CLOSE(cuCsub(x, y), 2, 6),
        CLOSE(cuConjf(a), 3, -4),
        CLOSE(cuCmulf(a, b), 11, -2),
        CLOSE(cuCfma(x, y, x), 14, 2),
        CLOSE(cuComplexDoubleToFloat(cuCdiv(x, y)), -1, 2),
        CLOSE(cuCdivf(cuCmulf(a, huge), cuCmulf(b, huge)), -1, 2),
        CLOSE(cuCdiv(cuCmul(x, tiny), cuCmul(y, tiny)), -1, 2),
        fabsf(cuCabsf(cuCmulf(a, huge)) / 5e30f - 1) < 1e-6f,
        fabs(cuCabs(cuCmul(x, tiny)) / 5e-200 - 1) < 1e-14,
    };
    int wrong = 0;
    for (bool each : right)
        wrong = 2 * wrong + !each;
    return wrong;
}

__global__ void on_device(float unit)
{
    EXPECT(mistakes(unit), 0);
}

int main()
{
    EQ(mistakes(1), 0);
    on_device<<<1, 1>>>(1);
    device_checks();
    return done();
}
