// The two Mersenne Twisters. Each can make a few hundred words at once from those before them, so a
// lane is a block, and its threads make one word each in a turn.
#pragma once

#include "rand/slots.cuh"

// The live words lie from `offset` on, and those of the next turn go after them.
struct Ring {
    unsigned words[MTGP32_STATE_SIZE], offset;
};
static_assert(sizeof(Ring) == TWISTER_STATE_BYTES);

// The threads that work on one lane: a block of that many, or on the host a single one.
template <unsigned threads> struct Team {
#ifdef __CUDA__
    static constexpr unsigned size = threads;
    static ROUTINE unsigned rank() { return threadIdx.x; }
    static ROUTINE void sync() { __syncthreads(); }

    // The words are in shared memory meanwhile. `action` ends with a sync.
    template <class Action> static ROUTINE void work_on(Ring &ring, Action action)
    {
        __shared__ unsigned words[MTGP32_STATE_SIZE];
        for (unsigned i = rank(); i < MTGP32_STATE_SIZE; i += size)
            words[i] = ring.words[i];
        sync();
        action(words);
        for (unsigned i = rank(); i < MTGP32_STATE_SIZE; i += size)
            ring.words[i] = words[i];
    }
#else
    static constexpr unsigned size = 1;
    static unsigned rank() { return 0; }
    static void sync() {}
    template <class Action> static void work_on(Ring &ring, Action action) { action(ring.words); }
#endif
};

template <class Rule> struct Twister {
    static constexpr bool lane_is_block = true;
    using Block = Team<Rule::TURN>;

    static ROUTINE void seed(const Job &job, unsigned lane)
    {
        if (Block::rank() != 0)
            return;
        Ring &ring = static_cast<Ring *>(job.states)[lane];
        Rule::seed(job, lane, ring.words);
        ring.offset = 0;
    }

    template <Distribution distribution> static ROUTINE void fill(const Job &job, unsigned index)
    {
        Turns<Rule::TURN> turns(job, index);
        if (!turns.any_left())
            return;
        Ring &ring = static_cast<Ring *>(job.states)[turns.lane];
        unsigned offset = ring.offset;
        Block::work_on(ring, [&](unsigned *words) {
            for (; turns.any_left(); turns.next()) {
                for (unsigned first = 0; first < Rule::TURN; first += Block::size) {
                    unsigned place = first + Block::rank();
                    unsigned word = Rule::step(job, turns.lane, words, offset + place);
                    turns.put(job, place, value_of<distribution>(job, word));
                }
                offset += turns.finishes() ? Rule::TURN : 0;
                Block::sync();
            }
        });
        if (Block::rank() == 0)
            ring.offset = offset;
    }
};

// A rule's `step` makes the word that follows the live ones from `at`, and returns it tempered.

struct Mtgp32Rule {
    static constexpr unsigned TURN = MTGP_TURN;

    static ROUTINE const mtgp32_kernel_params_t *parameters(const Job &job)
    {
        return static_cast<const mtgp32_kernel_params_t *>(job.table);
    }

    static ROUTINE void seed(const Job &job, unsigned lane, unsigned *words)
    {
        mtgp_seed(words, parameters(job)->param_tbl[lane], job.seed, lane);
    }

    static ROUTINE unsigned step(const Job &job, unsigned lane, unsigned *words, unsigned at)
    {
        return mtgp_step(words, at, parameters(job), lane);
    }
};

// Matsumoto and Nishimura (1998).
struct Mt19937Rule {
    static constexpr unsigned TURN = MT_TURN, LIVE = 624, MIDDLE = 397;
    static_assert(TURN <= LIVE - MIDDLE && LIVE + TURN <= MTGP32_STATE_SIZE);

    // The first lane is seeded as the standard says. The others get random states, which in a
    // period of 2^19937 - 1 is as good as skipping ahead.
    static ROUTINE void seed(const Job &job, unsigned lane, unsigned *words)
    {
        unsigned word = (unsigned)(job.seed ^ job.seed >> 32);
        for (unsigned i = 0; i < LIVE; word = 1812433253 * (word ^ word >> 30) + ++i)
            words[i] = lane == 0 ? word : philox_words(job.seed, lane, i).x;
    }

    static ROUTINE unsigned step(const Job &, unsigned, unsigned *words, unsigned at)
    {
        auto after = [&](unsigned distance) -> unsigned & {
            return words[(at + distance) % MTGP32_STATE_SIZE];
        };
        unsigned joined = (after(0) & 0x80000000) | (after(1) & 0x7fffffff);
        unsigned word = after(LIVE) = after(MIDDLE) ^ joined >> 1 ^ (joined & 1 ? 0x9908b0df : 0);
        word ^= word >> 11;
        word ^= word << 7 & 0x9d2c5680;
        word ^= word << 15 & 0xefc60000;
        return word ^ word >> 18;
    }
};

using mtgp32 = Twister<Mtgp32Rule>;
using mt19937 = Twister<Mt19937Rule>;
