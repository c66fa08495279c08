/// @file
/// Finding a part of what sort() would give, without sorting or changing the input.
#pragma once

#include <clkit/algorithm/input.hpp>
#include <clkit/algorithm/sort.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>

namespace clkit {

struct TopOptions {
    /// Order::ascending gives the least elements.
    Order order = Order::descending;
    /// One element that gets the number of results, which is less than k if a counted() input is that short.
    std::optional<BufferView<std::uint32_t>> found = std::nullopt;
};

namespace detail {

void find_top(const Input& scores, const Elements& best, const std::optional<Elements>& where,
              const TopOptions& options);
void nth_on_device(const Input& input, std::size_t n, const Elements& result);
void nth_to_host(const Input& input, std::size_t n, void* result);

}  // namespace detail

/// Sets `best` to the first `best.size()` elements of a stable descending sort of `scores`, and `where` to
/// their indices. NaNs are the greatest, as in sort(). Does not wait.
template <detail::Arithmetic T, detail::InputOf<T> Source>
void top_k(const Source& scores, const BufferView<T>& best, const BufferView<std::uint32_t>& where,
           const TopOptions& options = {}) {
    detail::find_top(scores, best, where, options);
}

template <detail::Arithmetic T, detail::InputOf<T> Source>
void top_k(const Source& scores, const BufferView<T>& best, const TopOptions& options = {}) {
    detail::find_top(scores, best, std::nullopt, options);
}

/// Waits, and returns the element that an ascending sort would put at index `n`.
template <detail::ArithmeticInput Source>
[[nodiscard]] detail::ElementOf<Source> nth_element(const Source& input, detail::Count n) {
    detail::ElementOf<Source> result{};
    detail::nth_to_host(input, n, &result);
    return result;
}

/// Leaves it in a view of one element. If a counted() input is too short, a DataError follows. Does not wait.
template <detail::Arithmetic T, detail::InputOf<T> Source>
void nth_element(const Source& input, detail::Count n, const BufferView<T>& result) {
    detail::nth_on_device(input, n, result);
}

}  // namespace clkit
