// What the tests of composed algorithms share.
#pragma once

#include <clkit/algorithm/operator.hpp>
#include <clkit/core/backends.hpp>

#include "algorithm/tile_shapes.hpp"
#include "core/builtin/defaults/defaults.hpp"
#include "support/random_elements.hpp"
#include "support/support.hpp"

#include <cstdint>
#include <limits>
#include <numeric>
#include <vector>

namespace test {

using Words = std::vector<std::uint32_t>;

/// Each path builds its own kernels, so the portable one joins the device's only in the long sweeps.
inline std::vector<clkit::Context> swept_contexts() {
    return runs_sweep() ? contexts() : std::vector{context()};
}

/// No element, one, the edges of a tile, and several tiles. On NVIDIA's path, also several blocks of a
/// look-back.
inline std::vector<std::size_t> sizes_around(const clkit::Context& context, std::size_t tile) {
    std::vector<std::size_t> sizes{0, 1, tile - 1, tile, tile + 1, 2 * tile + 77};
    if (clkit::kernel_path(context) == clkit::KernelPath::nvidia) {
        sizes.insert(sizes.end(), {32 * tile, 1100 * tile + 5});
    }
    return sizes;
}

inline std::size_t word_tile(const clkit::Context& context) {
    return clkit::detail::scan_tile(context, clkit::detail::element_type_of<std::uint32_t>(), SIZE_MAX)
        .size();
}

template <class T>
std::size_t runs_tile(const clkit::Context& context) {
    return clkit::detail::runs_tile(context, clkit::detail::element_type_of<T>()).size();
}

inline Words offsets_of(std::uint32_t start, const std::vector<std::size_t>& lengths) {
    Words offsets{start};
    for (const std::size_t length : lengths) {
        offsets.push_back(offsets.back() + static_cast<std::uint32_t>(length));
    }
    return offsets;
}

/// A count on the device.
inline clkit::BufferView<std::uint32_t> count_of(const clkit::Context& context, std::size_t count) {
    return Guarded{context, Words{static_cast<std::uint32_t>(count)}}.view();
}

template <class T>
std::vector<T> first(const std::vector<T>& elements, std::size_t count) {
    return {elements.data(), elements.data() + std::min(count, elements.size())};
}

/// `background`, whose start is overwritten.
template <class T>
std::vector<T> over(const std::vector<T>& start, std::vector<T> background) {
    std::ranges::copy(start, background.begin());
    return background;
}

/// With many equal ones. Floats include NaNs and both zeros.
template <class T>
std::vector<T> few_values(std::size_t size, std::uint64_t seed) {
    std::vector<T> values(size);
    std::ranges::transform(random_elements<std::int8_t>(size, seed), values.begin(), [](std::int8_t byte) {
        if constexpr (std::is_floating_point_v<T>) {
            if (byte % 16 == 1) {
                return byte < 64 ? std::numeric_limits<T>::quiet_NaN() : -T{};
            }
        }
        return static_cast<T>(byte);
    });
    return values;
}

/// Runs of one element up to twice `longest`, whose keys come back later.
inline Words keys_in_runs(std::size_t size, std::size_t longest) {
    std::mt19937 random{static_cast<std::uint32_t>(size)};
    Words keys;
    for (std::uint32_t run = 0; keys.size() < size; ++run) {
        keys.insert(keys.end(), 1 + random() % (run % 50 == 49 ? 2 * longest : 4), run % 3);
    }
    keys.resize(size);
    return keys;
}

/// The map from x to scale * x + shift. Composing them is exact, and shows any change of order.
struct Affine {
    std::uint32_t scale = 1;
    std::uint32_t shift = 0;
    std::uint32_t count = 0;

    friend bool operator==(const Affine&, const Affine&) = default;
};

inline Affine then(const Affine& a, const Affine& b) {
    return {a.scale * b.scale, a.shift * b.scale + b.shift, a.count + b.count};
}

/// The struct and the function have names that the library's kernels use too.
inline clkit::Preamble affine_preamble() {
    return {.source =
                "typedef struct { uint scale, shift, count; } Block;\n"
                "Block combine(Block a, Block b) {\n"
                "    return (Block){a.scale * b.scale, a.shift * b.scale + b.shift, a.count + b.count};\n"
                "}",
            .type = "Block"};
}

inline clkit::Operator<Affine> composition() {
    return {"combine(a, b)", {}, affine_preamble()};
}

/// With odd scales, so that no map forgets the ones before it.
inline std::vector<Affine> random_maps(std::size_t count) {
    std::vector<Affine> maps = random_elements<Affine>(count, count);
    for (Affine& map : maps) {
        map.scale |= 1;
    }
    return maps;
}

}  // namespace test
