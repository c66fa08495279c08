// Filters that treat every pixel of a rectangle alike, at a cost that does not grow with it.
#pragma once

#include <clkit/image/radius.hpp>

#include "image/filter/separable.hpp"

#include <string_view>
#include <vector>

namespace clkit::detail {

std::vector<float> equal_weights(int radius);

/// The mean, minimum or maximum of a rectangle of any size. Checks the radius and the images.
void filter_box(std::string_view function, const ImageBuffer& source, ImageBuffer& destination, Radius radius,
                Combine combine, Border border);

}  // namespace clkit::detail
