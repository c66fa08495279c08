// Interpolating each new pixel by itself, which warps and the simplest resizes share.
#pragma once

#include <clkit/image/geometry.hpp>

#include "core/builtin/defaults/shapes.hpp"
#include "image/common/filter.hpp"

namespace clkit::detail {

constexpr int warp_fraction_bits = 32;

/// A destination's size, the source position of its top left pixel's centre, and the steps from one pixel to
/// the next. Positions have warp_fraction_bits after the point.
struct SampleGrid {
    std::size_t width;
    std::size_t height;
    cl_long2 origin;
    cl_long2 column_step;
    cl_long2 row_step;
};

/// Positions and their differences must fit the bits before the point.
constexpr int max_source_distance = 1 << 29;

/// As in kernels/image/geometry/warp.cl.
enum class WarpMap { affine, perspective, image };

/// A kernel of that file, with the range for a result of some size.
struct WarpLaunch {
    Kernel kernel;
    Range range;
};

WarpLaunch plan_warp(const Context& context, WarpMap map, Interpolation method, Border border, Tiling tiling,
                     const Dimensions& result);

/// @throws ArgumentError for a method that is for resizing only.
void check_warp_method(std::string_view function, Interpolation method);

/// Whether the map turns rows into columns, more than not.
bool transposes(const Affine& transform);

/// The maps' own inverse(), with another function's name in its errors.
Affine inverse_of(std::string_view function, const Affine& map);
Perspective inverse_of(std::string_view function, const Perspective& map);

void interpolate(const FilterImages& images, const SampleGrid& grid, Interpolation method, Border border,
                 const Tiling& tiling);

}  // namespace clkit::detail
