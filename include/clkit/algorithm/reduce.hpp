/// @file
/// Making one element of many.
/// Each function either waits and returns its result, or enqueues and leaves it in a view of one element.
/// With SegmentOptions::segments, that view has an element for each segment.
#pragma once

#include <clkit/algorithm/input.hpp>
#include <clkit/algorithm/operator.hpp>
#include <clkit/algorithm/segments.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace clkit {

namespace detail {

void reduce_on_device(const Combination& combination, const Input& input, const Elements& result,
                      const Segments& segments);
void reduce_to_host(const Combination& combination, const Input& input, const ElementType& type,
                    void* result);
void locate_on_device(Reduction extreme, const Input& input, const Elements& result);
std::size_t locate_to_host(Reduction extreme, const Input& input);

template <class T>
T reduced(const Combination& combination, const Input& input) {
    std::array<std::byte, sizeof(T)> result{};
    reduce_to_host(combination, input, element_type_of<T>(), result.data());
    return std::bit_cast<T>(result);
}

/// A few hundred bytes would overflow a sum of their own type.
template <class T>
using NaturalSum = std::conditional_t<sizeof(T) >= sizeof(std::uint32_t), T,
                                      std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;

}  // namespace detail

/// 0 for no elements. Integers wrap around; a floating-point sum has the same bits on every run.
/// It has the type of the elements, or 64 bits if they have 8 or 16.
template <detail::ArithmeticInput Source>
[[nodiscard]] detail::NaturalSum<detail::ElementOf<Source>> sum(const Source& input) {
    return detail::reduced<detail::NaturalSum<detail::ElementOf<Source>>>(detail::Reduction::sum, input);
}

/// In a type that holds every element, as in `sum<double>(floats)`.
template <detail::Arithmetic T, detail::SummandsOf<T> Source>
[[nodiscard]] std::remove_const_t<T> sum(const Source& input) {
    return detail::reduced<std::remove_const_t<T>>(detail::Reduction::sum, input);
}

/// In the type of `result`, which may be wider than that of the elements.
template <detail::Arithmetic T, detail::SummandsOf<T> Source>
void sum(const Source& input, const BufferView<T>& result, const SegmentOptions& options = {}) {
    detail::reduce_on_device(detail::Reduction::sum, input, result, options.segments);
}

// The parentheses keep the macros of <windows.h> away from these names.

/// Ignores NaNs unless there is nothing else. @throws ArgumentError if `input` is empty.
template <detail::ArithmeticInput Source>
[[nodiscard]] detail::ElementOf<Source>(min)(const Source& input) {
    return detail::reduced<detail::ElementOf<Source>>(detail::Reduction::minimum, input);
}

template <detail::Arithmetic T, detail::InputOf<T> Source>
void(min)(const Source& input, const BufferView<T>& result, const SegmentOptions& options = {}) {
    detail::reduce_on_device(detail::Reduction::minimum, input, result, options.segments);
}

/// Ignores NaNs unless there is nothing else. @throws ArgumentError if `input` is empty.
template <detail::ArithmeticInput Source>
[[nodiscard]] detail::ElementOf<Source>(max)(const Source& input) {
    return detail::reduced<detail::ElementOf<Source>>(detail::Reduction::maximum, input);
}

template <detail::Arithmetic T, detail::InputOf<T> Source>
void(max)(const Source& input, const BufferView<T>& result, const SegmentOptions& options = {}) {
    detail::reduce_on_device(detail::Reduction::maximum, input, result, options.segments);
}

/// The index of the first element that equals min(), or 0 if all are NaN.
/// @throws ArgumentError if `input` is empty.
template <detail::ArithmeticInput Source>
[[nodiscard]] std::size_t argmin(const Source& input) {
    return detail::locate_to_host(detail::Reduction::minimum, input);
}

template <detail::ArithmeticInput Source>
void argmin(const Source& input, const BufferView<std::uint32_t>& result) {
    detail::locate_on_device(detail::Reduction::minimum, input, result);
}

/// The index of the first element that equals max(), or 0 if all are NaN.
/// @throws ArgumentError if `input` is empty.
template <detail::ArithmeticInput Source>
[[nodiscard]] std::size_t argmax(const Source& input) {
    return detail::locate_to_host(detail::Reduction::maximum, input);
}

template <detail::ArithmeticInput Source>
void argmax(const Source& input, const BufferView<std::uint32_t>& result) {
    detail::locate_on_device(detail::Reduction::maximum, input, result);
}

/// Combines the elements in their order. It gives the operator's identity for no elements.
template <class T, detail::InputOf<T> Source>
[[nodiscard]] T reduce(const Source& input, const Operator<T>& combine) {
    return detail::reduced<T>(monoid_of(combine), input);
}

template <class T, detail::InputOf<T> Source>
void reduce(const Source& input, const BufferView<T>& result, const Operator<T>& combine,
            const SegmentOptions& options = {}) {
    detail::reduce_on_device(monoid_of(combine), input, result, options.segments);
}

}  // namespace clkit
