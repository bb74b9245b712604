// From sums to D: scaling, C, the bias, the activation and the output's type. All of these are
// chosen at run time, in code that a kernel holds once and loops over.
#pragma once

#include "gemm/device/common.cuh"

namespace gemm
{

// The approximation by tanh, as x times a logistic function.
GEMM_INLINE float gelu(float x)
{
    constexpr float SQRT_2_OVER_PI = 0.7978845608f;
    return __fdividef(x, 1 + __expf(-2 * SQRT_2_OVER_PI * x * (1 + 0.044715f * x * x)));
}

// To the nearest value that `Stored` has.
template <class Stored, int N, class Scalar>
GEMM_INLINE Vector<Stored, N> narrowed(Vector<Scalar, N> values)
{
    if constexpr (std::is_integral_v<Stored> && !std::is_integral_v<Scalar>) {
        Vector<Stored, N> result;
        UNROLLED (int i = 0; i < N; i++) {
            int whole = __float2int_rn(values[i]);
            result[i] = sizeof(Stored) == 1 ? max(INT8_MIN, min(whole, INT8_MAX)) : whole;
        }
        return result;
    } else {
        return __builtin_convertvector(values, Vector<Stored, N>);
    }
}

// Stores ROWS rows, which all exist, in those of COLUMNS columns that do.
template <class Stored, int ROWS, class Scalar, int COLUMNS>
GEMM_INLINE void store(const Vector<Scalar, ROWS> (&values)[COLUMNS], const GemmOutput &output,
                       CUdeviceptr d, int32_t row, int32_t column)
{
    int64_t leading = output.d.matrix.leading;
    CUdeviceptr at = d + (row + column * leading) * sizeof(Stored);
    UNROLLED (int j = 0; j < COLUMNS; j++, at += leading * sizeof(Stored))
        if (j < output.n - column)
            global<Vector<Stored, ROWS>>(at) = narrowed<Stored, ROWS, Scalar>(values[j]);
}

// The epilogue that only scales, and knows the output's type.
template <class Scalar, class Stored> struct PlainEpilogue {
    const GemmOutput &output;
    Scalar alpha;
    CUdeviceptr d;

    template <int ROWS, int COLUMNS, class Sum>
    GEMM_INLINE void finish(const Vector<Sum, ROWS> (&sums)[COLUMNS], int32_t row,
                            int32_t column) const
    {
        Vector<Scalar, ROWS> values[COLUMNS];
        UNROLLED (int j = 0; j < COLUMNS; j++)
            values[j] = alpha * __builtin_convertvector(sums[j], Vector<Scalar, ROWS>);
        store<Stored, ROWS, Scalar>(values, output, d, row, column);
    }
};

// Computes in `Scalar`. C, D and the bias each have one of `Types`.
template <class Scalar, class Types> class Epilogue
{
  public:
    GEMM_INLINE Epilogue(const GemmOutput &output, uint32_t index)
        : output(output), alpha(value_of<Scalar>(output.alpha)), beta(value_of<Scalar>(output.beta))
    {
        int bytes = bytes_of(output.type);
        d = address_of(output.d, index, bytes);
        c = beta != 0 ? address_of(output.c, index, bytes) : 0;
        bias = address_of(output.bias, index, bytes_of(output.bias_type));
    }

    // Whether every fourth row may begin a vector of four.
    GEMM_INLINE bool is_aligned() const
    {
        uint32_t leading = output.d.matrix.leading | (c ? output.c.matrix.leading : 0);
        return leading % 4 == 0 && ((c | d) & (4 * bytes_of(output.type) - 1)) == 0 &&
               (bias & (4 * bytes_of(output.bias_type) - 1)) == 0;
    }

    GEMM_INLINE bool is_plain() const { return !c && !bias && output.activation == GEMM_IDENTITY; }

    template <class Action> GEMM_INLINE void as_plain(Action action) const
    {
        Types::visit(output.type, [&](auto zero) INLINED {
            action(PlainEpilogue<Scalar, decltype(zero)>{output, alpha, d});
        });
    }

    // Finishes ROWS rows, which all exist, in those of COLUMNS columns that do.
    template <int ROWS, int COLUMNS, class Sum>
    GEMM_INLINE void finish(const Vector<Sum, ROWS> (&sums)[COLUMNS], int32_t row,
                            int32_t column) const
    {
        using Values = Vector<Scalar, ROWS>;
        Values values[COLUMNS];
        UNROLLED (int j = 0; j < COLUMNS; j++)
            values[j] = alpha * __builtin_convertvector(sums[j], Values);
        if (c)
            add<ROWS>(values, beta, output.type, c, output.c.matrix.leading, row, column);
        if (bias)
            add<ROWS>(values, 1, output.bias_type, bias, 0, row, column);
        if (output.activation == GEMM_RELU)
            apply<ROWS>(values, [](Scalar x) INLINED { return x < 0 ? 0 : x; });
        if constexpr (std::is_same_v<Scalar, float>)
            if (output.activation == GEMM_GELU)
                apply<ROWS>(values, [](Scalar x) INLINED { return gelu(x); });

        Types::visit(output.type, [&](auto zero) INLINED {
            store<decltype(zero), ROWS, Scalar>(values, output, d, row, column);
        });
    }

  private:
    const GemmOutput &output;
    Scalar alpha, beta;
    CUdeviceptr c, d, bias; // zero if not used

    static GEMM_INLINE int bytes_of(cudaDataType type)
    {
        int bytes;
        Types::visit(type, [&](auto zero) INLINED { bytes = sizeof zero; });
        return bytes;
    }

    template <int ROWS, int COLUMNS>
    GEMM_INLINE void add(Vector<Scalar, ROWS> (&values)[COLUMNS], Scalar factor, cudaDataType type,
                         CUdeviceptr matrix, int64_t leading, int32_t row, int32_t column) const
    {
        Types::visit(type, [&](auto zero) INLINED {
            // Past the last column it reads that one again, so that no load waits for a branch.
            UNROLLED (int j = 0; j < COLUMNS; j++) {
                int64_t index = row + min(column + j, output.n - 1) * leading;
                Vector<decltype(zero), ROWS> stored =
                    global<Vector<decltype(zero), ROWS>>(matrix + index * sizeof zero);
                values[j] += factor * __builtin_convertvector(stored, Vector<Scalar, ROWS>);
            }
        });
    }

    template <int ROWS, int COLUMNS, class Function>
    static GEMM_INLINE void apply(Vector<Scalar, ROWS> (&values)[COLUMNS], Function function)
    {
        UNROLLED (int j = 0; j < COLUMNS; j++)
            UNROLLED (int i = 0; i < ROWS; i++)
                values[j][i] = function(values[j][i]);
    }
};

// Calls `action` with the epilogue for the sums of MATH.
template <GemmMath MATH, class Action>
GEMM_INLINE void with_epilogue(const GemmOutput &output, uint32_t index, Action action)
{
    using Sum = SumOf<MATH>;
    if constexpr (MATH == GEMM_F16 || MATH == GEMM_BF16)
        action(Epilogue<float, OneOf<float, Half, Bfloat>>(output, index));
    else if (MATH != GEMM_I8 || output.alpha.type == CUDA_R_32I)
        action(Epilogue<Sum, OneOf<Sum>>(output, index));
    else if constexpr (MATH == GEMM_I8)
        action(Epilogue<float, OneOf<float, int32_t, int8_t>>(output, index));
}

} // namespace gemm
