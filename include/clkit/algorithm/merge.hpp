/// @file
/// Merging two inputs that are in the ascending order of sort(). Of equal keys, those of `a` come first.
#pragma once

#include <clkit/algorithm/input.hpp>

#include <cstdint>
#include <optional>

namespace clkit {

namespace detail {

/// Two inputs, and where they go.
struct Confluence {
    Input a;
    Input b;
    Elements output;
};

void merge_records(const Confluence& keys, const std::optional<Confluence>& values,
                   const std::optional<BufferView<std::uint32_t>>& count);

}  // namespace detail

/// `output` has the size of both inputs together. `count` gets the number of results, for inputs that are
/// counted(). Does not wait.
template <detail::Arithmetic Key, detail::InputOf<Key> A, detail::InputOf<Key> B>
void merge(const A& a, const B& b, const BufferView<Key>& output,
           const std::optional<BufferView<std::uint32_t>>& count = {}) {
    detail::merge_records({a, b, output}, std::nullopt, count);
}

/// The same with values, each of which moves with its key.
template <detail::Arithmetic Key, class Value, detail::InputOf<Key> A, detail::InputOf<Value> AValues,
          detail::InputOf<Key> B, detail::InputOf<Value> BValues>
void merge(const A& a, const AValues& a_values, const B& b, const BValues& b_values,
           const BufferView<Key>& output, const BufferView<Value>& output_values,
           const std::optional<BufferView<std::uint32_t>>& count = {}) {
    detail::merge_records({a, b, output}, detail::Confluence{a_values, b_values, output_values}, count);
}

}  // namespace clkit
