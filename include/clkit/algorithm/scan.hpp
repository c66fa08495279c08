/// @file
/// Running sums, in the type of the output, which may be wider than that of the input. Integers wrap around;
/// floating-point results have the same bits on every run.
///
/// With SegmentOptions::segments, a scan starts again with each segment, and writes nothing outside them.
#pragma once

#include <clkit/algorithm/input.hpp>
#include <clkit/algorithm/operator.hpp>
#include <clkit/algorithm/segments.hpp>

#include <type_traits>

namespace clkit {

namespace detail {

enum class ScanKind { inclusive, exclusive };

/// `initial` points to one element, or is null for the identity.
void scan_elements(ScanKind kind, const Combination& combination, const Input& input, const Elements& output,
                   const void* initial);
void scan_segments(ScanKind kind, const Combination& combination, const Input& input, const Elements& output,
                   const Segments& segments);

inline void scan(ScanKind kind, const Combination& combination, const Input& input, const Elements& output,
                 const SegmentOptions& options) {
    options.segments.offsets ? scan_segments(kind, combination, input, output, options.segments)
                             : scan_elements(kind, combination, input, output, nullptr);
}

}  // namespace detail

/// Sets `output[i]` to `input[0] + ... + input[i]`. The two may be the same view. Does not wait.
template <detail::Arithmetic T, detail::SummandsOf<T> Source>
void inclusive_scan(const Source& input, const BufferView<T>& output, const SegmentOptions& options = {}) {
    detail::scan(detail::ScanKind::inclusive, detail::Reduction::sum, input, output, options);
}

/// Sets `output[i]` to `initial + input[0] + ... + input[i - 1]`. `output` may have one element more than
/// `input`, and then ends with the total. The two may start at the same element. Does not wait.
template <detail::Arithmetic T, detail::SummandsOf<T> Source>
void exclusive_scan(const Source& input, const BufferView<T>& output, std::type_identity_t<T> initial = {}) {
    detail::scan_elements(detail::ScanKind::exclusive, detail::Reduction::sum, input, output, &initial);
}

/// The same from 0 in each segment.
template <detail::Arithmetic T, detail::SummandsOf<T> Source>
void exclusive_scan(const Source& input, const BufferView<T>& output, const SegmentOptions& options) {
    detail::scan(detail::ScanKind::exclusive, detail::Reduction::sum, input, output, options);
}

/// An inclusive scan with `combine` in place of +.
template <class T, detail::InputOf<T> Source>
void inclusive_scan(const Source& input, const BufferView<T>& output, const Operator<T>& combine,
                    const SegmentOptions& options = {}) {
    detail::scan(detail::ScanKind::inclusive, monoid_of(combine), input, output, options);
}

/// An exclusive scan with `combine` in place of +, which starts from its identity.
template <class T, detail::InputOf<T> Source>
void exclusive_scan(const Source& input, const BufferView<T>& output, const Operator<T>& combine,
                    const SegmentOptions& options = {}) {
    detail::scan(detail::ScanKind::exclusive, monoid_of(combine), input, output, options);
}

}  // namespace clkit
