/// @file
/// Resizing, cropping, flipping, turning and warping images. None of these functions waits.
#pragma once

#include <clkit/image/affine.hpp>
#include <clkit/image/border.hpp>
#include <clkit/image/image_buffer.hpp>

#include <cstddef>

namespace clkit {

enum class Interpolation {
    nearest,   ///< The pixel under the centre, unchanged.
    bilinear,  ///< 2x2 pixels.
    bicubic,   ///< 4x4 pixels, by the Catmull-Rom spline. It overshoots at edges.
    lanczos,   ///< 6x6 pixels, by a sinc of three lobes. It overshoots at edges.
    area,      ///< The mean of what the new pixel covers. For resize() only.
    /// 4x4 pixels, by a sharp cubic whose result stays within the range of the nearest pixels, so that edges
    /// get no halo. It is not linear. For resize() only.
    photo,
};

/// Stretches `source` to a new size. All methods but `nearest` antialias when they shrink.
/// @throws ArgumentError if `source` is empty and the new size is not.
[[nodiscard]] ImageBuffer resize(const ImageBuffer& source, detail::Count width, detail::Count height,
                                 Interpolation method = Interpolation::photo, Border border = Border::clamp);

/// The same to the size of `destination`, which may be `source`.
void resize(const ImageBuffer& source, ImageBuffer& destination, Interpolation method = Interpolation::photo,
            Border border = Border::clamp);

/// Whole pixels, from the top left corner (x, y).
struct Rect {
    std::size_t x = 0;
    std::size_t y = 0;
    std::size_t width = 0;
    std::size_t height = 0;
};

/// @throws ArgumentError if `rect` reaches outside `source`.
[[nodiscard]] ImageBuffer crop(const ImageBuffer& source, const Rect& rect);

/// The same into an image of the size of `rect`, or into `source`, which then takes that size.
void crop(const ImageBuffer& source, ImageBuffer& destination, const Rect& rect);

enum class Flip {
    horizontal,  ///< Swaps left and right.
    vertical,    ///< Swaps top and bottom.
};

[[nodiscard]] ImageBuffer flip(const ImageBuffer& source, Flip direction);

/// The same into an image of the same size, which may be `source`.
void flip(const ImageBuffer& source, ImageBuffer& destination, Flip direction);

/// Turns by `turns` times 90 degrees, clockwise if positive.
[[nodiscard]] ImageBuffer rotate_quarter_turns(const ImageBuffer& source, int turns);

/// The same into an image of the turned size, or into `source`, which then takes that size.
void rotate_quarter_turns(const ImageBuffer& source, ImageBuffer& destination, int turns);

/// Moves each point of `source` to where `transform` takes it, in an image of the same size. It does not
/// antialias, so resize() first to shrink by much.
/// @throws ArgumentError if `transform` is singular or not finite, or `method` is `area` or `photo`.
[[nodiscard]] ImageBuffer warp_affine(const ImageBuffer& source, const Affine& transform,
                                      Interpolation method = Interpolation::bilinear,
                                      Border border = Border::zero);

/// The same into an image of any size, which may be `source`.
void warp_affine(const ImageBuffer& source, ImageBuffer& destination, const Affine& transform,
                 Interpolation method = Interpolation::bilinear, Border border = Border::zero);

}  // namespace clkit
