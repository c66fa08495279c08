/// @file
/// Blurring images.
#pragma once

#include <clkit/image/border.hpp>
#include <clkit/image/image_buffer.hpp>
#include <clkit/image/radius.hpp>

namespace clkit {

/// A Gaussian blur with a radius of `ceil(3 * sigma)` pixels; a sigma of 0 copies. From a sigma of 32
/// on, it is made on a coarser grid, within 0.001 for values in [0, 1]. Does not wait.
/// @throws ArgumentError if `sigma` is negative or NaN.
[[nodiscard]] ImageBuffer gaussian_blur(const ImageBuffer& source, float sigma,
                                        Border border = Border::clamp);

/// The same into an image of the same size, which may be `source`.
void gaussian_blur(const ImageBuffer& source, ImageBuffer& destination, float sigma,
                   Border border = Border::clamp);

/// The mean of the window around each pixel. Large radii all cost about the same, and a pixel has no effect
/// outside its window, however bright it is. Does not wait.
/// @throws ArgumentError if `radius` is negative.
[[nodiscard]] ImageBuffer box_blur(const ImageBuffer& source, Radius radius, Border border = Border::clamp);

/// The same into an image of the same size, which may be `source`.
void box_blur(const ImageBuffer& source, ImageBuffer& destination, Radius radius,
              Border border = Border::clamp);

}  // namespace clkit
