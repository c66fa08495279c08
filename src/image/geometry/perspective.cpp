// Perspective maps, and warping by them.
#include <clkit/image/geometry.hpp>

#include "core/builtin/tuning.hpp"
#include "image/geometry/warp.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace clkit {
namespace {

using namespace detail;

/// A point (x / w, y / w) as x, y and w.
using Homogeneous = std::array<double, 3>;

Homogeneous mapped(const Perspective& map, const Homogeneous& point) {
    Homogeneous result{};
    std::ranges::transform(map.rows, result.begin(), [&](const Homogeneous& row) {
        return row[0] * point[0] + row[1] * point[1] + row[2] * point[2];
    });
    return result;
}

std::optional<Perspective> inverse_if_any(const Perspective& map) {
    const auto at = [&](std::size_t row, std::size_t column) { return map.rows[row % 3][column % 3]; };
    Perspective inverse;
    double determinant = 0;
    double magnitude = 0;
    for (std::size_t row = 0; row < 3; ++row) {
        for (std::size_t column = 0; column < 3; ++column) {
            inverse.rows[column][row] = at(row + 1, column + 1) * at(row + 2, column + 2) -
                                        at(row + 1, column + 2) * at(row + 2, column + 1);
        }
        determinant += at(row, 0) * inverse.rows[0][row];
        magnitude += std::abs(at(row, 0)) *
                     (std::abs(at(row + 1, 1) * at(row + 2, 2)) + std::abs(at(row + 1, 2) * at(row + 2, 1)));
    }
    bool is_finite = true;
    for (Homogeneous& row : inverse.rows) {
        for (double& entry : row) {
            entry /= determinant;
            is_finite = is_finite && std::isfinite(entry);
        }
    }
    const double rounding = 8 * std::numeric_limits<double>::epsilon() * magnitude;
    return is_finite && std::abs(determinant) > rounding ? std::optional{inverse} : std::nullopt;
}

/// Takes the three axes to the first three points, and (1, 1, 1) to the fourth. It is singular, or there is
/// none, if three of them lie on a line.
std::optional<Perspective> from_basis(const Quadrilateral& points) {
    Perspective map{
        {{{points[0].x, points[1].x, points[2].x}, {points[0].y, points[1].y, points[2].y}, {1, 1, 1}}}};
    const std::optional<Perspective> to_weights = inverse_if_any(map);
    if (!to_weights) {
        return std::nullopt;
    }
    const Homogeneous weights = mapped(*to_weights, {points[3].x, points[3].y, 1});
    constexpr double least_weight = 1e-12;
    if (!std::ranges::all_of(weights, [](double weight) { return std::abs(weight) > least_weight; })) {
        return std::nullopt;
    }
    for (Homogeneous& row : map.rows) {
        std::ranges::transform(row, weights, row.begin(), std::multiplies{});
    }
    return map;
}

/// A matrix and its negative are the same map, so this finds the sign of w on the side of the horizon that is
/// seen. That is the source's side, or if the horizon crosses the source, the side in the result's middle.
double visible_sign(const Perspective& transform, const Perspective& to_source, const Dimensions& source,
                    const Dimensions& result) {
    int positive = 0;
    for (const std::size_t y : {std::size_t{0}, source.height}) {
        for (const std::size_t x : {std::size_t{0}, source.width}) {
            positive += mapped(transform, {static_cast<double>(x), static_cast<double>(y), 1})[2] > 0 ? 1 : 0;
        }
    }
    const Homogeneous middle{static_cast<double>(result.width) / 2, static_cast<double>(result.height) / 2,
                             1};
    return positive == 4 || (positive != 0 && mapped(to_source, middle)[2] >= 0) ? 1 : -1;
}

}  // namespace

Perspective detail::inverse_of(std::string_view function, const Perspective& map) {
    const std::optional<Perspective> inverse = inverse_if_any(map);
    if (!inverse) {
        throw ArgumentError{
            fmt::format("{}: the transform {} is singular or not finite", function, map.rows)};
    }
    return *inverse;
}

Perspective Perspective::between(const Quadrilateral& from, const Quadrilateral& to) {
    const std::optional<Perspective> first = from_basis(from);
    const std::optional<Perspective> second = from_basis(to);
    if (!first || !second) {
        throw ArgumentError{
            fmt::format("Perspective::between: three points of '{}' lie on a line, or one is not finite",
                        first ? "to" : "from")};
    }
    return inverse_of("Perspective::between", *first).then(*second);
}

Point Perspective::operator()(const Point& point) const noexcept {
    const auto [x, y, w] = mapped(*this, {point.x, point.y, 1});
    return {x / w, y / w};
}

Perspective Perspective::then(const Perspective& next) const noexcept {
    Perspective both;
    for (std::size_t column = 0; column < 3; ++column) {
        const Homogeneous image = mapped(next, {rows[0][column], rows[1][column], rows[2][column]});
        for (std::size_t row = 0; row < 3; ++row) {
            both.rows[row][column] = image[row];
        }
    }
    return both;
}

Perspective Perspective::inverse() const {
    return inverse_of("Perspective::inverse", *this);
}

ImageBuffer warp_perspective(const ImageBuffer& source, const Perspective& transform, Interpolation method,
                             Border border) {
    ImageBuffer destination = allocate_like(source);
    warp_perspective(source, destination, transform, method, border);
    return destination;
}

void warp_perspective(const ImageBuffer& source, ImageBuffer& destination, const Perspective& transform,
                      Interpolation method, Border border) {
    check_warp_method("warp_perspective", method);
    const Perspective to_source = inverse_of("warp_perspective", transform);
    run_resampler("warp_perspective", source, destination, [&](const FilterImages& images) {
        // Any scale gives the same map. A power of two brings it within a float's range, and rounds nothing.
        const Homogeneous& last = to_source.rows[2];
        const double largest = std::max({std::abs(last[0]), std::abs(last[1]), std::abs(last[2])});
        const double scale =
            std::ldexp(visible_sign(transform, to_source, images.source_size(), size_of(destination)),
                       -std::ilogb(largest));
        const auto in_source = [&](const Homogeneous& point) {
            const auto [x, y, w] = mapped(to_source, point);
            return cl_float4{{static_cast<float>(scale * x), static_cast<float>(scale * y),
                              static_cast<float>(scale * w), 0}};
        };
        const Tiling tiling = tuned(images.context(), defaults(images.context()).geometry.warp);
        const auto [kernel, range] =
            plan_warp(images.context(), WarpMap::perspective, method, border, tiling, size_of(destination));
        kernel(range, images.source, images.size, images.destination, int2(size_of(destination)),
               in_source({0.5, 0.5, 1}), in_source({1, 0, 0}), in_source({0, 1, 0}));
    });
}

}  // namespace clkit
