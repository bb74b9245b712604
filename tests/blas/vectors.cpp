// Levels 1 and 2, at sizes that take several blocks or parts. The reference programs have the small
// cases.
#include "precision.h"

static double magnitude(Number value)
{
    return fabs(value.real()) + fabs(value.imag());
}

static void check_changes(const Precision &p, int n, int incx, int incy)
{
    Table x = p.random(n), y = p.random(n);
    Stored dx(p.type, x, 0, incx), dy(p.type, y, 0, incy);
    Number alpha = p.number(2, -1), s = p.number(0.5, 2);
    OK(BLAS(axpy)(handle, n, Given(p.type, alpha), dx, incx, dy, incy));
    y = alpha * x + y;
    OK(BLAS(swap_64)(handle, n, dx, incx, dy, incy));
    std::swap(x, y);
    OK(BLAS(scal)(handle, n, Given(p.type, alpha), dx, incx));
    x = (incx > 0 ? alpha : 1) * x;
    OK(BLAS(rot)(handle, n, dx, incx, dy, incy, Given(p.real, 3), Given(p.type, s)));
    CHECK(is_close(dx.get(), 3 * x + s * y));
    CHECK(is_close(dy.get(), 3 * y + -conj(s) * x));
    OK(BLAS(copy)(handle, n, dx, incx, dy, incy));
    CHECK(is_close(dy.get(), dx.get()));
}

static void check_numbers(const Precision &p, int n, int incx, int incy)
{
    // The largest and the smallest each come twice.
    Table x = p.random(n).map([&](Number value, int i, int) {
        return i == n / 3 || i == n - 1   ? -9
               : i == n / 2 || i == n - 2 ? 0
               : value == 0.0             ? 1
                                          : value;
    });
    Table y = p.random(n);
    Stored dx(p.type, x, 0, incx), dy(p.type, y, 0, incy);
    Given dot(p.type, NAN), norm(p.real, NAN), sum(p.real, NAN);
    Given largest(CUDA_R_32I, -1), smallest(CUDA_R_64I, -1);
    OK(EITHER(dot, dotc)(handle, n, dx, incx, dy, incy, dot));
    OK(p.pick(cublasSnrm2, cublasDnrm2, cublasScnrm2, cublasDznrm2)(handle, n, dx, incx, norm));
    OK(p.pick(cublasSasum, cublasDasum, cublasScasum, cublasDzasum)(handle, n, dx, incx, sum));
    OK(p.pick(cublasIsamax, cublasIdamax, cublasIcamax, cublasIzamax)(handle, n, dx, incx,
                                                                      largest));
    OK(p.pick(cublasIsamin_64, cublasIdamin_64, cublasIcamin_64, cublasIzamin_64)(handle, n, dx,
                                                                                  incx, smallest));
    CHECK(dot.get() == (x.under(CUBLAS_OP_C) * y)(0));
    double magnitudes = 0, is_used = incx > 0;
    for (Number value : x.values)
        magnitudes += magnitude(value);
    CHECK(is_close(single(norm.get()), single(is_used * sqrt((x.under(CUBLAS_OP_C) * x)(0))),
                   p.tolerance));
    CHECK(sum.get() == is_used * magnitudes);
    CHECK(largest.get() == is_used * int(n / 3 + 1));
    CHECK(smallest.get() == is_used * int(n / 2 + 1));
}

static void check_extreme_norms(const Precision &p)
{
    for (int exponent : {-120, -60, -41, 39, 60, 120}) {
        double scale = ldexp(1, p.real == CUDA_R_32F ? exponent : 8 * exponent);
        note("norm", p.index, exponent);
        Stored x(p.type, Table(2, 1, [&](int i, int) { return (3 + i) * scale; }));
        Given norm(p.real, NAN);
        OK(p.pick(cublasSnrm2, cublasDnrm2, cublasScnrm2, cublasDznrm2)(handle, 2, x, 1, norm));
        CHECK(is_close(single(norm.get()), single(5 * scale), p.tolerance));
    }
}

static void check_rotation(const Precision &p)
{
    Number a = p.number(-3, 1), b = p.number(2, 5);
    Given length(p.type, a), other(p.type, b), cosine(p.real, NAN), sine(p.type, NAN);
    OK(BLAS(rotg)(handle, length, other, cosine, sine));
    Number c = cosine.get(), s = sine.get();
    CHECK(abs(c * a + s * b - length.get()) < p.tolerance &&
          abs(c * b - conj(s) * a) < p.tolerance);
    CHECK(fabs(norm(c) + norm(s) - 1) < p.tolerance);
}

