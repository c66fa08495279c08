// The input of the image workloads. It is noise that repeats, so that the reference's result for a small
// image tells every pixel of a large one's.
#pragma once

#include "common/values.hpp"
#include "reference/image.hpp"

#include <functional>

namespace clkit::tool {

/// A prime, so that no kernel's tile is a multiple of it.
constexpr int noise_period = 131;

reference::Image periodic_image(Size size);

/// What `filter` gives for periodic_image(size). It must clamp at the border, and reach no further than
/// noise_period.
reference::Image filter_periodic_image(
    Size size, const std::function<reference::Image(const reference::Image&)>& filter);

}  // namespace clkit::tool
