/// @file
/// Resizing, cropping, flipping, turning and warping images. None of these functions waits.
#pragma once

#include <clkit/image/affine.hpp>
#include <clkit/image/border.hpp>
#include <clkit/image/image_buffer.hpp>
#include <clkit/image/perspective.hpp>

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

/// Shrinks in proportion to fit within a box. It never enlarges.
/// @throws ArgumentError if a side of the box is 0.
[[nodiscard]] ImageBuffer resize_to_fit(const ImageBuffer& source, detail::Count width, detail::Count height,
                                        Interpolation method = Interpolation::photo,
                                        Border border = Border::clamp);

/// Keeps the largest part around the middle that has the box's proportions, and resizes that to the box.
/// @throws ArgumentError if a side of the box is 0, or `source` is empty.
[[nodiscard]] ImageBuffer resize_to_fill(const ImageBuffer& source, detail::Count width, detail::Count height,
                                         Interpolation method = Interpolation::photo,
                                         Border border = Border::clamp);

/// The same to the size of `destination`, which may be `source`.
void resize_to_fill(const ImageBuffer& source, ImageBuffer& destination,
                    Interpolation method = Interpolation::photo, Border border = Border::clamp);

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

/// Turns clockwise, into an image that just holds the result. Quarter turns are exact.
/// @throws ArgumentError if `degrees` is not finite, or `method` is `area` or `photo` for another angle.
[[nodiscard]] ImageBuffer rotate(const ImageBuffer& source, double degrees,
                                 Interpolation method = Interpolation::bilinear,
                                 Border border = Border::zero);

/// Moves each point of `source` to where `transform` takes it, in an image of the same size. It does not
/// antialias, so resize() first to shrink by much.
/// @throws ArgumentError if `transform` is singular or not finite, or `method` is `area` or `photo`.
[[nodiscard]] ImageBuffer warp_affine(const ImageBuffer& source, const Affine& transform,
                                      Interpolation method = Interpolation::bilinear,
                                      Border border = Border::zero);

/// The same into an image of any size, which may be `source`.
void warp_affine(const ImageBuffer& source, ImageBuffer& destination, const Affine& transform,
                 Interpolation method = Interpolation::bilinear, Border border = Border::zero);

/// Like warp_affine(). What lies beyond the horizon is transparent.
[[nodiscard]] ImageBuffer warp_perspective(const ImageBuffer& source, const Perspective& transform,
                                           Interpolation method = Interpolation::bilinear,
                                           Border border = Border::zero);

/// The same into an image of any size, which may be `source`.
void warp_perspective(const ImageBuffer& source, ImageBuffer& destination, const Perspective& transform,
                      Interpolation method = Interpolation::bilinear, Border border = Border::zero);

/// Both count from the source's top left corner.
enum class MapUnits {
    pixels,     ///< The first pixel's centre is (0.5, 0.5).
    fractions,  ///< The bottom right corner is (1, 1).
};

/// Each pixel comes from the position in `source` that `map` holds for it: x in red, and y in green. It is
/// transparent where that is NaN. The result has the size of `map`.
/// @throws ArgumentError if `method` is `area` or `photo`.
[[nodiscard]] ImageBuffer remap(const ImageBuffer& source, const ImageBuffer& map,
                                Interpolation method = Interpolation::bilinear, Border border = Border::zero,
                                MapUnits units = MapUnits::pixels);

/// The same into an image of the size of `map`, which may be either input.
void remap(const ImageBuffer& source, ImageBuffer& destination, const ImageBuffer& map,
           Interpolation method = Interpolation::bilinear, Border border = Border::zero,
           MapUnits units = MapUnits::pixels);

}  // namespace clkit
