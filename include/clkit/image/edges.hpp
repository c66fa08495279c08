/// @file
/// Finding and sharpening edges. Both keep each pixel's alpha, and see no edge where only alpha changes.
#pragma once

#include <clkit/image/border.hpp>
#include <clkit/image/image_buffer.hpp>

namespace clkit {

struct UnsharpOptions {
    float sigma = 1;      ///< Of the Gaussian blur: the size of the details, in pixels.
    float amount = 1;     ///< At 1, the contrast of faint details doubles.
    float threshold = 0;  ///< A channel that differs from the blur by less is left alone.
    bool linear = false;  ///< Adds `amount` times the difference from the blur, which suits data.
};

/// Sharpens by each colour's contrast with a Gaussian blur, so that edges get no black outline. No colour is
/// pushed below 0. Does not wait.
/// @throws ArgumentError if an option is negative or not finite.
[[nodiscard]] ImageBuffer unsharp_mask(const ImageBuffer& source, const UnsharpOptions& options = {},
                                       Border border = Border::clamp);

/// The same into an image of the same size, which may be `source`.
void unsharp_mask(const ImageBuffer& source, ImageBuffer& destination, const UnsharpOptions& options = {},
                  Border border = Border::clamp);

/// The length of each colour's 3x3 Sobel gradient, divided by 4 so that a step from 0 to 1 gives 1. Does not
/// wait.
[[nodiscard]] ImageBuffer sobel(const ImageBuffer& source, Border border = Border::clamp);

/// The same into an image of the same size, which may be `source`.
void sobel(const ImageBuffer& source, ImageBuffer& destination, Border border = Border::clamp);

}  // namespace clkit
