// Seeded arguments for the math tests.
#pragma once

#include <cmath>
#include <cstring>
#include <limits>
#include <random>
#include <vector>

template <class T> struct Arguments {
    T x, y, z, w;
};

template <class T> class Sampler
{
  public:
    // Every pair of special values, then `count` random tuples that favour [low, high].
    std::vector<Arguments<T>> samples(int count, double low, double high, bool pairs)
    {
        using Limits = std::numeric_limits<T>;
        std::vector<T> special;
        for (T size : {T(0), Limits::denorm_min(), Limits::min(), T(0.5), 1 - Limits::epsilon() / 2,
                       T(1), T(2), T(3), T(8), T(1000), 1 / Limits::epsilon() + 1, Limits::max(),
                       Limits::infinity(), Limits::quiet_NaN()})
            special.insert(special.end(), {size, -size});
        // The numbers of each type that come closest to a multiple of pi/2.
        special.push_back(T(sizeof(T) == 4 ? 0x1.f37c8ap95 : 0x1.6ac5b262ca1ffp849));

        std::vector<Arguments<T>> all;
        for (T x : special)
            for (size_t i = 0; i < (pairs ? special.size() : 1); i++)
                all.push_back({x, special[i], special[random() % special.size()], x});
        for (int i = 0; i < count; i++)
            all.push_back(
                {draw(i, low, high), draw(i, low, high), draw(i, low, high), draw(i, low, high)});
        return all;
    }

  private:
    std::mt19937_64 random{20240229};

    double uniform(double low, double high)
    {
        return double(low + (high - low) * std::ldexp((long double)random(), -64));
    }

    T draw(int kind, double low, double high)
    {
        double nudge = std::copysign(std::exp2(uniform(-54, -2)), uniform(-1, 1));
        T any;
        uint64_t bits = random();
        std::memcpy(&any, &bits, sizeof any);
        switch (kind % 8) {
        case 0: return std::isnan(any) ? 0 : any; // signalling NaNs are beside the point
        case 1: return T(uniform(low, high));
        case 2: return T(uniform(low, high) / 7); // the same span of exponents in a float
        case 3: return T(uniform(std::fmax(low, -9), std::fmin(high, 9)));
        case 4: return T(uniform(std::fmax(low, -2), std::fmin(high, 2)));
        case 5: return T(std::copysign(std::exp2(uniform(-60, 60)), nudge));
        case 6: return T(std::round(uniform(std::fmax(low, -30), std::fmin(high, 30))) + nudge);
        default: return T(std::round(uniform(low, high) * std::exp2(uniform(-17, 0))) * M_PI_2);
        }
    }
};
