// Resizing, warping and rearranging.
#pragma once

#include <clkit/image/geometry.hpp>

#include "reference/image.hpp"

#include <optional>

namespace clkit::reference {

Image resized(const Image& image, int width, int height, Interpolation method, Border border);

/// From a point of the result to one of the source, or to nothing for a transparent pixel.
using PointMap = std::function<std::optional<Point>(const Point&)>;

Image remapped(const Image& image, int width, int height, const PointMap& back, Interpolation method,
               Border border);

/// `back` takes a point of the result to the source, so that nothing here relies on Affine::inverse().
Image warped(const Image& image, int width, int height, const Affine& back, Interpolation method,
             Border border);

Image cropped(const Image& image, const Rect& rect);
Image flipped(const Image& image, Flip direction);
Image turned_clockwise(const Image& image);

}  // namespace clkit::reference
