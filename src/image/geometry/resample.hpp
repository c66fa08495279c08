// Resizing through tables of weights.
#pragma once

#include <clkit/image/geometry.hpp>

#include "image/common/filter.hpp"

namespace clkit::detail {

/// Mirrors the struct in kernels/image/geometry/resize_axis.cl.
struct Axis {
    cl_long offset;
    cl_ulong table;
    cl_int method;
    cl_int from;
    cl_int to;
    cl_int taps;
    cl_int source_half;
    cl_int new_half;

    [[nodiscard]] std::size_t table_end() const { return table + static_cast<std::size_t>(1 + taps) * to; }

    /// The most source pixels that `count` new ones in a row need.
    [[nodiscard]] std::size_t span(std::size_t count) const {
        return divide_rounding_up((count - 1) * new_half, source_half) + taps;
    }

    /// The first source pixel of a new one, as the device's tables have it. It may lie beyond the source.
    [[nodiscard]] std::int64_t first_tap(std::int64_t index) const;

    /// The axis from some of the source's pixels to some of the new ones, which keep their weights.
    [[nodiscard]] Axis part(std::size_t source_start, std::size_t source_count, std::size_t start,
                            std::size_t count) const;
};

struct ResizeAxes {
    Axis across;
    Axis down;
    bool is_anti_ringing;
};

/// For sizes that are not empty.
ResizeAxes resize_axes(const Dimensions& from, const Dimensions& to, Interpolation method);

/// An axis of `length` pixels, divided into `cells` equal cells, with `margin` more beyond each end.
struct CellAxis {
    std::size_t length;
    std::size_t cells;
    std::size_t margin;

    [[nodiscard]] std::size_t all_cells() const { return cells + 2 * margin; }
    /// Such an axis is left as it is.
    [[nodiscard]] bool has_pixel_cells() const { return cells == length; }
};

/// From pixels to cells or back, by a cubic B-spline. Each way blurs with a variance of a third of a cell's
/// length squared.
ResizeAxes spline_axes(const CellAxis& across, const CellAxis& down, bool to_cells);

/// With `weighs_border`, taps beyond the source get no weight.
BufferView<const float> make_tables(const Context& context, const ResizeAxes& axes,
                                    bool weighs_border = false);

void resample(const FilterImages& images, const ResizeAxes& axes, Border border);

inline bool is_area_halving(const Dimensions& from, const Dimensions& to, Interpolation method) {
    return method == Interpolation::area && from == Dimensions{2 * to.width, 2 * to.height};
}

/// The size that Interpolation::photo first shrinks to with a triangle, or `from` if it takes one step.
Dimensions first_photo_step(const Dimensions& from, const Dimensions& to);

}  // namespace clkit::detail
