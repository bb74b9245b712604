// Lanes switched off by a guard never load, store, call or divide with their wild pointers and zero
// divisors.
#include "../check.h"

struct Job {
    int *p;
    int divisor;
    int live;
};

__global__ void guarded(const Job *jobs, int n, s64 *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    Job j = jobs[i];
    s64 r = j.divisor ? 1000000 / j.divisor + (1ll << 40) % j.divisor : -1;
    if (j.live) {
        r += *j.p;
        atomicAdd(j.p, 5);
        j.p[1] = i;
    }
    out[i] = r;
}
// The address is the same in every lane, but no lane takes the branch.
__global__ void nobody(const Job *jobs, int *wild, int zero, s64 *out)
{
    if (jobs[threadIdx.x].live > 1)
        *wild = wild[1] + 100 / zero;
    for (int k = 1; k < jobs[threadIdx.x].live; k++)
        out[threadIdx.x] += *wild;
}

int main()
{
    const int n = 1003;
    const size_t poison[4] = {0, 1, 0xdead00000000, ~(size_t)3};
    Dev<int> cells(table<int>(2 * n, [](int i) { return i; }));
    auto job = table<Job>(n, [&](int i) {
        bool live = mix(i) % 3 == 0 && i / 32 != 2;
        return Job{live ? cells.p + 2 * i : (int *)poison[i % 4], i % 5 - 2, live};
    });
    Dev<Job> jobs(job);
    Dev<s64> out(n);
    guarded<<<5, 256>>>(jobs, n, out);
    nobody<<<1, 100>>>(jobs, (int *)8, 0, out);
    SAME(out.host(), table<s64>(n, [&](int i) {
             int d = job[i].divisor;
             return (d ? 1000000 / d + (1ll << 40) % d : -1) + (job[i].live ? 2 * i : 0);
         }));
    SAME(cells.host(), table<int>(2 * n, [&](int i) {
             return !job[i / 2].live ? i : i % 2 ? i / 2 : i + 5;
         }));
    return done();
}
