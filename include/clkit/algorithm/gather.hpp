/// @file
/// Moving elements by their indices, which may have any integer type.
/// An index that is out of range moves nothing, and a DataError follows.
#pragma once

#include <clkit/algorithm/input.hpp>
#include <clkit/core/data_error.hpp>

namespace clkit {

namespace detail {

void gather_elements(const Input& input, const Input& indices, const Elements& output);
void scatter_elements(const Input& input, const Input& indices, const Elements& output);

}  // namespace detail

/// Sets `output[i]` to `input[indices[i]]`. Does not wait.
template <class T, detail::InputOf<T> Source, detail::IntegerInput Indices>
void gather(const Source& input, const Indices& indices, const BufferView<T>& output) {
    detail::gather_elements(input, indices, output);
}

/// Sets `output[indices[i]]` to `input[i]`. An element that different values are sent to is unspecified.
/// Does not wait.
template <class T, detail::InputOf<T> Source, detail::IntegerInput Indices>
void scatter(const Source& input, const Indices& indices, const BufferView<T>& output) {
    detail::scatter_elements(input, indices, output);
}

}  // namespace clkit
