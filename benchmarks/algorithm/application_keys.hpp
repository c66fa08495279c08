// Keys as applications have them. Each function gives the key at an index, among `size` keys.
#pragma once

#include "algorithm/keys.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace bench::keys {

/// Points fill a camera's frustum evenly, out to 100.
inline float depth(uint64_t index, uint64_t /*size*/) {
    return static_cast<float>(100 * std::cbrt(fraction(index)));
}

inline float normal(uint64_t index, uint64_t /*size*/) {
    return normal_float(index);
}

/// The tile number and the depth of a splat take so many bits.
constexpr int splat_bits = 45;

/// A picture of 120x68 tiles, which are fuller towards its middle.
inline uint64_t splat(uint64_t index, uint64_t size) {
    const auto along = [&](uint64_t draw, int tiles) {
        const double place = (fraction(5 * index + draw) + fraction(5 * index + draw + 1)) / 2;
        return std::min<uint64_t>(static_cast<uint64_t>(place * tiles), tiles - 1);
    };
    return (along(0, 68) * 120 + along(2, 120)) << 32 | std::bit_cast<uint32_t>(depth(5 * index + 4, size));
}

/// Of a point on a sphere, with as many bits for each axis as the key holds.
template <class Key>
Key morton(uint64_t index, uint64_t /*size*/) {
    constexpr int bits = 8 * sizeof(Key) / 3;
    const double z = 2 * fraction(2 * index) - 1;
    const double angle = 2 * std::numbers::pi * fraction(2 * index + 1);
    const double radius = std::sqrt(1 - z * z);
    Key code = 0;
    int axis = 0;
    for (const double coordinate : {radius * std::cos(angle), radius * std::sin(angle), z}) {
        const auto cell = static_cast<Key>((coordinate * 0.49 + 0.5) * (1 << bits));
        for (int bit = 0; bit < bits; ++bit) {
            code |= (cell >> bit & 1) << (3 * bit + axis);
        }
        ++axis;
    }
    return code;
}

/// Eight particles in each cell of a cube were sorted, and one in five has since moved to a neighbouring
/// cell.
inline uint32_t moved_cell(uint64_t index, uint64_t size) {
    const auto side = static_cast<uint64_t>(std::cbrt(static_cast<double>(size) / 8)) + 1;
    const std::array<uint64_t, 3> steps{1, side, side * side};
    const uint64_t cell = side * side + index / 8;
    const uint64_t move = scrambled(index) % 30;
    return static_cast<uint32_t>(move >= 6 ? cell : move < 3 ? cell + steps[move] : cell - steps[move - 3]);
}

template <uint32_t count>
uint32_t id_below(uint64_t index, uint64_t /*size*/) {
    return static_cast<uint32_t>(scrambled(index) % count);
}

/// In microseconds since 1970, with a peak at noon.
inline uint64_t timestamp(uint64_t index, uint64_t /*size*/) {
    constexpr uint64_t day = 86'400'000'000;
    const double time = (fraction(2 * index) + fraction(2 * index + 1)) / 2;
    return 20'000 * day + static_cast<uint64_t>(time * day);
}

/// There is a vertex for every 16 edges, and the one of rank r is the source of edges in proportion to 1 / r.
inline uint32_t edge_source(uint64_t index, uint64_t size) {
    const uint64_t vertices = size / 16;
    const auto rank = static_cast<uint64_t>(std::pow(static_cast<double>(vertices), fraction(index)));
    return static_cast<uint32_t>(scrambled(rank) % vertices);
}

}  // namespace bench::keys
