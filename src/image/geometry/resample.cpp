#include "image/geometry/resample.hpp"

#include "core/builtin/tuning.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <numeric>

namespace clkit::detail {
namespace {

/// Narrower tiles spend more on their margins than two passes would cost.
constexpr std::size_t min_resize_tile_columns = 8;

/// The most taps that a work-item adds up at once, which bounds its rounding error and its time.
constexpr int max_resize_taps = 1024;

constexpr std::size_t resize_table_group_size = 64;

/// A CPU reads this many weights at once, also at both ends of the tables.
constexpr std::size_t resize_table_padding = 16;

/// `photo` shrinks an axis by up to this factor in one step. Beyond it, a triangle first shrinks the axis to
/// half as many times its new length, which costs less and takes little of the detail that remains.
constexpr std::size_t max_photo_factor = 8;

constexpr int photo_tap_step = 4;

/// As in kernels/image/geometry/interpolation.cl.
constexpr cl_int b_spline_method = 6;

struct Plan : ResizeAxes {
    BufferView<const float> tables;
    Border border;

    [[nodiscard]] BuildOptions options() const {
        return border_options(border).define("ANTI_RINGING", is_anti_ringing ? 1 : 0);
    }
};

/// Of a method that has a curve, in pixels of the coarser image.
int curve_radius(Interpolation method) {
    return method == Interpolation::bilinear ? 1 : method == Interpolation::lanczos ? 3 : 2;
}

std::size_t count_taps(Interpolation method, std::size_t from, std::size_t to) {
    const auto within = [&](std::size_t radius) {
        return divide_rounding_up(2 * radius * std::max(from, to), to);
    };
    switch (method) {
        case Interpolation::bilinear:
        case Interpolation::bicubic:
        case Interpolation::lanczos: return within(curve_radius(method));
        // The taps lie evenly around the centre. Each count has a kernel of its own, so there are few counts.
        case Interpolation::photo: {
            constexpr std::size_t few = 12;
            const std::size_t step = within(2) <= few ? photo_tap_step / 2 : photo_tap_step;
            return divide_rounding_up(within(2), step) * step;
        }
        // A new pixel starts at a multiple of the common divisor, so at worst that far before a source pixel
        // ends.
        case Interpolation::area: return divide_rounding_up(from + to - std::gcd(from, to), to);
        default: return 1;
    }
}

Axis plan_axis(Interpolation method, std::size_t from, std::size_t to) {
    method = from == to ? Interpolation::nearest : method;
    return {.method = static_cast<cl_int>(method),
            .from = static_cast<cl_int>(from),
            .to = static_cast<cl_int>(to),
            .taps = static_cast<cl_int>(count_taps(method, from, to)),
            .source_half = static_cast<cl_int>(to),
            .new_half = static_cast<cl_int>(from)};
}

Axis spline_axis(const CellAxis& cells, bool to_cells) {
    // A B-spline reaches as far as the bicubic curve does.
    Axis axis = to_cells ? plan_axis(Interpolation::bicubic, cells.length, cells.cells)
                         : plan_axis(Interpolation::bicubic, cells.cells, cells.length);
    if (!cells.has_pixel_cells()) {
        axis.method = b_spline_method;
        (to_cells ? axis.to : axis.from) = static_cast<cl_int>(cells.all_cells());
        axis.offset = (to_cells ? -2 : 2) * static_cast<cl_long>(cells.margin * cells.length);
    }
    return axis;
}

ResizeAxes with_table_places(ResizeAxes axes) {
    axes.across.table = resize_table_padding;
    axes.down.table = axes.across.table_end();
    return axes;
}

/// The most new pixels whose taps fit a line, in whole rounds of the work-items where possible.
std::size_t columns_per_line(const Axis& across, const ResizeShape& shape) {
    if (across.taps > shape.line_length) {
        return 0;
    }
    const std::uint64_t room = shape.line_length - across.taps;
    const std::size_t columns =
        std::min<std::uint64_t>(room * across.source_half / across.new_half + 1, shape.lines.columns);
    return columns < shape.lines.group_columns ? columns : columns - columns % shape.lines.group_columns;
}

void resize_in_lines(const FilterImages& images, const Plan& plan, ResizeShape shape) {
    const bool unrolls = plan.across.taps == plan.down.taps &&
                         (plan.is_anti_ringing || plan.down.taps <= shape.max_unrolled_taps);
    const Kernel kernel = fitted_kernel(shape.lines, [&](const Tiling& tried) {
        return builtin_kernel(images.context(), "image/geometry/resize_lines.cl", "resize",
                              tried.options(plan.options()
                                                .define("LINE_LENGTH", shape.line_length)
                                                .define("TAPS", unrolls ? plan.down.taps : 0)));
    });
    Tiling tiling = shape.lines;
    tiling.columns = columns_per_line(plan.across, shape);
    kernel(tiling.covering(plan.across.to, plan.down.to), images.source, images.destination, plan.tables,
           plan.across, plan.down, tiling.columns);
}

/// Returns the size of the result.
cl_int2 resize_axis(const FilterImages& images, const Plan& plan, bool is_down) {
    const Axis& axis = is_down ? plan.down : plan.across;
    const std::size_t width = is_down ? images.width() : axis.to;
    const std::size_t height = is_down ? axis.to : images.height();
    Tiling tiling = tuned(images.context(), defaults(images.context()).geometry.turns);
    const Kernel kernel = fitted_kernel(tiling, [&](const Tiling& tried) {
        return builtin_kernel(images.context(), "image/geometry/resize_pass.cl", "resize_axis",
                              tried.options(plan.options()));
    });
    for (int begin = 0; begin < axis.taps; begin += max_resize_taps) {
        kernel(tiling.covering(width, height), images.source, images.destination, int2(width, height),
               plan.tables, axis, is_down, begin, std::min(begin + max_resize_taps, axis.taps));
    }
    return int2(width, height);
}

void resize_in_two_passes(const FilterImages& images, const Plan& plan) {
    const std::size_t after_down = images.width() * plan.down.to;
    const std::size_t after_across = images.height() * plan.across.to;
    // The order changes a bounded result, so that keeps the order of resize_in_lines().
    const bool starts_down = after_down <= after_across || plan.is_anti_ringing;
    const BufferView<Pixel> between =
        scratch<Pixel>(images.context(), starts_down ? after_down : after_across);
    const cl_int2 size = resize_axis({images.source, between, images.size}, plan, starts_down);
    resize_axis({between, images.destination, size}, plan, !starts_down);
}

}  // namespace

// Mirrors find_first_tap() in kernels/image/geometry/resize_tables.cl.
std::int64_t Axis::first_tap(std::int64_t index) const {
    const auto kind = static_cast<Interpolation>(method);
    const std::int64_t curve_unit = std::int64_t{2} * std::max(new_half, source_half);
    const std::int64_t reach = kind == Interpolation::nearest ? 0
                               : kind == Interpolation::area  ? new_half
                               : kind == Interpolation::photo ? std::int64_t{taps - 1} * source_half
                                                              : curve_radius(kind) * curve_unit - source_half;
    const std::int64_t start = offset + (2 * index + 1) * new_half - reach;
    const std::int64_t pixel = std::int64_t{2} * source_half;
    return (start < 0 ? start - pixel + 1 : start) / pixel;
}

Axis Axis::part(std::size_t source_start, std::size_t source_count, std::size_t start,
                std::size_t count) const {
    Axis moved = *this;
    moved.offset +=
        2 * (static_cast<cl_long>(start) * new_half - static_cast<cl_long>(source_start) * source_half);
    moved.from = static_cast<cl_int>(source_count);
    moved.to = static_cast<cl_int>(count);
    return moved;
}

ResizeAxes resize_axes(const Dimensions& from, const Dimensions& to, Interpolation method) {
    const bool is_anti_ringing = method == Interpolation::photo;
    Axis across = plan_axis(method, from.width, to.width);
    Axis down = plan_axis(method, from.height, to.height);
    // Rounded sizes can give the axes different counts, which an unrolled kernel cannot take.
    if (is_anti_ringing && across.method == down.method &&
        std::abs(across.taps - down.taps) <= photo_tap_step) {
        across.taps = down.taps = std::max(across.taps, down.taps);
    }
    return with_table_places({across, down, is_anti_ringing});
}

ResizeAxes spline_axes(const CellAxis& across, const CellAxis& down, bool to_cells) {
    return with_table_places({spline_axis(across, to_cells), spline_axis(down, to_cells), false});
}

/// The tables are made on the device, since the host would take longer than a GPU's whole resize.
BufferView<const float> make_tables(const Context& context, const ResizeAxes& axes, bool weighs_border) {
    const BufferView<float> tables = scratch<float>(context, axes.down.table_end() + resize_table_padding);
    const auto items = [](const Axis& axis) {
        return axis.to * divide_rounding_up(axis.taps, max_resize_taps);
    };
    const Kernel kernel = builtin_kernel(context, "image/geometry/resize_tables.cl", "make_tables",
                                         BuildOptions{}.define("MAX_TAPS", max_resize_taps));
    kernel(Range{std::max(items(axes.across), items(axes.down)), 2}
               .local(fitting_group(kernel, resize_table_group_size), 1)
               .rounded_up(),
           tables, axes.across, axes.down, weighs_border);
    return tables;
}

void resample(const FilterImages& images, const ResizeAxes& axes, Border border) {
    // A zero border goes into the weights, unless its zeros must also widen the bounds.
    const bool weighs_border = border == Border::zero && !axes.is_anti_ringing;
    const Plan plan{axes, make_tables(images.context(), axes, weighs_border),
                    weighs_border ? Border::clamp : border};
    const GeometryDefaults& table = defaults(images.context()).geometry;
    const std::size_t width = axes.across.to;
    const ResizeShape& shape = width > images.width()       ? table.enlarge
                               : 4 * width > images.width() ? table.shrink
                                                            : table.shrink_far;
    if (columns_per_line(plan.across, shape) >= min_resize_tile_columns &&
        plan.down.taps <= shape.line_length) {
        resize_in_lines(images, plan, shape);
    } else {
        resize_in_two_passes(images, plan);
    }
}

Dimensions first_photo_step(const Dimensions& from, const Dimensions& to) {
    const auto first_step = [](std::size_t length, std::size_t last) {
        return length > max_photo_factor * last ? max_photo_factor / 2 * last : length;
    };
    return {first_step(from.width, to.width), first_step(from.height, to.height)};
}

}  // namespace clkit::detail
