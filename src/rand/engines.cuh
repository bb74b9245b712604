// How each engine seeds a lane, and fills that lane's slots.
#pragma once

#include "rand/slots.cuh"
#include "rand/twisters.cuh"

// XORWOW and MRG32k3a. A turn is one slot, which holds a pair if the numbers are normal.
template <class State> struct Recurrence {
    static_assert(sizeof(State) == SMALL_STATE_BYTES);
    static constexpr bool lane_is_block = false;

    static ROUTINE void seed(const Job &job, unsigned lane)
    {
        U64 seed = job.seed;
        if (job.seed_per_lane && lane > 0) {
            uint4 hash = philox_words(seed, lane, 0);
            seed = (U64)hash.y << 32 | hash.x;
        }
        curand_init(seed, job.seed_per_lane ? 0 : lane, turns_taken<1>(job, lane),
                    static_cast<State *>(job.states) + lane);
    }

    // Unlike float2, it may lie at any multiple of its members' size.
    template <class Real> struct Pair {
        Real first, second;
    };

    template <class Vector> static ROUTINE auto pair_of(const Job &job, Vector normals)
    {
        return Pair<decltype(normals.x)>{scaled(job, normals.x), scaled(job, normals.y)};
    }

    template <Distribution distribution> static ROUTINE auto draw(const Job &job, State *state)
    {
        if constexpr (distribution == MAKE_uniform)
            return curand_uniform(state);
        else if constexpr (distribution == MAKE_uniform_double)
            return curand_uniform_double(state);
        else if constexpr (distribution == MAKE_normal)
            return pair_of(job, curand_normal2(state));
        else if constexpr (distribution == MAKE_normal_double)
            return pair_of(job, curand_normal2_double(state));
        else
            return value_of<distribution>(job, curand(state));
    }

    template <Distribution distribution> static ROUTINE void fill(const Job &job, unsigned index)
    {
        Turns<1> turns(job, index);
        if (!turns.any_left())
            return;
        State *kept = static_cast<State *>(job.states) + turns.lane, state = *kept;
        for (; turns.any_left(); turns.next())
            turns.put(job, 0, draw<distribution>(job, &state));
        *kept = state;
    }
};

using xorwow = Recurrence<curandStateXORWOW_t>;
using mrg32k3a = Recurrence<curandStateMRG32k3a_t>;

struct philox {
    static constexpr bool lane_is_block = false;

    struct State {
        U64 counter, seed;

        ROUTINE uint4 next(unsigned lane) { return philox_words(seed, lane, counter++); }
    };

    static ROUTINE void seed(const Job &job, unsigned lane)
    {
        static_cast<State *>(job.states)[lane] = {turns_taken<PHILOX_TURN>(job, lane), job.seed};
    }

    template <Distribution distribution>
    static ROUTINE void take_turn(const Job &job, const Turns<PHILOX_TURN> &turns, State *state)
    {
        constexpr bool is_double =
            distribution == MAKE_uniform_double || distribution == MAKE_normal_double;
        uint4 words = {};
#pragma GCC unroll 2
        for (unsigned place = 0; place < PHILOX_TURN; place += 2) {
            words =
                is_double || place == 0 ? state->next(turns.lane) : uint4{words.z, words.w, 0, 0};
            auto put = [&](auto first, auto second) {
                turns.put(job, place, first);
                turns.put(job, place + 1, second);
            };
            auto put_normals = [&](auto pair) { put(scaled(job, pair.x), scaled(job, pair.y)); };
            if constexpr (distribution == MAKE_uniform_double)
                put(to_double(words.x, words.y), to_double(words.z, words.w));
            else if constexpr (distribution == MAKE_normal_double)
                put_normals(box_muller(words));
            else if constexpr (distribution == MAKE_normal)
                put_normals(box_muller(words.x, words.y));
            else
                put(value_of<distribution>(job, words.x), value_of<distribution>(job, words.y));
        }
    }

    template <Distribution distribution> static ROUTINE void fill(const Job &job, unsigned index)
    {
        Turns<PHILOX_TURN> turns(job, index);
        if (!turns.any_left())
            return;
        State *kept = static_cast<State *>(job.states) + turns.lane, state = *kept;
        for (; turns.any_left(); turns.next()) {
            State after = state;
            take_turn<distribution>(job, turns, &after);
            if (turns.finishes())
                state = after;
        }
        *kept = state;
    }
};

// An index counts through the lanes of one dimension, and then through the dimensions.
template <class Word, class Table> struct SobolEngine {
    static constexpr bool lane_is_block = false;

    static ROUTINE void seed(const Job &, unsigned) {}

    template <Distribution distribution> static ROUTINE void fill(const Job &job, unsigned index)
    {
        constexpr Word top = (Word)1 << (Sobol<Word>::bits - 1);
        unsigned power = __builtin_ctz(job.lanes), dimension = index >> power;
        const auto *table = static_cast<const Table *>(job.table);
        const Word *directions = table->directions[dimension];

        U64 slot = index & (job.lanes - 1);
        Word at = (Word)(*job.position + slot);
        Word point = table->shifts[dimension] ^ sobol_point(directions, at);
        // Adding a power of two changes two bits of a Gray code: the one below, and the last
        // carry's.
        Word below = power ? directions[power - 1] : 0;
        for (; slot < job.count; slot += job.lanes) {
            auto value = value_of<distribution>(job, point);
            static_cast<decltype(value) *>(job.out)[dimension * job.count + slot] = value;
            at += job.lanes;
            point ^= below ^ directions[__builtin_ctzll((at & -(Word)job.lanes) | top)];
        }
    }
};

using sobol32 = SobolEngine<unsigned, SobolTable32>;
using sobol64 = SobolEngine<U64, SobolTable64>;
