// Perspective warps, remaps, and resizing to a box.
#include <clkit/image/color.hpp>

#include "reference/geometry.hpp"
#include "support/images.hpp"
#include "support/support.hpp"

#include <cmath>
#include <limits>

namespace {

using namespace clkit;
using namespace test;

/// A float's position is good to about a millionth of these images' sides.
constexpr double warp_rounding = 1e-4;

}  // namespace

TEST_CASE("a perspective takes four points to four others") {
    const Quadrilateral from{{{10, 20}, {5000, 40}, {4000, 3000}, {-30, 2500}}};
    const Quadrilateral to{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
    const Perspective map = Perspective::between(from, to);
    for (std::size_t corner = 0; corner < from.size(); ++corner) {
        CHECK(std::hypot(map(from[corner]).x - to[corner].x, map(from[corner]).y - to[corner].y) < 1e-12);
        CHECK(map.then(map.inverse())(from[corner]).x == doctest::Approx(from[corner].x));
    }
    check_refused(
        [&] {
            (void)Perspective::between(from, {{{0, 0}, {1, 0}, {1, 1}, {2, 2}}});
        },
        {"'to'", "on a line"});
    check_refused([&] { (void)Perspective::between({{{0, 0}, {1, 1}, {2, 2}, {0, 1}}}, to); }, {"'from'"});
    check_refused([] { (void)Perspective{{{{1, 2, 3}, {2, 4, 6}, {0, 0, 1}}}}.inverse(); }, {"singular"});
    check_refused(
        [] {
            PixelChain{}.warp_perspective({{{{not_a_number, 0, 0}, {0, 1, 0}, {0, 0, 1}}}});
        },
        {"finite"});
}

TEST_CASE("warp_perspective equals its definition, and shows nothing beyond the horizon") {
    const Image image = Image::random(40, 30);
    // x' = x / w and y' = y / w with w = 1 + y / 25, so the horizon is at y' = 25, and what lies beyond it
    // would come from above the image.
    const auto back = [](const Point& to) {
        const double w = 1 - to.y / 25;
        return w > 0 ? std::optional{Point{to.x / w, to.y / w}} : std::nullopt;
    };
    for (const Context& context : contexts()) {
        for (const double scale : {1.0, -1e60}) {
            ImageBuffer result{context, 37, 33};
            warp_perspective(image.upload(context), result,
                             {{{{scale, 0, 0}, {0, scale, 0}, {0, scale / 25, scale}}}},
                             Interpolation::bicubic, Border::clamp);
            CHECK(max_error(result, remapped(image, 37, 33, back, Interpolation::bicubic, Border::clamp)) <
                  warp_rounding);
        }
    }
}

TEST_CASE("remap takes each pixel from where its map says") {
    const Image image = Image::random(40, 30);
    const auto back = [](const Point& to) -> std::optional<Point> {
        if (to.x < 1) {
            return std::nullopt;
        }
        return Point{to.y < 1 ? 1e4 : 1.25 * to.x - 3, 2.5 * to.y + 0.125 * to.x};
    };
    const Image positions{
        37, 13, [&](int x, int y) {
            const Point from = back({x + 0.5, y + 0.5}).value_or(Point{not_a_number, 0});
            return Color{y == 0 && x > 0 ? std::numeric_limits<double>::infinity() : from.x, from.y, 0, 1};
        }};
    for (const Context& context : contexts()) {
        ImageBuffer map = positions.upload(context);
        remap(image.upload(context), map, map);
        CHECK(max_error(map, remapped(image, 37, 13, back, Interpolation::bilinear, Border::zero)) <
              warp_rounding);
    }
    const ImageBuffer source = image.upload(test::context());
    const Image fractions{40, 30, [](int x, int y) {
                              return Color{1 - (x + 0.5) / 40, (y + 0.5) / 30, 0, 1};
                          }};
    CHECK(max_error(remap(source, fractions.upload(test::context()), Interpolation::bilinear, Border::zero,
                          MapUnits::fractions),
                    flipped(image, Flip::horizontal)) < warp_rounding);
    ImageBuffer other{test::context(), 2, 2};
    check_refused([&] { remap(source, other, source); }, {"'map' is 40x30", "2x2"});
}

TEST_CASE("resize_to_fill keeps the middle, and resize_to_fit the whole") {
    const Image image = Image::random(60, 20);
    const ImageBuffer source = image.upload(test::context());
    const auto expected = [&](const Rect& part, int width, int height) {
        return resized(cropped(image, part), width, height, Interpolation::photo, Border::clamp);
    };
    CHECK(max_error(resize_to_fill(source, 12, 12), expected({20, 0, 20, 20}, 12, 12)) < 1e-5);
    CHECK(max_error(resize_to_fill(source, 90, 15), expected({0, 5, 60, 10}, 90, 15)) < 1e-5);
    CHECK(max_error(resize_to_fit(source, 30, 30), expected({0, 0, 60, 20}, 30, 10)) < 1e-5);
    CHECK(max_error(resize_to_fit(source, 100, 100), image) < 1e-6);
    check_refused([&] { (void)resize_to_fill(source, 0, 5); }, {"resize_to_fill", "empty"});
    check_refused(
        [&] {
            (void)resize_to_fill(ImageBuffer{test::context(), 0, 0}, 5, 5);
        },
        {"resize_to_fill", "no pixels"});
}
