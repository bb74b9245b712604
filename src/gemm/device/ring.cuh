// Hopper's ring of stages, which a producer fills and consumers empty without meeting. Each stage
// has two barriers in shared memory: one counts the bytes that arrive, the other the warps that are
// done with them.
#pragma once

#include "gemm/device/common.cuh"

namespace gemm
{

// One thread's place in the ring.
template <int STAGES, int STAGE_BYTES> class Ring
{
  public:
    static constexpr int BARRIER_BYTES = 8, BYTES = STAGES * (STAGE_BYTES + 2 * BARRIER_BYTES);

    explicit GEMM_INLINE Ring(SharedAddress memory) : memory(memory) {}

    // Every thread of the block calls this first.
    GEMM_INLINE void initialize(uint32_t producer_threads, uint32_t consumer_warps) const
    {
        // The fence shows the barriers to the copy engine.
        if (threadIdx.x < STAGES)
            asm volatile("mbarrier.init.shared.b64 [%0], %1; mbarrier.init.shared.b64 [%2], %3;"
                         "fence.proxy.async.shared::cta;" ::"r"(full_barrier(threadIdx.x)),
                         "r"(producer_threads), "r"(empty_barrier(threadIdx.x)), "r"(consumer_warps)
                         : "memory");
        __syncthreads();
    }

    GEMM_INLINE SharedAddress stage() const { return memory + index * STAGE_BYTES; }
    GEMM_INLINE SharedAddress full_barrier() const { return full_barrier(index); }

    GEMM_INLINE void advance()
    {
        if (++index == STAGES)
            index = 0, lap ^= 1;
    }

    // On the first lap this waits for the phase before a new barrier's, which counts as over.
    GEMM_INLINE void await_empty() const { await(empty_barrier(index), lap ^ 1); }
    GEMM_INLINE void await_full() const { await(full_barrier(index), lap); }

    GEMM_INLINE void expect(uint32_t bytes) const
    {
        asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(full_barrier()),
                     "r"(bytes)
                     : "memory");
    }

    // A whole warp says that it is done with the stage before this one.
    GEMM_INLINE void release_previous() const
    {
        SharedAddress barrier = empty_barrier((index ? index : STAGES) - 1);
        asm volatile("{ .reg .pred first; setp.eq.u32 first, %1, 0;"
                     "  @first mbarrier.arrive.shared.b64 _, [%0]; }" ::"r"(barrier),
                     "r"(lane())
                     : "memory");
    }

  private:
    SharedAddress memory;
    uint32_t index = 0, lap = 0;

    GEMM_INLINE SharedAddress full_barrier(uint32_t stage) const
    {
        return memory + STAGES * STAGE_BYTES + stage * BARRIER_BYTES;
    }

    GEMM_INLINE SharedAddress empty_barrier(uint32_t stage) const
    {
        return full_barrier(STAGES + stage);
    }

    static GEMM_INLINE bool has_ended(SharedAddress barrier, uint32_t parity)
    {
        uint32_t result;
        asm volatile("{ .reg .pred ended; mbarrier.try_wait.parity.shared.b64 ended, [%1], %2;"
                     "  selp.u32 %0, 1, 0, ended; }"
                     : "=r"(result)
                     : "r"(barrier), "r"(parity)
                     : "memory");
        return result;
    }

    static GEMM_INLINE void await(SharedAddress barrier, uint32_t parity)
    {
        while (!has_ended(barrier, parity))
            continue;
    }
};

} // namespace gemm
