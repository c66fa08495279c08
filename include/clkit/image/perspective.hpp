/// @file
/// Perspective maps of the image plane.
#pragma once

#include <array>

namespace clkit {

/// The origin is an image's top left corner and y points down, so the first pixel's centre is (0.5, 0.5).
struct Point {
    double x = 0;
    double y = 0;
};

using Quadrilateral = std::array<Point, 4>;

/// Multiplies (x, y, 1) by a matrix, and divides the first two results by the third.
struct Perspective {
    std::array<std::array<double, 3>, 3> rows{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

    /// Takes each point of `from` to the one of `to`. @throws ArgumentError if three of either lie on a line.
    [[nodiscard]] static Perspective between(const Quadrilateral& from, const Quadrilateral& to);

    [[nodiscard]] Point operator()(const Point& point) const noexcept;

    /// This map followed by `next`.
    [[nodiscard]] Perspective then(const Perspective& next) const noexcept;
    /// @throws ArgumentError if the map is singular or not finite.
    [[nodiscard]] Perspective inverse() const;

    friend bool operator==(const Perspective&, const Perspective&) = default;
};

}  // namespace clkit
