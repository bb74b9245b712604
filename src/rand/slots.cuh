// What the engines share: whose turn a slot is, and the value that a drawn word gives it.
// All of it compiles both for a device and for the host.
#pragma once

#include "rand/job.h"

#include <curand_kernel.h>

#ifdef __CUDA__
#define ROUTINE __device__ __forceinline__
#else
#define ROUTINE inline
#endif

using namespace __heddle::rand;
using __heddle::U64;

// The turns of the index-th lane from the position. The job may begin or end within a turn, and a
// lane goes on only from one that it has finished.
template <int width> struct Turns {
    unsigned lane;
    int64_t slot, stride, count;

    ROUTINE Turns(const Job &job, unsigned index)
        : lane((unsigned)(*job.position / width % job.lanes) + index),
          slot((int64_t)index * width - (int64_t)(*job.position % width)),
          stride((int64_t)job.lanes * width), count((int64_t)job.count)
    {
        lane -= lane < job.lanes ? 0 : job.lanes;
    }

    ROUTINE bool any_left() const { return slot < count; }
    ROUTINE bool finishes() const { return slot + width <= count; }
    ROUTINE void next() { slot += stride; }

    template <class Value> ROUTINE void put(const Job &job, unsigned place, Value value) const
    {
        if (width == 1 || (U64)slot + place < job.count)
            static_cast<Value *>(job.out)[slot + place] = value;
    }
};

// How many turns a lane has had before the position.
template <int width> ROUTINE U64 turns_taken(const Job &job, unsigned lane)
{
    U64 turns = *job.position / width;
    return turns / job.lanes + (lane < turns % job.lanes);
}

ROUTINE uint4 philox_words(U64 seed, unsigned lane, U64 counter)
{
    return curand_Philox4x32_10({(unsigned)counter, (unsigned)(counter >> 32), lane, 0},
                                {(unsigned)seed, (unsigned)(seed >> 32)});
}

template <class Real> ROUTINE Real scaled(const Job &job, Real normal)
{
    Real mean = (Real)job.mean, deviation = (Real)job.deviation;
    return job.log_normal ? log_normal(normal, mean, deviation) : mean + deviation * normal;
}

template <Distribution distribution, class Word> ROUTINE auto value_of(const Job &job, Word word)
{
    if constexpr (distribution == MAKE_bits)
        return word;
    else if constexpr (distribution == MAKE_uniform)
        return to_float(word);
    else if constexpr (distribution == MAKE_uniform_double)
        return to_double(word);
    else if constexpr (distribution == MAKE_normal)
        return scaled(job, normal_float(word));
    else if constexpr (distribution == MAKE_normal_double)
        return scaled(job, normal_double(word));
    else
        return poisson_quantile(word, job.mean);
}
