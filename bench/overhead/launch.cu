/* The cost of launching an empty kernel and waiting for it. */
#include "launch.h"

__global__ void empty(int unused) {}

int main(void)
{
    double ms;
    BEST_OF_5(ms, finish(), {
        for (int i = 0; i < LAUNCHES; i++) {
            empty<<<1, 32>>>(i);
            finish();
        }
    });
    return report("launch", ms, 1); /* finish() has checked each launch */
}