// The rotation takes (x, y) to (new x, 0), and keeps its weighted length.
static void check_modified_rotation(const Precision &p, double first_weight, double y)
{
    Given d1(p.real, first_weight), d2(p.real, 3), x(p.real, 2);
    Stored dx(p.real, single(2)), dy(p.real, single(y)), on_device(p.real, nans(5, 1));
    cublasPointerMode_t mode;
    OK(cublasGetPointerMode(handle, &mode));
    double on_host[5];
    float *param = mode == CUBLAS_POINTER_MODE_HOST ? (float *)on_host : on_device;
    OK(p.pick(cublasSrotmg, cublasDrotmg, cublasSrotmg, cublasDrotmg)(handle, d1, d2, x,
                                                                      Given(p.real, y), param));
    OK(p.pick(cublasSrotm, cublasDrotm, cublasSrotm, cublasDrotm)(handle, 1, dx, 1, dy, 1, param));
    CHECK(is_close(dx.get(), single(x.get()), p.tolerance) && abs(dy.get()(0)) < p.tolerance);
    CHECK(is_close(single(d1.get() * norm(x.get())), single(4 * first_weight + 3 * y * y),
                   p.tolerance));
}

static void check_gemv(const Precision &p, cublasOperation_t op, int m, int n, int padding,
                       int step)
{
    Table a = p.random(m, n), op_a = a.under(op), x = p.random(op_a.columns),
          y = p.random(op_a.rows);
    Number alpha = p.number(2, 1), beta = padding ? p.number(-1, 2) : 0;
    Stored da(p.type, a, padding), dx(p.type, x, 0, step);
    Stored dy(p.type, padding ? y : nans(y.rows, 1), 0, step);
    OK(BLAS(gemv)(handle, op, m, n, Given(p.type, alpha), da, da.leading, dx, step,
                  Given(p.type, beta), dy, step));
    CHECK(is_close(dy.get(), alpha * (op_a * x) + beta * y));
}

static void check_batched_gemv(const Precision &p, cublasOperation_t op)
{
    const int n = 40, count = 3;
    std::vector<Table> a, x, y;
    for (int i = 0; i < count; i++)
        a.push_back(p.random(n, n)), x.push_back(p.random(n)), y.push_back(p.random(n));
    Stored da(p.type, a, 4), dx(p.type, x), dy(p.type, y, 0, 2);
    Given one(p.type, 1);
    OK(BLAS(gemvBatched)(handle, op, n, n, one, da.list<float>(), da.leading, dx.list<float>(), 1,
                         one, dy.list<float>(), 2, count));
    OK(BLAS(gemvStridedBatched)(handle, op, n, n, one, da, da.leading, da.stride, dx, 1, 0, one, dy,
                                2, dy.stride, count));
    for (int i = 0; i < count; i++)
        CHECK(is_close(dy.get(i), a[i].under(op) * (x[i] + x[0]) + y[i]));
}

// Multiplies in one storage, and solves in another.
static void check_triangular(const Precision &p, cublasFillMode_t fill, cublasOperation_t op, int n,
                             int band)
{
    const int step = -2;
    auto diag = cublasDiagType_t(op == CUBLAS_OP_T);
    Table a = triangular(p, fill, diag, n, band), x = p.random(n);
    Table bands(band + 1, n, [&](int i, int j) {
        int row = i + j - (fill == CUBLAS_FILL_MODE_UPPER ? band : 0);
        return row >= 0 && row < n ? a(row, j) : NAN;
    });
    Stored full(p.type, overlay(fill, a, nans(n, n)), 1), banded(p.type, bands, 1);
    Stored tight(p.type, packed(fill, a)), dx(p.type, x, 0, step);
    OK(BLAS(trmv)(handle, fill, op, diag, n, full, full.leading, dx, step));
    CHECK(is_close(dx.get(), a.under(op) * x));
    OK(BLAS(tbsv)(handle, fill, op, diag, n, band, banded, banded.leading, dx, step));
    OK(BLAS(tbmv)(handle, fill, op, diag, n, band, banded, banded.leading, dx, step));
    OK(BLAS(tpsv)(handle, fill, op, diag, n, tight, dx, step));
    OK(BLAS(tpmv)(handle, fill, op, diag, n, tight, dx, step));
    OK(BLAS(trsv)(handle, fill, op, diag, n, full, full.leading, dx, step));
    CHECK(is_close(dx.get(), x, p.tolerance));
}

