/// @file
/// Keeping the elements that are flagged. An input is a buffer, a view or an Expression.
#pragma once

#include <clkit/algorithm/expression.hpp>
#include <clkit/core/data_error.hpp>

#include <cstddef>
#include <cstdint>

namespace clkit {

namespace detail {

void compact_on_device(const Input& input, const Input& flags, const Elements& output, const Elements& count);
std::size_t compact_to_host(const Input& input, const Input& flags, const Elements& output);

}  // namespace detail

/// Copies the elements of `input` whose flag is not 0 to the start of `output`, in order, and sets the one
/// element of `count` to their number, ready for SortOptions::count. The rest of `output` stays untouched.
/// If they do not all fit, it copies and counts those that do, and a DataError follows. Does not wait.
template <class T, detail::InputOf<T> Source, detail::IntegerInput Flags>
void compact(const Source& input, const Flags& flags, const BufferView<T>& output,
             const BufferView<std::uint32_t>& count) {
    detail::compact_on_device(input, flags, output, count);
}

/// The same, but waits and returns the number.
template <class T, detail::InputOf<T> Source, detail::IntegerInput Flags>
[[nodiscard]] std::size_t compact(const Source& input, const Flags& flags, const BufferView<T>& output) {
    return detail::compact_to_host(input, flags, output);
}

}  // namespace clkit
