/// @file
/// Work on runs of equal neighbouring keys, which are equal as they are for sort().
///
/// A function with a `distinct` writes the first key of each run to the start of that. It either waits and
/// returns the number of runs, or enqueues and leaves that in `count`. If the runs do not all fit, it writes
/// and counts those that do, and a DataError follows.
#pragma once

#include <clkit/algorithm/input.hpp>
#include <clkit/algorithm/operator.hpp>
#include <clkit/algorithm/scan.hpp>
#include <clkit/core/data_error.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace clkit {

namespace detail {

template <class T>
concept RunKey = std::integral<T> || std::same_as<T, float> || std::same_as<T, double>;

template <class Source>
concept KeyInput = RunKey<ElementOf<Source>>;

/// Without a `count`, these wait and return it.
std::size_t reduce_runs(const Combination& combination, const Input& keys, const Input& values,
                        const Elements& distinct, const Elements& totals,
                        const std::optional<Elements>& count);
std::size_t measure_runs(const Input& keys, const Elements& distinct, const Elements& lengths,
                         const std::optional<Elements>& count);
std::size_t select_heads(const Input& keys, const Elements& distinct, const std::optional<Elements>& count);

void scan_by_key(ScanKind kind, const Combination& combination, const Input& keys, const Input& values,
                 const Elements& output);
void find_key_offsets(const Input& keys, const Elements& offsets);

}  // namespace detail

/// Writes the sum of each run's values to `totals`, which has the size of `distinct`.
template <detail::RunKey Key, detail::Arithmetic T, detail::InputOf<Key> Keys, detail::SummandsOf<T> Values>
[[nodiscard]] std::size_t reduce_by_key(const Keys& keys, const Values& values,
                                        const BufferView<Key>& distinct, const BufferView<T>& totals) {
    return detail::reduce_runs(detail::Reduction::sum, keys, values, distinct, totals, {});
}

template <detail::RunKey Key, detail::Arithmetic T, detail::InputOf<Key> Keys, detail::SummandsOf<T> Values>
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
    return detail::select_heads(keys, distinct, {});
}

template <detail::RunKey Key, detail::InputOf<Key> Keys>
void unique(const Keys& keys, const BufferView<Key>& distinct, const BufferView<std::uint32_t>& count) {
    detail::select_heads(keys, distinct, count);
}

/// An inclusive_scan() that starts again with each run. `output` may be `values`. Does not wait.
template <detail::Arithmetic T, detail::KeyInput Keys, detail::SummandsOf<T> Values>
void inclusive_scan_by_key(const Keys& keys, const Values& values, const BufferView<T>& output) {
    detail::scan_by_key(detail::ScanKind::inclusive, detail::Reduction::sum, keys, values, output);
}

template <class T, detail::KeyInput Keys, detail::InputOf<T> Values>
void inclusive_scan_by_key(const Keys& keys, const Values& values, const BufferView<T>& output,
                           const Operator<T>& combine) {
    detail::scan_by_key(detail::ScanKind::inclusive, monoid_of(combine), keys, values, output);
}

/// An exclusive_scan() that starts again with each run. `output` may be `values`. Does not wait.
template <detail::Arithmetic T, detail::KeyInput Keys, detail::SummandsOf<T> Values>
void exclusive_scan_by_key(const Keys& keys, const Values& values, const BufferView<T>& output) {
    detail::scan_by_key(detail::ScanKind::exclusive, detail::Reduction::sum, keys, values, output);
}

template <class T, detail::KeyInput Keys, detail::InputOf<T> Values>
void exclusive_scan_by_key(const Keys& keys, const Values& values, const BufferView<T>& output,
                           const Operator<T>& combine) {
    detail::scan_by_key(detail::ScanKind::exclusive, monoid_of(combine), keys, values, output);
}

/// Sets `offsets[k]` to the number of keys that are less than k. The keys must be sorted, and those that
/// equal k are then segment k. Does not wait.
template <detail::IntegerInput Keys>
void offsets_by_key(const Keys& keys, const BufferView<std::uint32_t>& offsets) {
    detail::find_key_offsets(keys, offsets);
}

}  // namespace clkit
