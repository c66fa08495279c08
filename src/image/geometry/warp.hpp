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

void interpolate(const FilterImages& images, const SampleGrid& grid, Interpolation method, Border border,
                 const Tiling& tiling);

}  // namespace clkit::detail
