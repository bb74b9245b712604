// What the tests of cuBLAS share: matrices of exact numbers on the host, the same on the device in
// any type, and checks.
#pragma once

#include <complex>
#include <cstdio>
#include <cstdlib>
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <functional>
#include <random>
#include <string>
#include <vector>

using Number = std::complex<double>;

inline int failure_count;
inline std::string circumstances; // of the checks that follow
inline cublasHandle_t handle;

inline void check(bool holds, const char *what, const char *file, int line)
{
    if (!holds && failure_count++ < 40)
        printf("%s:%d: %s (%s)\n", file, line, what, circumstances.c_str());
}

#define CHECK(...) check(__VA_ARGS__, #__VA_ARGS__, __FILE__, __LINE__)
#define OK(...) CHECK((__VA_ARGS__) == 0)
#define FAILS(status, ...) CHECK((__VA_ARGS__) == CUBLAS_STATUS_##status)

template <class... Values> void note(const char *name, Values... values)
{
    circumstances = name;
    ((circumstances += " " + std::to_string(values)), ...);
}

// Column-major.
struct Table {
    int rows, columns;
    std::vector<Number> values;

    Table(int height, int width, const std::function<Number(int, int)> &element);
    Number operator()(int row, int column = 0) const { return values[row + (size_t)column * rows]; }
    Table map(const std::function<Number(Number, int, int)> &change) const;
    Table under(cublasOperation_t op) const;
};

Table operator*(const Table &a, const Table &b);
Table operator*(Number factor, const Table &a);
Table operator+(const Table &a, const Table &b);

// Small integers, so that every precision sums them exactly.
Table random_table(int rows, int columns, bool is_complex = false);

// To within this share of the largest element wanted. A NaN equals only a NaN.
bool is_close(const Table &got, const Table &wanted, double tolerance = 0);

inline Table single(Number value)
{
    return {1, 1, [=](int, int) { return value; }};
}

// A batch of equal shapes on the device, with a mark in every gap. A negative `step` between rows
// makes a vector that runs backwards.
class Stored
{
  public:
    int leading, stride;

    Stored(cudaDataType element_type, const std::vector<Table> &batch, int padding = 0,
           int row_step = 1);
    Stored(cudaDataType element_type, const Table &table, int padding = 0, int row_step = 1)
        : Stored(element_type, std::vector<Table>{table}, padding, row_step)
    {
    }
    Stored(const Stored &) = delete;
    ~Stored();

    template <class T> operator T *() const { return (T *)data; }
    template <class T = void> T *const *list() const { return (T *const *)pointers; }

    // Also checks the gaps.
    Table get(int index = 0) const;

  private:
    size_t place(int index, int row, int column) const;

    cudaDataType type;
    int rows, columns, step, count;
    void *data, *pointers;
};

// A scalar where the handle's pointer mode wants it.
class Given
{
  public:
    Given(cudaDataType type, Number value);
    template <class T> operator T *() const { return (T *)(is_on_device ? (void *)device : host); }
    Number get() const;

  private:
    cudaDataType type;
    bool is_on_device;
    Stored device;
    alignas(16) mutable char host[16];
};

inline const cublasOperation_t OPERATIONS[] = {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C};

// The groups of checks, each in its file. `letter` is a precision's.
void check_vectors(char letter);
void check_matrices(char letter);
void check_factors(char letter);
void check_mixed_types();
void check_epilogues();
void check_lt();
void check_xt();
void check_behaviour();
