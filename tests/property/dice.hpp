// Random cases for property tests. `test_properties --rand-seed=N` draws others.
#pragma once

#include "support/support.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <random>

namespace test {

/// The standard's distributions differ between libraries, so none is used: a seed means the same everywhere.
class Dice {
public:
    /// From the run's seed and the test's name, so that a test draws the same cases when it runs alone.
    Dice() {
        const unsigned seed = doctest::getContextOptions()->rand_seed;
        const std::string_view name = doctest::getContextOptions()->currentTest->m_name;
        std::vector<unsigned> words{name.begin(), name.end()};
        words.push_back(seed);
        std::seed_seq sequence(words.begin(), words.end());
        engine_.seed(sequence);
        std::cout << "[clkit] --rand-seed=" << seed << ": " << name << std::endl;
    }

    std::uint64_t bits() { return engine_(); }
    bool flip() { return bits() % 2 == 0; }

    /// Both ends are possible.
    template <class Integer>
    Integer between(Integer low, Integer high) {
        return low + static_cast<Integer>(bits() % (static_cast<std::uint64_t>(high - low) + 1));
    }

    float real(float low, float high) {
        return low + (high - low) * static_cast<float>(between(1, 1023)) / 1024;
    }

    template <class Choices>
    const auto& one_of(const Choices& choices) {
        return choices[bits() % std::size(choices)];
    }

    /// Below 2^`max_bits`, with each magnitude as likely. Half lie at or beside a small multiple of a power
    /// of two, where tiles end.
    std::size_t size(int max_bits) {
        const int magnitude = between(1, max_bits);
        const std::size_t any = between(std::size_t{1} << (magnitude - 1), (std::size_t{1} << magnitude) - 1);
        const int dropped = std::max(magnitude - between(1, 6), 0);
        const std::size_t near_edge = (any >> dropped << dropped) + between<std::size_t>(0, 2) - 1;
        return flip() ? any : std::min(near_edge, (std::size_t{1} << max_bits) - 1);
    }

    /// In elements, from the start of a buffer. Often 0, which kernels may treat as a case of its own.
    std::size_t offset() { return between(0, 3) == 0 ? 0 : between<std::size_t>(1, 70); }

private:
    std::mt19937_64 engine_;
};

/// Calls `check(dice, context)` for `rounds` cases on each path. Outside a sweep it is a tenth as many.
template <class Check>
void for_random_cases(int rounds, const Check& check) {
    constexpr int sweep_factor = 10;
    rounds = runs_sweep() ? rounds : rounds / sweep_factor;
    Dice dice;
    for (const clkit::Context& context : contexts()) {
        for (int round = 0; round < rounds; ++round) {
            INFO("portable ", context.options().portable, ", round ", round);
            check(dice, context);
        }
    }
}

}  // namespace test
