// Barriers in shared memory at which arriving and waiting are separate steps.
#ifndef _CUDA_AWBARRIER_PRIMITIVES_H_
#define _CUDA_AWBARRIER_PRIMITIVES_H_

#include <stdint.h>

#include "device_functions.h"

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

#ifdef __CUDA__

__HEDDLE_SHARED_FN unsigned __mbarrier_maximum_count()
{
    return (1 << 20) - 1;
}

#if __HEDDLE_ARCH >= 800

#define __HEDDLE_BARRIER "r"(unsigned(__cvta_generic_to_shared(barrier)))
#define __HEDDLE_ARRIVE(name, instruction)                            \
    __HEDDLE_DEVICE_FN __mbarrier_token_t name(__mbarrier_t *barrier) \
    {                                                                 \
        __mbarrier_token_t token;                                     \
        asm volatile(instruction ".shared.b64 %0, [%1];"              \
                     : "=l"(token)                                    \
                     : __HEDDLE_BARRIER                               \
                     : "memory");                                     \
        return token;                                                 \
    }
#define __HEDDLE_TEST(name, Phase, instruction, operand)                \
    __HEDDLE_DEVICE_FN bool name(__mbarrier_t *barrier, Phase phase)    \
    {                                                                   \
        unsigned over;                                                  \
        asm volatile("{ .reg .pred p; " instruction                     \
                     ".shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }" \
                     : "=r"(over)                                       \
                     : __HEDDLE_BARRIER, operand                        \
                     : "memory");                                       \
        return over;                                                    \
    }

__HEDDLE_DEVICE_FN void __mbarrier_init(__mbarrier_t *barrier, unsigned expected)
{
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::__HEDDLE_BARRIER, "r"(expected) : "memory");
}

__HEDDLE_DEVICE_FN void __mbarrier_inval(__mbarrier_t *barrier)
{
    asm volatile("mbarrier.inval.shared.b64 [%0];" ::__HEDDLE_BARRIER : "memory");
}

__HEDDLE_DEVICE_FN unsigned __mbarrier_token_pending_count(__mbarrier_token_t token)
{
    return __nvvm_mbarrier_pending_count(token);
}

__HEDDLE_ARRIVE(__mbarrier_arrive, "mbarrier.arrive")
__HEDDLE_ARRIVE(__mbarrier_arrive_and_drop, "mbarrier.arrive_drop")
__HEDDLE_TEST(__mbarrier_test_wait, __mbarrier_token_t, "mbarrier.test_wait", "l"(phase))
__HEDDLE_TEST(__mbarrier_test_wait_parity, bool, "mbarrier.test_wait.parity", "r"(unsigned(phase)))

#undef __HEDDLE_TEST
#undef __HEDDLE_ARRIVE
#undef __HEDDLE_BARRIER

#else

// Without the instructions a barrier is a word of three fields, and a token is a copy of it.
namespace __heddle
{

constexpr U64 one_pending = 1, one_expected = U64(1) << 32, odd_phase = U64(1) << 63;

__HEDDLE_DEVICE_FN __mbarrier_token_t arrive(__mbarrier_t *barrier, U64 leaving)
{
    U64 *word = reinterpret_cast<U64 *>(barrier), change = one_pending + leaving * one_expected;
    __threadfence_block();
    U64 before = atomicAdd(word, -change);
    if (unsigned(before) == 1) {
        __threadfence_block();
        atomicAdd(word, odd_phase + ((before - change) & ~odd_phase) / one_expected);
    }
    return before;
}

} // namespace __heddle

__HEDDLE_DEVICE_FN void __mbarrier_init(__mbarrier_t *barrier, unsigned expected)
{
    *barrier = expected * (__heddle::one_pending + __heddle::one_expected);
}
__HEDDLE_DEVICE_FN void __mbarrier_inval(__mbarrier_t *barrier)
{
    *barrier = 0;
}
__HEDDLE_DEVICE_FN unsigned __mbarrier_token_pending_count(__mbarrier_token_t token)
{
    return unsigned(token);
}
__HEDDLE_DEVICE_FN __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *barrier)
{
    return __heddle::arrive(barrier, 0);
}
__HEDDLE_DEVICE_FN __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *barrier)
{
    return __heddle::arrive(barrier, 1);
}

__HEDDLE_DEVICE_FN bool __mbarrier_test_wait_parity(__mbarrier_t *barrier, bool parity)
{
    bool over = (*static_cast<volatile __mbarrier_t *>(barrier) >= __heddle::odd_phase) != parity;
    __threadfence_block();
    return over;
}

__HEDDLE_DEVICE_FN bool __mbarrier_test_wait(__mbarrier_t *barrier, __mbarrier_token_t token)
{
    return __mbarrier_test_wait_parity(barrier, token >= __heddle::odd_phase);
}

#endif

// These may sleep for up to the given time before they fail. Ours never do.
__HEDDLE_DEVICE_FN bool __mbarrier_try_wait(__mbarrier_t *barrier, __mbarrier_token_t token,
                                            unsigned /*nanoseconds*/)
{
    return __mbarrier_test_wait(barrier, token);
}
__HEDDLE_DEVICE_FN bool __mbarrier_try_wait_parity(__mbarrier_t *barrier, bool parity,
                                                   unsigned /*nanoseconds*/)
{
    return __mbarrier_test_wait_parity(barrier, parity);
}

#endif
#endif
