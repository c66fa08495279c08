// The distributions of keys that sorts are timed on. Each gives the key at an index.
#pragma once

#include "algorithm/inputs.hpp"

#include <cmath>
#include <cstdint>
#include <numbers>

namespace bench::keys {

using std::uint32_t;
using std::uint64_t;

/// Above 0 and at most 1.
inline double fraction(uint64_t index) {
    return static_cast<double>((scrambled(index) >> 11) + 1) * 0x1p-53;
}

template <class Key>
Key uniform(uint64_t index) {
    return static_cast<Key>(scrambled(index));
}

/// Each bit is set once in 16 times, which leaves a third of a bit of entropy.
template <class Key>
Key low_entropy(uint64_t index) {
    return static_cast<Key>(scrambled(4 * index) & scrambled(4 * index + 1) & scrambled(4 * index + 2) &
                            scrambled(4 * index + 3));
}

/// Of 2^24 random keys, the one of rank r comes up in proportion to 1 / r.
template <class Key>
Key zipf(uint64_t index) {
    return uniform<Key>(static_cast<uint64_t>(std::exp2(24 * fraction(index))));
}

/// 2^28 of them span all keys.
template <class Key>
Key sorted(uint64_t index) {
    constexpr uint64_t step = uint64_t{1} << (8 * sizeof(Key) - 28);
    return static_cast<Key>(step * index + scrambled(index) % step);
}

template <class Key>
Key constant(uint64_t /*index*/) {
    return uniform<Key>(0);
}

template <class Key, uint64_t values>
Key few_distinct(uint64_t index) {
    return uniform<Key>(scrambled(index) % values);
}

/// Half of the keys agree in their top 16 bits.
template <class Key>
Key huge_bucket(uint64_t index) {
    return uniform<Key>(2 * index) >> (scrambled(2 * index + 1) % 2 * 16);
}

/// 2^22 random keys, so that each of 2^28 has 63 twins on average.
template <class Key>
Key repeated(uint64_t index) {
    return uniform<Key>(scrambled(index) % (uint64_t{1} << 22));
}

/// Uniform, but one key in `parts`, from those whose top byte is 0, has no bit set in the next. The counts of
/// each byte's values do not show that bucket, which makes this the worst case of the MSD bucket path. Its
/// sample nearly always shows a 256th, mostly a 512th, and seldom a 1024th.
template <class Key, uint64_t parts>
Key hidden_bucket(uint64_t index) {
    const Key key = uniform<Key>(index);
    return key >> (8 * sizeof(Key) - 8) == 0 && index % (parts / 256) == 0 ? key >> 8 : key;
}

/// From -1 to 1.
inline float uniform_float(uint64_t index) {
    return static_cast<float>(2 * fraction(index) - 1);
}

/// By the Box-Muller transform.
inline float normal_float(uint64_t index) {
    return static_cast<float>(std::sqrt(-2 * std::log(fraction(2 * index))) *
                              std::cos(2 * std::numbers::pi * fraction(2 * index + 1)));
}

}  // namespace bench::keys
