#include <clkit/algorithm/copy.hpp>
#include <clkit/image/geometry.hpp>

#include "core/builtin/tuning.hpp"
#include "image/common/allocate.hpp"
#include "image/geometry/warp.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <optional>

namespace clkit {
namespace {

using namespace detail;

/// Narrower tiles spend more on their margins than two passes would cost.
constexpr std::size_t min_resize_tile_columns = 8;

/// The most taps that a work-item adds up at once, which bounds its rounding error and its time.
constexpr int max_resize_taps = 1024;

constexpr std::size_t resize_table_group_size = 64;

/// A CPU reads this many weights at once, also at the end of the tables.
constexpr std::size_t resize_table_padding = 4;

/// `photo` shrinks an axis by up to this factor in one step. Beyond it, a triangle first shrinks the axis to
/// half as many times its new length, which costs less and takes little of the detail that remains.
constexpr std::size_t max_photo_factor = 8;

constexpr int photo_tap_step = 4;

/// Mirrors the struct in kernels/image/geometry/resize_axis.cl.
struct Axis {
    Interpolation method;
    cl_int from;
    cl_int to;
    cl_int taps;
    cl_ulong table;

    [[nodiscard]] std::size_t table_end() const { return table + static_cast<std::size_t>(1 + taps) * to; }
};

struct Plan {
    Axis across;
    Axis down;
    BufferView<const float> tables;
    Border border;
    bool is_anti_ringing;

