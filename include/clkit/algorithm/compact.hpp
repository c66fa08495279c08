/// @file
/// Keeping the elements that are flagged, or putting them first.
#pragma once

#include <clkit/algorithm/input.hpp>
#include <clkit/core/data_error.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>

namespace clkit {

namespace detail {

enum class Unflagged { dropped, appended };

/// Without a `count`, it waits and returns that.
std::size_t select_flagged(Unflagged rest, const Input& input, const Input& flags, const Elements& output,
                           const std::optional<Elements>& count);

}  // namespace detail

/// Copies the elements of `input` whose flag is not 0 to the start of `output`, in order, and sets the one
/// element of `count` to their number, ready for counted(). The rest of `output` stays untouched.
/// If they do not all fit, it copies and counts those that do, and a DataError follows. Does not wait.
template <class T, detail::InputOf<T> Source, detail::IntegerInput Flags>
void compact(const Source& input, const Flags& flags, const BufferView<T>& output,
             const BufferView<std::uint32_t>& count) {
    detail::select_flagged(detail::Unflagged::dropped, input, flags, output, count);
}

/// The same, but waits and returns the number.
template <class T, detail::InputOf<T> Source, detail::IntegerInput Flags>
[[nodiscard]] std::size_t compact(const Source& input, const Flags& flags, const BufferView<T>& output) {
    return detail::select_flagged(detail::Unflagged::dropped, input, flags, output, {});
}

/// Like compact(), but the other elements follow, also in order. `output` has the size of `input`.
template <class T, detail::InputOf<T> Source, detail::IntegerInput Flags>
void partition(const Source& input, const Flags& flags, const BufferView<T>& output,
               const BufferView<std::uint32_t>& count) {
    detail::select_flagged(detail::Unflagged::appended, input, flags, output, count);
}

/// The same, but waits and returns the number of flagged elements.
template <class T, detail::InputOf<T> Source, detail::IntegerInput Flags>
std::size_t partition(const Source& input, const Flags& flags, const BufferView<T>& output) {
    return detail::select_flagged(detail::Unflagged::appended, input, flags, output, {});
}

}  // namespace clkit
