// The barriers that PTX has no instruction for: across a grid, and across some warps of a block.
#ifndef HEDDLE_GROUPS_BARRIER_H
#define HEDDLE_GROUPS_BARRIER_H

#include <stdint.h> // programs count on getting it from here

#include "../../device_functions.h"
#include "../../device_launch_parameters.h"

namespace __heddle
{

__HEDDLE_DEVICE_FN unsigned rank_in_block()
{
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__HEDDLE_DEVICE_FN unsigned threads_in_block()
{
    return blockDim.x * blockDim.y * blockDim.z;
}
__HEDDLE_DEVICE_FN U64 rank_of_block()
{
    return (U64(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}
__HEDDLE_DEVICE_FN U64 blocks_in_grid()
{
    return U64(gridDim.x) * gridDim.y * gridDim.z;
}

__HEDDLE_DEVICE_FN U64 launch_id()
{
    U64 id;
    asm("mov.u64 %0, %%gridid;" : "=l"(id));
    return id;
}

// One thread of each block calls these. The state is a word of a small table in the module, chosen
// by the launch's number, so the host has nothing to set up. A grid holds its word only from the
// first arrival to the last, and another grid that has the same word waits its turn.
struct GridBarrier {
    // From the bottom: the blocks that have arrived, their launch, and the barriers completed.
    static constexpr U64 arrivals = 0xfffff, one_launch = arrivals + 1, one_round = U64(1) << 42;
    static constexpr int words = 64;

    static __HEDDLE_DEVICE_FN U64 *word()
    {
        static U64 table[words];
        return &table[launch_id() % words];
    }

    static __HEDDLE_DEVICE_FN U64 read() { return *static_cast<volatile U64 *>(word()); }

    // Counts this block in, and returns the state before that.
    static __HEDDLE_DEVICE_FN U64 join()
    {
        U64 owner = launch_id() / words * one_launch % one_round;
        for (U64 seen = read();;) {
            if (seen % one_round == 0) {
                U64 idle = seen;
                if ((seen = atomicCAS(word(), idle, idle + owner + 1)) == idle)
                    return idle;
            } else if ((seen & ~arrivals) % one_round == owner) {
                return atomicAdd(word(), 1); // it stays ours, since it cannot complete without us
            } else {
                seen = read();
            }
        }
    }

    static __HEDDLE_DEVICE_FN unsigned arrive()
    {
        __threadfence();
        U64 before = join(), round = before / one_round;
        if ((before & arrivals) + 1 == blocks_in_grid()) {
            __threadfence();
            atomicExch(word(), (round + 1) * one_round);
        }
        return round;
    }

    static __HEDDLE_DEVICE_FN void wait(unsigned round)
    {
        while (read() / one_round == round) {
        }
        __threadfence();
    }
};

// Waits for the tile of `size` threads that holds this one. Named barriers are too few for this,
// and belong to the program.
//
// Each warp but the first posts a mark and waits for the first to clear it. A block has no moment
// at which to initialise the flags, so the mark is a value that stale memory will not hold.
__HEDDLE_DEVICE_FN void sync_warps(unsigned size)
{
    __attribute__((shared)) volatile U64 flags[32];
    U64 mark = 0x9e3779b97f4a7c15 * (launch_id() << 11 | size | 1);
    unsigned rank = rank_in_block(), warp = rank / 32, lane = rank % 32;
    __syncwarp();
    __threadfence_block();
    if (rank % size >= 32) {
        if (lane == 0)
            for (flags[warp] = mark; flags[warp] == mark;) {
            }
    } else {
        bool watches = lane > 0 && lane < size / 32;
        while (watches && flags[warp + lane] != mark) {
        }
        __syncwarp();
        __threadfence_block();
        if (watches)
            flags[warp + lane] = 0;
    }
    __threadfence_block();
    __syncwarp();
}

} // namespace __heddle

#endif
