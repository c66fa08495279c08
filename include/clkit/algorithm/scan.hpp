/// @file
/// Running sums. Integers wrap around; floating-point results have the same bits on every run.
/// An input is a buffer, a view or an Expression.
#pragma once

#include <clkit/algorithm/expression.hpp>
#include <clkit/algorithm/operator.hpp>

#include <type_traits>

namespace clkit {

namespace detail {

enum class ScanKind { inclusive, exclusive };

/// `initial` points to one element.
void scan_elements(ScanKind kind, const Combination& combination, const Input& input, const Elements& output,
                   const void* initial);

}  // namespace detail

/// Sets `output[i]` to `input[0] + ... + input[i]`. The two may be the same view. Does not wait.
template <detail::Arithmetic T, detail::InputOf<T> Source>
void inclusive_scan(const Source& input, const BufferView<T>& output) {
    const T zero{};
    detail::scan_elements(detail::ScanKind::inclusive, detail::Reduction::sum, input, output, &zero);
}

/// Sets `output[i]` to `initial + input[0] + ... + input[i - 1]`. `output` may have one element more than
/// `input`, and then ends with the total. The two may start at the same element. Does not wait.
template <detail::Arithmetic T, detail::InputOf<T> Source>
void exclusive_scan(const Source& input, const BufferView<T>& output, std::type_identity_t<T> initial = {}) {
    detail::scan_elements(detail::ScanKind::exclusive, detail::Reduction::sum, input, output, &initial);
}

/// An inclusive scan with `combine` in place of +.
template <class T, detail::InputOf<T> Source>
void inclusive_scan(const Source& input, const BufferView<T>& output, const Operator<T>& combine) {
    const detail::Monoid& monoid = monoid_of(combine);
    detail::scan_elements(detail::ScanKind::inclusive, monoid, input, output, monoid.identity.data());
}

/// An exclusive scan with `combine` in place of +, which starts from its identity.
template <class T, detail::InputOf<T> Source>
void exclusive_scan(const Source& input, const BufferView<T>& output, const Operator<T>& combine) {
    const detail::Monoid& monoid = monoid_of(combine);
    detail::scan_elements(detail::ScanKind::exclusive, monoid, input, output, monoid.identity.data());
}

}  // namespace clkit
