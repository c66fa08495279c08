/// @file
/// Making one element of many. An input is a buffer, a view or an Expression.
/// Each function either waits and returns its result, or enqueues and leaves it in a view of one element.
#pragma once

#include <clkit/algorithm/expression.hpp>
#include <clkit/algorithm/operator.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace clkit {

namespace detail {

void reduce_on_device(const Combination& combination, const Input& input, const Elements& result);
void reduce_to_host(const Combination& combination, const Input& input, void* result);
void locate_on_device(Reduction extreme, const Input& input, const Elements& result);
std::size_t locate_to_host(Reduction extreme, const Input& input);

template <class Source>
ElementOf<Source> reduced(const Combination& combination, const Source& input) {
    std::array<std::byte, sizeof(ElementOf<Source>)> result{};
    reduce_to_host(combination, input, result.data());
    return std::bit_cast<ElementOf<Source>>(result);
}

}  // namespace detail

/// 0 for no elements. Integers wrap around; a floating-point sum has the same bits on every run.
template <detail::ArithmeticInput Source>
[[nodiscard]] detail::ElementOf<Source> sum(const Source& input) {
    return detail::reduced(detail::Reduction::sum, input);
}

template <detail::Arithmetic T, detail::InputOf<T> Source>
void sum(const Source& input, const BufferView<T>& result) {
    detail::reduce_on_device(detail::Reduction::sum, input, result);
}

// The parentheses keep the macros of <windows.h> away from these names.

/// Ignores NaNs unless there is nothing else. @throws ArgumentError if `input` is empty.
template <detail::ArithmeticInput Source>
[[nodiscard]] detail::ElementOf<Source>(min)(const Source& input) {
    return detail::reduced(detail::Reduction::minimum, input);
}

template <detail::Arithmetic T, detail::InputOf<T> Source>
void(min)(const Source& input, const BufferView<T>& result) {
    detail::reduce_on_device(detail::Reduction::minimum, input, result);
}

/// Ignores NaNs unless there is nothing else. @throws ArgumentError if `input` is empty.
template <detail::ArithmeticInput Source>
[[nodiscard]] detail::ElementOf<Source>(max)(const Source& input) {
    return detail::reduced(detail::Reduction::maximum, input);
}

template <detail::Arithmetic T, detail::InputOf<T> Source>
void(max)(const Source& input, const BufferView<T>& result) {
    detail::reduce_on_device(detail::Reduction::maximum, input, result);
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
    return detail::reduced(monoid_of(combine), input);
}

template <class T, detail::InputOf<T> Source>
void reduce(const Source& input, const BufferView<T>& result, const Operator<T>& combine) {
    detail::reduce_on_device(monoid_of(combine), input, result);
}

}  // namespace clkit
