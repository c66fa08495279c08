/// @file
/// Work on runs of equal neighbouring keys, which are equal as they are for sort(). An input is a buffer, a
/// view or an Expression.
///
/// Each function writes the first key of each run to the start of `distinct`. It either waits and returns the
/// number of runs, or enqueues and leaves that in `count`. If the runs do not all fit, it writes and counts
/// those that do, and a DataError follows.
#pragma once

#include <clkit/algorithm/expression.hpp>
#include <clkit/algorithm/operator.hpp>
#include <clkit/core/data_error.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace clkit {

namespace detail {

template <class T>
concept RunKey = std::integral<T> || std::same_as<T, float> || std::same_as<T, double>;

/// Without a `count`, these wait and return it.
std::size_t reduce_runs(const Combination& combination, const Input& keys, const Input& values,
                        const Elements& distinct, const Elements& totals,
                        const std::optional<Elements>& count);
std::size_t measure_runs(const Input& keys, const Elements& distinct, const std::optional<Elements>& lengths,
                         const std::optional<Elements>& count);

}  // namespace detail

/// Writes the sum of each run's values to `totals`, which has the size of `distinct`.
template <detail::RunKey Key, detail::Arithmetic T, detail::InputOf<Key> Keys, detail::InputOf<T> Values>
[[nodiscard]] std::size_t reduce_by_key(const Keys& keys, const Values& values,
                                        const BufferView<Key>& distinct, const BufferView<T>& totals) {
    return detail::reduce_runs(detail::Reduction::sum, keys, values, distinct, totals, {});
}

template <detail::RunKey Key, detail::Arithmetic T, detail::InputOf<Key> Keys, detail::InputOf<T> Values>
void reduce_by_key(const Keys& keys, const Values& values, const BufferView<Key>& distinct,
                   const BufferView<T>& totals, const BufferView<std::uint32_t>& count) {
    detail::reduce_runs(detail::Reduction::sum, keys, values, distinct, totals, count);
}

/// The same with `combine` in place of +.
template <detail::RunKey Key, class T, detail::InputOf<Key> Keys, detail::InputOf<T> Values>
[[nodiscard]] std::size_t reduce_by_key(const Keys& keys, const Values& values,
                                        const BufferView<Key>& distinct, const BufferView<T>& totals,
                                        const Operator<T>& combine) {
    return detail::reduce_runs(monoid_of(combine), keys, values, distinct, totals, {});
}

template <detail::RunKey Key, class T, detail::InputOf<Key> Keys, detail::InputOf<T> Values>
void reduce_by_key(const Keys& keys, const Values& values, const BufferView<Key>& distinct,
                   const BufferView<T>& totals, const BufferView<std::uint32_t>& count,
                   const Operator<T>& combine) {
    detail::reduce_runs(monoid_of(combine), keys, values, distinct, totals, count);
}

/// Writes the length of each run to `lengths`, which has the size of `distinct`.
template <detail::RunKey Key, detail::InputOf<Key> Keys>
[[nodiscard]] std::size_t run_lengths(const Keys& keys, const BufferView<Key>& distinct,
                                      const BufferView<std::uint32_t>& lengths) {
    return detail::measure_runs(keys, distinct, lengths, {});
}

template <detail::RunKey Key, detail::InputOf<Key> Keys>
void run_lengths(const Keys& keys, const BufferView<Key>& distinct, const BufferView<std::uint32_t>& lengths,
                 const BufferView<std::uint32_t>& count) {
    detail::measure_runs(keys, distinct, lengths, count);
}

/// Writes only the keys.
template <detail::RunKey Key, detail::InputOf<Key> Keys>
[[nodiscard]] std::size_t unique(const Keys& keys, const BufferView<Key>& distinct) {
    return detail::measure_runs(keys, distinct, {}, {});
}

template <detail::RunKey Key, detail::InputOf<Key> Keys>
void unique(const Keys& keys, const BufferView<Key>& distinct, const BufferView<std::uint32_t>& count) {
    detail::measure_runs(keys, distinct, {}, count);
}

}  // namespace clkit
