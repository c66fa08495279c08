// Affine maps, and warping by them.
#include "image/geometry/warp.hpp"

#include <clkit/image/pixel_chain.hpp>

#include "core/builtin/tuning.hpp"
#include "image/common/provenance.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace clkit {
namespace {

using namespace detail;

std::array<double, 6> entries_of(const Affine& map) {
    return {map.xx, map.xy, map.dx, map.yx, map.yy, map.dy};
}

bool is_finite(const Affine& map) {
    return std::ranges::all_of(entries_of(map), [](double entry) { return std::isfinite(entry); });
}

std::array<double, 2> image_of(const Affine& map, double x, double y) {
    return {map.xx * x + map.xy * y + map.dx, map.yx * x + map.yy * y + map.dy};
}

void require_within_reach(const Affine& to_source, const ImageBuffer& destination) {
    for (const std::size_t y : {std::size_t{0}, destination.height()}) {
        for (const std::size_t x : {std::size_t{0}, destination.width()}) {
            const auto [from_x, from_y] = image_of(to_source, static_cast<double>(x), static_cast<double>(y));
            if (!(std::abs(from_x) <= max_source_distance && std::abs(from_y) <= max_source_distance)) {
                throw ArgumentError{
                    fmt::format("warp_affine: the corner ({}, {}) comes from ({}, {}), beyond the limit of "
                                "{} pixels from the source's origin",
                                x, y, from_x, from_y, max_source_distance)};
            }
        }
    }
}

cl_long2 fixed_point(const std::array<double, 2>& point) {
    return {{std::llround(std::ldexp(point[0], warp_fraction_bits)),
             std::llround(std::ldexp(point[1], warp_fraction_bits))}};
}

}  // namespace

Affine detail::inverse_of(std::string_view function, const Affine& map) {
    const double determinant = map.xx * map.yy - map.xy * map.yx;
    const double rounding = 4 * std::numeric_limits<double>::epsilon() * std::abs(map.xx * map.yy);
    const Affine linear{map.yy / determinant,  -map.xy / determinant, 0,
                        -map.yx / determinant, map.xx / determinant,  0};
    const Affine inverse = Affine::translation(-map.dx, -map.dy).then(linear);
    if (!is_finite(inverse) || std::abs(determinant) <= rounding) {
        throw ArgumentError{fmt::format("{}: the transform {{{}}} is {}", function,
                                        fmt::join(entries_of(map), ", "),
                                        is_finite(map) ? "singular" : "not finite")};
    }
    return inverse;
}

detail::WarpLaunch detail::plan_warp(const Context& context, WarpMap map, Interpolation method, Border border,
                                     Tiling tiling, const Dimensions& result) {
    constexpr std::array names{"warp", "warp_perspective", "remap"};
    // Of the widest method, whose weights cost as much again.
    constexpr double taps_per_pixel = 2 * 6 * 6;
    Kernel kernel = fitted_kernel(tiling, [&](const Tiling& shape) {
        return builtin_kernel(context, "image/geometry/warp.cl", names.at(static_cast<std::size_t>(map)),
                              shape.options(border_options(border)
                                                .define("MAP", static_cast<int>(map))
                                                .define("METHOD", static_cast<int>(method))
                                                .define("FRACTION_BITS", warp_fraction_bits)
                                                .define("MAX_DISTANCE", max_source_distance)));
    });
    return {std::move(kernel), with_taps(tiling.covering(result.width, result.height),
                                         taps_per_pixel * static_cast<double>(result.width * result.height))};
}

void detail::check_warp_method(std::string_view function, Interpolation method) {
    if (method == Interpolation::area || method == Interpolation::photo) {
        throw ArgumentError{fmt::format("{}: Interpolation::area and photo are for resize() only", function)};
    }
}

bool detail::transposes(const Affine& transform) {
    return std::abs(transform.xy * transform.yx) > std::abs(transform.xx * transform.yy);
}

void detail::interpolate(const FilterImages& images, const SampleGrid& grid, Interpolation method,
                         Border border, const Tiling& tiling) {
    const auto [kernel, range] =
        plan_warp(images.context(), WarpMap::affine, method, border, tiling, {grid.width, grid.height});
    kernel(range, images.source, images.size, images.destination, int2(grid.width, grid.height), grid.origin,
           grid.column_step, grid.row_step);
}

Affine Affine::rotation(double degrees, double center_x, double center_y) noexcept {
    const double radians = std::fmod(degrees, 360) * std::numbers::pi / 180;
    const auto exact_at_right_angles = [&](double value) {
        return std::fmod(degrees, 90) == 0 ? std::round(value) : value;
    };
    const double cosine = exact_at_right_angles(std::cos(radians));
    const double sine = exact_at_right_angles(std::sin(radians));
    return translation(-center_x, -center_y).then({cosine, -sine, center_x, sine, cosine, center_y});
}

Affine Affine::then(const Affine& next) const noexcept {
    const auto [x, y] = image_of(next, dx, dy);
    return {next.xx * xx + next.xy * yx, next.xx * xy + next.xy * yy, x,
            next.yx * xx + next.yy * yx, next.yx * xy + next.yy * yy, y};
}

Affine Affine::inverse() const {
    return inverse_of("Affine::inverse", *this);
}

ImageBuffer warp_affine(const ImageBuffer& source, const Affine& transform, Interpolation method,
                        Border border) {
    ImageBuffer destination = allocate_like(source);
    warp_affine(source, destination, transform, method, border);
    return destination;
}

void warp_affine(const ImageBuffer& source, ImageBuffer& destination, const Affine& transform,
                 Interpolation method, Border border) {
    check_warp_method("warp_affine", method);
    const Affine to_source = inverse_of("warp_affine", transform);
    require_within_reach(to_source, destination);
    run_resampler("warp_affine", source, destination, [&](const FilterImages& images) {
        const SampleGrid grid{
            destination.width(), destination.height(), fixed_point(image_of(to_source, 0.5, 0.5)),
            fixed_point({to_source.xx, to_source.yx}), fixed_point({to_source.xy, to_source.yy})};
        interpolate(images, grid, method, border,
                    tuned(images.context(), defaults(images.context()).geometry.warp));
    });
    if (transposes(transform)) {
        transpose_provenance(destination);
    }
}

ImageBuffer rotate(const ImageBuffer& source, double degrees, Interpolation method, Border border) {
    return PixelChain{}.rotate(degrees, method, border).apply(source);
}

}  // namespace clkit
