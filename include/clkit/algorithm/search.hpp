/// @file
/// Finding many needles in keys that are in the ascending order of sort(), where NaNs come last.
#pragma once

#include <clkit/algorithm/input.hpp>

#include <cstdint>

namespace clkit {

namespace detail {

enum class Bound { lower, upper };

void find_bounds(Bound bound, const Input& keys, const Input& needles, const Elements& places);

}  // namespace detail

/// Sets `places[i]` to the number of keys that are less than `needles[i]`. Does not wait.
template <detail::ArithmeticInput Keys, detail::InputOf<detail::ElementOf<Keys>> Needles>
void lower_bound(const Keys& keys, const Needles& needles, const BufferView<std::uint32_t>& places) {
    detail::find_bounds(detail::Bound::lower, keys, needles, places);
}

/// Sets `places[i]` to the number of keys that are not greater than `needles[i]`. Does not wait.
template <detail::ArithmeticInput Keys, detail::InputOf<detail::ElementOf<Keys>> Needles>
void upper_bound(const Keys& keys, const Needles& needles, const BufferView<std::uint32_t>& places) {
    detail::find_bounds(detail::Bound::upper, keys, needles, places);
}

}  // namespace clkit
