// OpenMP in the host half of a CUDA source, in one team with a file that GCC compiled.
#include "../conformance/check.h"

#include <omp.h>

enum { TEAM = 4, COUNT = 1001 };

int member();

__global__ void mark(int *flags, int index)
{
    flags[index] = index + 1;
}

static void regions()
{
    Dev<int> flags(TEAM);
    int singles = 0, masters = 0, inner_teams = 0, criticals = 0;
#pragma omp parallel num_threads(TEAM)
    {
        mark<<<1, 1>>>(flags, member());
#pragma omp barrier
#pragma omp single
        singles++;
#pragma omp master
        masters += 1 + member();
#pragma omp critical
        criticals += omp_get_thread_num();
#pragma omp parallel if (flags.n == 0)
#pragma omp atomic
        inner_teams += omp_get_num_threads() + member();
    }
    SAME(flags.host(), table<int>(TEAM, [](int i) { return i + 1; }));
    EQ(singles * 10 + masters, 11);
    EQ(criticals, 6);
    EQ(inner_teams, TEAM);
}

#define PRAGMA(text) _Pragma(#text)
#define CHECK_LOOP(Index, count, ...)                                                               \
    do {                                                                                            \
        long sum = 0;                                                                               \
        Index last = 0;                                                                             \
        PRAGMA(omp parallel for num_threads(TEAM) reduction(+ : sum) lastprivate(last) __VA_ARGS__) \
        for (Index i = 1; i <= (count); i++)                                                        \
            sum += last = i;                                                                        \
        EQ(sum, (count) * ((count) + 1) / 2);                                                       \
        EQ(last, count);                                                                            \
    } while (0)

static void loops()
{
    CHECK_LOOP(int, COUNT, schedule(static));
    CHECK_LOOP(unsigned, 2, schedule(static));
    CHECK_LOOP(long, COUNT, schedule(static, 7));
    CHECK_LOOP(size_t, COUNT, schedule(dynamic, 3));
    CHECK_LOOP(int, COUNT, schedule(guided));
    CHECK_LOOP(int, COUNT, schedule(runtime));

    std::vector<int> order, owners(8);
#pragma omp parallel for ordered num_threads(TEAM) schedule(dynamic)
    for (int i = 0; i < COUNT; i++) {
#pragma omp ordered
        order.push_back(i);
    }
    SAME(order, table<int>(COUNT, [](int i) { return i; }));
#pragma omp parallel for num_threads(TEAM)
    for (int i = 0; i < 8; i++)
        owners[i] = member();
    SAME(owners, table<int>(8, [](int i) { return i / 2; }));
}

static int fibonacci(int n)
{
    if (n < 2)
        return n;
    int a = 0, b = 0;
#pragma omp task shared(a) untied
    a = fibonacci(n - 1);
#pragma omp task shared(b) if (n > 5)
    b = fibonacci(n - 2);
#pragma omp taskwait
    return a + b;
}

static void tasks()
{
    int result = 0;
#pragma omp parallel num_threads(TEAM)
#pragma omp single
    {
        std::vector<int> copied = {15};
#pragma omp task depend(out : result) firstprivate(copied)
        result = fibonacci(copied[0]);
#pragma omp task depend(inout : result)
        result++;
    }
    EQ(result, 611);
}

int main()
{
    regions();
    loops();
    tasks();
    return done();
}