    [[nodiscard]] BuildOptions options() const {
        return border_options(border).define("ANTI_RINGING", is_anti_ringing ? 1 : 0);
    }
};

std::size_t count_taps(Interpolation method, std::size_t from, std::size_t to) {
    const auto within = [&](std::size_t radius) {
        return divide_rounding_up(2 * radius * std::max(from, to), to);
    };
    switch (method) {
        case Interpolation::bilinear: return within(1);
        case Interpolation::bicubic: return within(2);
        case Interpolation::lanczos: return within(3);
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
    return {method, static_cast<cl_int>(from), static_cast<cl_int>(to),
            static_cast<cl_int>(count_taps(method, from, to)), 0};
}

/// The tables are made on the device, since the host would take longer than a GPU's whole resize.
Plan make_plan(const FilterImages& images, std::size_t width, std::size_t height, Interpolation method,
               Border border) {
    const bool is_anti_ringing = method == Interpolation::photo;
    Axis across = plan_axis(method, images.width(), width);
    Axis down = plan_axis(method, images.height(), height);
    // Rounded sizes can give the axes different counts, which an unrolled kernel cannot take.
    if (is_anti_ringing && across.method == down.method &&
        std::abs(across.taps - down.taps) <= photo_tap_step) {
        across.taps = down.taps = std::max(across.taps, down.taps);
    }
    down.table = across.table_end();
    const BufferView<float> tables =
        scratch<float>(images.context(), down.table_end() + resize_table_padding);
    // A zero border goes into the weights, unless its zeros must also widen the bounds.
    const bool weighs_border = border == Border::zero && !is_anti_ringing;
    const auto items = [](const Axis& axis) {
        return axis.to * divide_rounding_up(axis.taps, max_resize_taps);
    };
    const Kernel kernel = builtin_kernel(images.context(), "image/geometry/resize_tables.cl", "make_tables",
                                         BuildOptions{}.define("MAX_TAPS", max_resize_taps));
    kernel(Range{std::max(items(across), items(down)), 2}.local(resize_table_group_size, 1).rounded_up(),
           tables, across, down, weighs_border);
    return {across, down, tables, weighs_border ? Border::clamp : border, is_anti_ringing};
}

/// Up to this length, rounded steps add up to less than the least gap between a centre and a pixel's edge.
constexpr std::size_t max_interpolated_side = std::size_t{1} << (warp_fraction_bits / 2 - 1);

/// The method of a warp that gives this resize, which then needs no tables.
std::optional<Interpolation> equal_warp(const FilterImages& images, std::size_t width, std::size_t height,
                                        Interpolation method) {
    if (std::max(width, height) > max_interpolated_side) {
        return std::nullopt;
    }
    const bool enlarges = width >= images.width() && height >= images.height();
    const bool halves = 2 * width == images.width() && 2 * height == images.height();
    const bool is_bilinear =
        (method == Interpolation::bilinear && enlarges) || (method == Interpolation::area && halves);
    if (is_bilinear && defaults(images.context()).geometry.computes_bilinear_weights) {
        return Interpolation::bilinear;
    }
    return method == Interpolation::nearest ? std::optional{method} : std::nullopt;
}

/// Rounded up, so that a centre on the edge between two pixels falls in the second.
SampleGrid stretched_grid(const FilterImages& images, std::size_t width, std::size_t height) {
    const auto ratio = [](std::uint64_t from, std::uint64_t to) {
        return static_cast<cl_long>(((from << warp_fraction_bits) + to - 1) / to);
    };
    return {width,
            height,
            {{ratio(images.width(), 2 * width), ratio(images.height(), 2 * height)}},
            {{ratio(images.width(), width), 0}},
            {{0, ratio(images.height(), height)}}};
}

/// The most new pixels whose taps fit a line, in whole rounds of the work-items where possible.
std::size_t columns_per_line(const Axis& across, const ResizeShape& shape) {
    if (across.taps > shape.line_length) {
        return 0;
    }
    const std::uint64_t room = shape.line_length - across.taps;
    const std::size_t columns =
        std::min<std::uint64_t>(room * across.to / across.from + 1, shape.lines.columns);
    return columns < shape.lines.group_columns ? columns : columns - columns % shape.lines.group_columns;
}

void resize_in_lines(const FilterImages& images, const Plan& plan, const ResizeShape& shape) {
    const bool unrolls = plan.across.taps == plan.down.taps &&
                         (plan.is_anti_ringing || plan.down.taps <= shape.max_unrolled_taps);
    const Kernel kernel =
        builtin_kernel(images.context(), "image/geometry/resize_lines.cl", "resize",
                       shape.lines.options(plan.options()
                                               .define("LINE_LENGTH", shape.line_length)
                                               .define("TAPS", unrolls ? plan.down.taps : 0)));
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
    const Tiling tiling = tuned(images.context(), defaults(images.context()).geometry.turns);
    const Kernel kernel = builtin_kernel(images.context(), "image/geometry/resize_pass.cl", "resize_axis",
                                         tiling.options(plan.options()));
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

void resize_once(const FilterImages& images, std::size_t width, std::size_t height, Interpolation method,
                 Border border) {
    const GeometryDefaults& table = defaults(images.context()).geometry;
    if (const std::optional<Interpolation> warp = equal_warp(images, width, height, method)) {
        const Tiling tiling =
            table.stretch && width > images.width() ? *table.stretch : tuned(images.context(), table.rows);
        return interpolate(images, stretched_grid(images, width, height), *warp, border, tiling);
    }
    const Plan plan = make_plan(images, width, height, method, border);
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

void resize_photo(const FilterImages& images, std::size_t width, std::size_t height, Border border) {
    const auto first_step = [](std::size_t from, std::size_t to) {
        return from > max_photo_factor * to ? max_photo_factor / 2 * to : from;
    };
    const std::size_t first_width = first_step(images.width(), width);
    const std::size_t first_height = first_step(images.height(), height);
    if (first_width == images.width() && first_height == images.height()) {
        return resize_once(images, width, height, Interpolation::photo, border);
    }
    const BufferView<Pixel> between = scratch<Pixel>(images.context(), first_width * first_height);
    resize_once({images.source, between, images.size}, first_width, first_height, Interpolation::bilinear,
                border);
    resize_once({between, images.destination, int2(first_width, first_height)}, width, height,
                Interpolation::photo, border);
}

}  // namespace

ImageBuffer resize(const ImageBuffer& source, detail::Count width, detail::Count height, Interpolation method,
                   Border border) {
    ImageBuffer destination = allocate_image(source.context(), width, height);
    resize(source, destination, method, border);
    return destination;
}

void resize(const ImageBuffer& source, ImageBuffer& destination, Interpolation method, Border border) {
    run_resampler("resize", source, destination, [&](const FilterImages& images) {
        if (source.width() == destination.width() && source.height() == destination.height()) {
            return copy(images.source, images.destination);
        }
        if (method == Interpolation::photo) {
            return resize_photo(images, destination.width(), destination.height(), border);
        }
        resize_once(images, destination.width(), destination.height(), method, border);
    });
}

}  // namespace clkit