static void check_symmetric(const Precision &p, cublasFillMode_t fill, int step)
{
    const int n = 70;
    Table x = p.random(n), y = p.random(n), part = p.random(n, n),
          a = part + part.under(CUBLAS_OP_T);
    Number alpha = p.number(1, 2);
    Given scalar(p.type, alpha);
    Stored da(p.type, overlay(fill, a, nans(n, n)), 1), dx(p.type, x), dy(p.type, y, 0, step);
    OK(BLAS(syr)(handle, fill, n, scalar, dx, 1, da, da.leading));
    OK(BLAS(syr2)(handle, fill, n, scalar, dx, 1, dy, step, da, da.leading));
    a = a + alpha * ((x + y) * x.under(CUBLAS_OP_T) + x * y.under(CUBLAS_OP_T));
    CHECK(is_close(da.get(), overlay(fill, a, nans(n, n))));
    OK(BLAS(symv)(handle, fill, n, scalar, da, da.leading, dx, 1, scalar, dy, step));
    CHECK(is_close(dy.get(), alpha * (a * x + y)));
}

// Several tiles, the last of them partial. The diagonal of a Hermitian matrix counts as real.
static void check_mirrored(const Precision &p, cublasFillMode_t fill)
{
    const int n = 300;
    Table x = p.random(n), part = p.random(n, n);
    Table symmetric = part + part.under(CUBLAS_OP_T), hermitian = part + part.under(CUBLAS_OP_C);
    Table spoilt =
        hermitian.map([&](Number value, int i, int j) { return value + p.number(0, i == j); });
    Stored first(p.type, overlay(fill, symmetric, nans(n, n)), 1),
        tight(p.type, packed(fill, spoilt));
    Stored second(p.type, overlay(fill, spoilt, nans(n, n))), unread(p.type, nans(n, n));
    Stored dx(p.type, x, 0, -2), dy(p.type, nans(n, 1), 0, 3);
    Given alpha(p.type, p.number(1, 2)), zero(p.type, 0), one(p.type, 1), two(p.type, 2);
    OK(BLAS(symv)(handle, fill, n, alpha, first, first.leading, dx, -2, zero, dy, 3));
    OK(EITHER(symv, hemv)(handle, fill, n, two, second, n, dx, -2, one, dy, 3));
    OK(EITHER(spmv, hpmv)(handle, fill, n, one, tight, dx, -2, one, dy, 3));
    OK(BLAS(symv)(handle, fill, n, zero, unread, n, dx, -2, two, dy, 3));
    CHECK(is_close(dy.get(), 2 * (p.number(1, 2) * (symmetric * x) + 3 * (hermitian * x))));
}

static void check_outer_product(const Precision &p, int step)
{
    const int m = 250, n = 300;
    Table a = p.random(m, n), x = p.random(m), y = p.random(n);
    Stored da(p.type, a, 3), dx(p.type, x), dy(p.type, y, 0, step);
    OK(EITHER(ger, gerc)(handle, m, n, Given(p.type, 2), dx, 1, dy, step, da, da.leading));
    CHECK(is_close(da.get(), a + 2 * x * y.under(CUBLAS_OP_C)));
}

void check_vectors(char letter)
{
    Precision p(letter);
    for (auto [n, incx, incy] :
         {std::tuple{140003, 1, 1}, {7, 1, 1}, {140000, 2, -1}, {3001, -1, 3}}) {
        note("level 1", p.index, n, incx);
        switch_pointer_mode();
        check_changes(p, n, incx, incy);
        check_numbers(p, n, incx, incy);
        check_rotation(p);
        for (double weight : {5.0, 1e9})
            for (double y : {0, 1, 7})
                check_modified_rotation(p, weight, y);
    }
    check_extreme_norms(p);
    for (cublasOperation_t op : OPERATIONS) {
        for (auto [m, n, padding, step] : {std::tuple{512, 300, 0, 1},
                                           {333, 401, 2, -2},
                                           {8, 20000, 4, 1},
                                           {20000, 3, 0, 1},
                                           {1, 50, 0, 2}}) {
            note("gemv", p.index, op, m, n);
            switch_pointer_mode();
            check_gemv(p, op, m, n, padding, step);
        }
        check_batched_gemv(p, op);
        for (cublasFillMode_t fill : FILLS)
            for (auto [n, band] :
                 {std::pair{101, 0}, {101, 3}, {101, 100}, {330, 40}, {330, 329}}) {
                note("triangular", p.index, op, fill, n, band);
                check_triangular(p, fill, op, n, band);
            }
    }
    for (cublasFillMode_t fill : FILLS) {
        note("updates", p.index, fill);
        switch_pointer_mode();
        check_symmetric(p, fill, 2);
        check_symmetric(p, fill, -1);
        check_mirrored(p, fill);
        check_outer_product(p, fill ? 2 : -1);
    }
}
