// What the tests of images share.
#pragma once

#include "reference/filter.hpp"

#include <array>
#include <limits>

namespace test {

namespace reference = clkit::reference;

using reference::Color;
using reference::Image;
using reference::max_error;
// Color is a std::array, so lookup by argument does not find these.
using reference::operator+;
using reference::operator*;

inline constexpr std::array borders{clkit::Border::clamp, clkit::Border::mirror, clkit::Border::wrap,
                                    clkit::Border::zero};

inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
inline constexpr float infinity = std::numeric_limits<float>::infinity();

}  // namespace test
