// The order of a sort, from std::stable_sort of the original input.
#pragma once

#include <clkit/algorithm/sort.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

namespace clkit::reference {

template <class Key>
using BitsOf =
    std::conditional_t<sizeof(Key) <= 2, std::conditional_t<sizeof(Key) == 1, std::uint8_t, std::uint16_t>,
                       std::conditional_t<sizeof(Key) == 4, std::uint32_t, std::uint64_t>>;

template <class Key>
bool key_less(Key a, Key b) {
    if constexpr (std::is_floating_point_v<Key>) {
        return !std::isnan(a) && (std::isnan(b) || a < b);
    } else {
        return a < b;
    }
}

/// The bits that a range selects, as docs/algorithms.md defines them.
template <class Key>
std::uint64_t selected_bits(Key key, std::size_t begin, std::size_t end) {
    using Bits = BitsOf<Key>;
    constexpr Bits sign = Bits{1} << (8 * sizeof(Key) - 1);
    auto bits = std::bit_cast<Bits>(key);
    if constexpr (std::is_floating_point_v<Key>) {
        bits = std::isnan(key) ? ~Bits{0} : key < 0 ? ~bits : bits | sign;
    } else if constexpr (std::is_signed_v<Key>) {
        bits ^= sign;
    }
    return begin == end ? 0 : std::uint64_t{bits} << (64 - end) >> (64 - end + begin);
}

/// Where each element of the result comes from. Those past `count` stay.
template <class Key>
std::vector<std::uint32_t> stable_order(const std::vector<Key>& keys, const SortOptions& options,
                                        std::size_t count = SIZE_MAX) {
    const bool has_range = options.begin_bit != 0 || options.end_bit;
    const std::size_t end = options.end_bit.value_or(8 * sizeof(Key));
    std::vector<std::uint32_t> order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.data(), order.data() + std::min(count, keys.size()),
                     [&](std::uint32_t a, std::uint32_t b) {
                         if (options.order == Order::descending) {
                             std::swap(a, b);
                         }
                         return has_range ? selected_bits(keys[a], options.begin_bit, end) <
                                                selected_bits(keys[b], options.begin_bit, end)
                                          : key_less(keys[a], keys[b]);
                     });
    return order;
}

template <class T>
std::vector<T> permuted(const std::vector<T>& elements, const std::vector<std::uint32_t>& order) {
    std::vector<T> result(order.size());
    std::ranges::transform(order, result.begin(), [&](std::uint32_t origin) { return elements[origin]; });
    return result;
}

/// Pairs of a key and its position that all occur in the input, and rise strictly, are its stable sort.
/// This takes linear time, for inputs that are too large to sort on the host.
template <class Key>
bool is_stable_sort(const std::vector<Key>& input, const std::vector<Key>& keys,
                    const std::vector<std::uint32_t>& positions) {
    for (std::size_t index = 0; index < keys.size(); ++index) {
        const std::pair pair{keys[index], positions[index]};
        if (pair.second >= input.size() || input[pair.second] != pair.first ||
            (index > 0 && pair <= std::pair{keys[index - 1], positions[index - 1]})) {
            return false;
        }
    }
    return true;
}

}  // namespace clkit::reference
