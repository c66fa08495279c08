// Inputs for the sort's tests, and checks against std::stable_sort of the original input.
#pragma once

#include <clkit/algorithm/sort.hpp>
#include <clkit/core/backends.hpp>

#include "algorithm/sort/sort_edges.hpp"
#include "reference/sort.hpp"
#include "support/random_elements.hpp"
#include "support/support.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <type_traits>
#include <vector>

namespace test {

enum class Pattern { random, constant, sorted, reversed, few, extremes };

inline constexpr std::array all_patterns{Pattern::random,   Pattern::constant, Pattern::sorted,
                                         Pattern::reversed, Pattern::few,      Pattern::extremes};

using clkit::reference::BitsOf;
using clkit::reference::key_less;
using clkit::reference::permuted;
using clkit::reference::stable_order;

template <class Key>
std::vector<Key> extreme_keys() {
    using Limits = std::numeric_limits<Key>;
    std::vector<Key> keys{Limits::lowest(), Limits::min(), Limits::max(), 0, 1, static_cast<Key>(-1)};
    if constexpr (std::is_floating_point_v<Key>) {
        keys.insert(keys.end(), {-Key{0}, Limits::infinity(), -Limits::infinity(), Limits::denorm_min(),
                                 -Limits::denorm_min(), Limits::quiet_NaN(), -Limits::quiet_NaN(),
                                 Limits::signaling_NaN(), std::bit_cast<Key>(~BitsOf<Key>{0})});
    }
    return keys;
}

template <class Key>
std::vector<Key> make_keys(std::size_t size, Pattern pattern) {
    std::vector<Key> keys = random_elements<Key>(size, size);
    if (pattern == Pattern::sorted || pattern == Pattern::reversed) {
        std::stable_sort(keys.begin(), keys.end(), key_less<Key>);
        if (pattern == Pattern::reversed) {
            std::ranges::reverse(keys);
        }
    } else if (pattern != Pattern::random) {
        const std::vector<Key> choices = pattern == Pattern::extremes
                                             ? extreme_keys<Key>()
                                             : random_elements<Key>(pattern == Pattern::few ? 5 : 1, size);
        for (Key& key : keys) {
            key = choices[std::bit_cast<BitsOf<Key>>(key) % choices.size()];
        }
    }
    return keys;
}

/// Sorts slices in the middle of their buffers. `Value` is void for keys alone.
template <class Key, class Value = void>
void check_keys(const clkit::Context& context, const std::vector<Key>& input, clkit::SortOptions options = {},
                std::optional<std::uint32_t> count = {}) {
    const std::size_t size = input.size();
    INFO("portable ", context.options().portable, ", size ", size, ", order ",
         static_cast<int>(options.order), ", bits ", std::size_t{options.begin_bit}, " to ",
         std::size_t{options.end_bit.value_or(8 * sizeof(Key))}, ", count ", count.value_or(size));
    const std::vector<std::uint32_t> order = stable_order(input, options, count.value_or(size));
    if (count) {
        options.count = Guarded{context, std::vector{*count}}.view();
    }
    // On NVIDIA's GPUs, the first sort of a type uses other kernels than the later ones.
    for (int runs = clkit::kernel_path(context) == clkit::KernelPath::nvidia ? 2 : 1; runs > 0; --runs) {
        const Guarded keys{context, input, 3};
        if constexpr (std::is_void_v<Value>) {
            clkit::sort(keys.view(), options);
        } else {
            const std::vector<Value> payload = random_elements<Value>(size, size + 1);
            const Guarded values{context, payload, 1};
            clkit::sort(keys.view(), values.view(), options);
            CHECK(values.holds(permuted(payload, order)));
        }
        CHECK(keys.holds(permuted(input, order)));
    }
}

template <class Key, class Value = void>
void check_sort(const clkit::Context& context, std::size_t size, Pattern pattern,
                const clkit::SortOptions& options = {}, std::optional<std::uint32_t> count = {}) {
    INFO("pattern ", static_cast<int>(pattern));
    check_keys<Key, Value>(context, make_keys<Key>(size, pattern), options, count);
}

/// Sorts the keys with their positions as values, and checks argsort too.
template <class Key>
void check_positions(const std::vector<Key>& input, clkit::SortOptions options = {},
                     std::optional<uint32_t> count = {}) {
    const std::vector<uint32_t> order = stable_order(input, options, count.value_or(input.size()));
    std::vector<uint32_t> positions(input.size());
    std::iota(positions.begin(), positions.end(), 0);
    if (count) {
        options.count = Guarded{context(), std::vector{*count}}.view();
    }
    const Guarded keys{context(), input, 3};
    const Guarded indices{context(), positions, 2};
    const Guarded values{context(), positions, 1};
    clkit::argsort(keys.view(), indices.view(), options);
    clkit::sort(keys.view(), values.view(), options);
    CHECK(indices.holds(order));
    CHECK(values.holds(order));
    CHECK(keys.holds(permuted(input, order)));
}

inline bool is_nvidia_path() {
    return clkit::kernel_path(context()) == clkit::KernelPath::nvidia;
}

/// Small enough for a single launch on any path.
constexpr std::size_t one_tile = 700;

/// Large enough for passes, with several tiles and a ragged end.
inline std::size_t several_tiles(const clkit::Context& context) {
    const SortEdges edges = sort_edges(context, 4, 0);
    const std::size_t tile = std::max({edges.single.size(), edges.pass.size(), edges.min_chunk_length});
    return std::max(2 * tile, sort_defaults(context).small.max_merged_keys) + 77;
}

/// For a single launch, for each number of merges where the path has them, and for passes.
inline std::vector<std::size_t> sizes_of_each_way(const clkit::Context& context) {
    const SortEdges edges = sort_edges(context, 4, 0);
    std::vector<std::size_t> sizes{one_tile, several_tiles(context)};
    for (std::size_t run = edges.single.size(); run < sort_defaults(context).small.max_merged_keys;
         run *= sort_defaults(context).small.merge_ways) {
        sizes.push_back(run + run / 2 + 77);
    }
    return sizes;
}

}  // namespace test
