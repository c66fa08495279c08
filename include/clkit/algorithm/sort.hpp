/// @file
/// Stable radix sort of integers, floats and doubles.
#pragma once

#include <clkit/algorithm/input.hpp>
#include <clkit/algorithm/segments.hpp>
#include <clkit/core/buffer.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>

namespace clkit {

/// The most elements in one sort.
inline constexpr std::size_t max_sort_size = 2'000'000'000;

enum class Order { ascending, descending };

struct SortOptions {
    /// Equal keys keep their order either way. -0.0 equals +0.0, and all NaNs are equal and above infinity.
    Order order = Order::ascending;
    /// Only the bits from `begin_bit` up to `end_bit`, which is excluded, are compared. Signed and
    /// floating-point keys are first mapped to unsigned integers of the same order.
    detail::Count begin_bit = 0;
    /// The key's width unless given.
    std::optional<detail::Count> end_bit = std::nullopt;
    /// One element, read on the device: how many keys to sort, at most all. The rest stay untouched.
    std::optional<BufferView<const std::uint32_t>> count = std::nullopt;
    /// Each is sorted by itself, and keys that lie in none stay where they are.
    Segments segments{};
};

namespace detail {

/// Keys, and the values that move with them.
struct Records {
    Elements keys;
    std::optional<Elements> values = std::nullopt;
};

void sort_records(const Records& records, const SortOptions& options);
void argsort_elements(const Input& keys, const Elements& indices, const SortOptions& options);

}  // namespace detail

/// Sorts `keys` in place. Does not wait.
template <detail::Arithmetic Key>
requires detail::Mutable<Key>
void sort(const BufferView<Key>& keys, const SortOptions& options = {}) {
    detail::sort_records(detail::Records{keys}, options);
}

/// Sorts `keys` in place, and moves each of `values` with its key. Does not wait.
template <detail::Arithmetic Key, detail::Mutable Value>
requires detail::Mutable<Key>
void sort(const BufferView<Key>& keys, const BufferView<Value>& values, const SortOptions& options = {}) {
    detail::sort_records(detail::Records{keys, values}, options);
}

/// Sets `indices[i]` to the position of the key that a sort would put at `i`, and leaves `keys` as they are.
/// Does not wait.
template <detail::ArithmeticInput Keys>
void argsort(const Keys& keys, const BufferView<std::uint32_t>& indices, const SortOptions& options = {}) {
    detail::argsort_elements(keys, indices, options);
}

/// The same into a new buffer, whose elements past SortOptions::count are unspecified.
template <detail::ArithmeticInput Keys>
[[nodiscard]] Buffer<std::uint32_t> argsort(const Keys& keys, const SortOptions& options = {}) {
    Buffer<std::uint32_t> indices{keys.context(), keys.size()};
    detail::argsort_elements(keys, indices, options);
    return indices;
}

}  // namespace clkit
