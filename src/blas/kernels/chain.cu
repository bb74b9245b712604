// Solves a triangular system with one right-hand side in one launch, after Hogg, "A fast dense
// triangular solve in CUDA" (2013). A block owns SOLVE_LEAF unknowns, one in each lane. Its warps
// take in those of the earlier blocks as they are posted, and then the first solves and posts.
#include "blas/kernels/view.h"

// Each word of an unknown is stored together with a mark, so one load both waits for it and reads
// it, and no fence is needed.
template <class T> struct Board {
    static constexpr int WORDS = sizeof(T) / sizeof(uint32_t);
    struct Words {
        uint32_t at[WORDS];
    };
    volatile uint64_t *slots;

    DEVICE void post(int index, T value) const
    {
        Words words = __builtin_bit_cast(Words, value);
        for (int i = 0; i < WORDS; i++)
            slots[index * WORDS + i] = uint64_t(1) << 32 | words.at[i];
    }

    DEVICE T await(int index) const
    {
        Words words;
        for (uint32_t is_posted = 0; !is_posted;) {
            is_posted = 1;
            for (int i = 0; i < WORDS; i++) {
                uint64_t slot = slots[index * WORDS + i];
                words.at[i] = slot;
                is_posted &= slot >> 32;
            }
        }
        return __builtin_bit_cast(T, words);
    }
};

// Adds the row times the SOLVE_LEAF unknowns from `first`. It loads the row before it waits.
template <class T> DEVICE T take_in(T sum, const View<T> &a, int row, int first, Board<T> board)
{
    T elements[SOLVE_LEAF] = {};
    const T *element = (const T *)a.data + matrix_index(&a, row, first);
    int64_t step = a.column_step + a.column_growth * first;
    Span stored = span_common(matrix_reach(&a, {row, row + 1}), {first, first + SOLVE_LEAF});
    int begin = stored.first - first, end = row < a.rows ? stored.end - first : 0;
#pragma unroll
    for (int k = 0; k < SOLVE_LEAF; k++, element += step, step += a.column_growth)
        if (k >= begin && k < end)
            elements[k] = *element;
    T known = board.await(first + threadIdx.x % WARP_LANES);
#pragma unroll
    for (int k = 0; k < SOLVE_LEAF; k++)
        sum = multiply_add(conjugate(elements[k], a.is_conjugated), from_lane(known, k), sum);
    return sum;
}

template <class T> DEVICE void chain(const Chain &job)
{
    __shared__ T tile[SOLVE_LEAF][SOLVE_LEAF + 1], sums[BLOCK_WARPS][SOLVE_LEAF]; // by columns
    __shared__ int turn;
    // Blocks take their turns as they start, so none waits for one that has not.
    if (threadIdx.x == 0)
        turn = atomicAdd(&job.progress->turns, 1);
    __syncthreads();
    const bool is_lower = job.system.is_lower;
    auto first_of = [&](int its_turn) {
        return SOLVE_LEAF * (is_lower ? its_turn : (int)gridDim.x - 1 - its_turn);
    };
    View<T> a(job.system.a, 0), x(job.system.b, 0);
    Board<T> board{job.progress->slots};
    int lane = threadIdx.x % WARP_LANES, warp = threadIdx.x / WARP_LANES;
    int row = first_of(turn) + lane;
    T value = warp == 0 && row < a.rows ? x(row, 0) : T{};

    // Dividing the rows beforehand leaves one division among the steps that wait for each other.
    load_tile<SOLVE_LEAF, SOLVE_LEAF>(tile, a, first_of(turn), first_of(turn));
    __syncthreads();
    T diagonal = row < a.rows ? tile[lane][lane] : number<T>(1);
#pragma unroll 1
    for (int k = warp; k < SOLVE_LEAF; k += BLOCK_WARPS)
        if (k != lane)
            tile[k][lane] = tile[k][lane] / diagonal;

    T sum = {};
    int reach = min(((is_lower ? a.below : a.above) + SOLVE_LEAF - 1) / SOLVE_LEAF, (int64_t)turn);
#pragma unroll 1
    for (int earlier = turn - reach + warp; earlier < turn; earlier += BLOCK_WARPS)
        sum = take_in(sum, a, row, first_of(earlier), board);
    sums[warp][lane] = sum;
    __syncthreads();
    if (warp > 0)
        return;

    for (int other = 0; other < BLOCK_WARPS; other++)
        value = value - sums[other][lane];
    value = row < a.rows ? value / diagonal : T{};
#pragma unroll 8
    for (int step = 0; step < SOLVE_LEAF; step++) {
        int known = is_lower ? step : SOLVE_LEAF - 1 - step;
        T changed = multiply_add(-tile[known][lane], from_lane(value, known), value);
        value = (is_lower ? lane > known : lane < known) ? changed : value;
    }
    board.post(row, value);
    if (row < a.rows)
        x(row, 0) = value;
}

KERNELS(chain, Chain, chain<T>)
