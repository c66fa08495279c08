#include <clkit/algorithm/copy.hpp>
#include <clkit/image/geometry.hpp>
#include <clkit/image/statistics.hpp>

#include "reference/geometry.hpp"
#include "support/images.hpp"
#include "support/support.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace {

using clkit::Affine;
using clkit::Border;
using clkit::Flip;
using clkit::ImageBuffer;
using clkit::Interpolation;
using namespace test;

constexpr double tolerance = 1e-5;
constexpr std::array methods{Interpolation::nearest, Interpolation::bilinear, Interpolation::bicubic,
                             Interpolation::lanczos, Interpolation::area,     Interpolation::photo};

ImageBuffer poisoned(const clkit::Context& context, int width, int height) {
    ImageBuffer image{context, width, height};
    clkit::fill(image.pixels(), {not_a_number, not_a_number, not_a_number, not_a_number});
    return image;
}

struct Sizes {
    int from_width, from_height, to_width, to_height;
};

void check_resize(const Sizes& sizes, Interpolation method, Border border = Border::clamp) {
    const Image image = Image::random(sizes.from_width, sizes.from_height);
    const Image expected = resized(image, sizes.to_width, sizes.to_height, method, border);
    for (const clkit::Context& context : test::contexts()) {
        INFO(image.width(), "x", image.height(), " to ", sizes.to_width, "x", sizes.to_height, ", method ",
             static_cast<int>(method), ", border ", static_cast<int>(border), ", portable ",
             context.options().portable);
        ImageBuffer result = poisoned(context, sizes.to_width, sizes.to_height);
        clkit::resize(image.upload(context), result, method, border);
        CHECK(max_error(result, expected) < tolerance);
    }
}

/// Takes the map from the result to the source, so that it does not rely on Affine::inverse().
void check_warp(const clkit::Context& context, const Sizes& sizes, const Affine& back, Interpolation method,
                Border border) {
    INFO(sizes.from_width, "x", sizes.from_height, ", method ", static_cast<int>(method), ", border ",
         static_cast<int>(border), ", portable ", context.options().portable);
    const Image image = Image::random(sizes.from_width, sizes.from_height);
    ImageBuffer result = poisoned(context, sizes.to_width, sizes.to_height);
    clkit::warp_affine(image.upload(context), result, back.inverse(), method, border);
    CHECK(max_error(result, warped(image, sizes.to_width, sizes.to_height, back, method, border)) <
          tolerance);
}

}  // namespace

TEST_CASE("resize matches the reference at odd sizes") {
    for (const Interpolation method : methods) {
        for (const Sizes& sizes : {Sizes{1, 1, 1, 1},
                                   {1, 1, 7, 5},
                                   {7, 5, 1, 1},
                                   {37, 21, 301, 67},
                                   {262, 38, 131, 19},
                                   {301, 67, 37, 29},
                                   {131, 9, 40, 50},
                                   {33, 40, 33, 17},
                                   {2311, 3, 4999, 2},
                                   {4999, 2, 1500, 5}}) {
            check_resize(sizes, method);
        }
    }
}

TEST_CASE("resize honours every border") {
    for (const Border border : test::borders) {
        check_resize({5, 3, 11, 8}, Interpolation::bilinear, border);
        check_resize({2, 1, 1, 3}, Interpolation::lanczos, border);
        check_resize({141, 45, 50, 31}, Interpolation::bicubic, border);
        check_resize({141, 45, 50, 31}, Interpolation::area, border);
        check_resize({41, 45, 50, 46}, Interpolation::photo, border);
        check_resize({901, 4, 2, 3}, Interpolation::lanczos, border);
    }
}

TEST_CASE("resize stays accurate for extreme factors") {
    for (const Interpolation method : methods) {
        for (const Sizes& sizes : {Sizes{100003, 1, 1, 1},
                                   {2, 70001, 3, 2},
                                   {3, 1, 100003, 1},
                                   {400, 2, 2, 400},
                                   {2, 1100, 90, 1},
                                   {60001, 1, 60000, 1}}) {
            check_resize(sizes, method);
        }
    }
}

TEST_CASE("shrinking antialiases, and transparent colour does not bleed") {
    const Image stripes{90, 2, [](int x, int) { return x % 2 == 0 ? Color{1, 0, 0, 1} : Color{}; }};
    const Image half_red{10, 1, [](int, int) { return Color{0.5, 0, 0, 0.5}; }};
    const ImageBuffer source = stripes.upload(test::context());
    for (const Interpolation method :
         {Interpolation::bilinear, Interpolation::bicubic, Interpolation::lanczos}) {
        CHECK(max_error(clkit::resize(source, 10, 1, method, Border::wrap), half_red) < 0.01);
    }
    CHECK(max_error(clkit::resize(source, 10, 1, Interpolation::nearest), half_red) == 0.5);
}

TEST_CASE("the default resize draws no halo, and keeps colours outside 0 to 1") {
    const Color dark{0.05, -0.2, 3, 1};
    const Color bright{1, -0.1, 40, 1};
    const Image shapes{
        131, 90, [&](int x, int y) { return std::hypot(x - 40, y - 45) < 30 || x % 23 < 6 ? bright : dark; }};
    for (const clkit::Context& context : test::contexts()) {
        for (const auto& [width, height] : {std::pair{66, 45}, {300, 200}}) {
            const std::vector<clkit::Pixel> pixels =
                clkit::resize(shapes.upload(context), width, height).read();
            const std::array channels{&clkit::Pixel::r, &clkit::Pixel::g, &clkit::Pixel::b, &clkit::Pixel::a};
            for (std::size_t index = 0; index < channels.size(); ++index) {
                const auto [low, high] = std::ranges::minmax(pixels, {}, channels[index]);
                CHECK(low.*channels[index] == static_cast<float>(dark[index]));
                CHECK(high.*channels[index] == static_cast<float>(bright[index]));
            }
        }
    }
}

TEST_CASE("the default resize keeps as much of a fine pattern as Lanczos") {
    // Four new pixels to a period.
    const Image waves{160, 16, [](int x, int) {
                          const double gray = 0.5 + 0.25 * std::sin(x * std::numbers::pi / 4);
                          return Color{gray, gray, gray, 1};
                      }};
    const ImageBuffer lanczos =
        resized(waves, 80, 8, Interpolation::lanczos, Border::wrap).upload(test::context());
    const ImageBuffer photo =
        clkit::resize(waves.upload(test::context()), 80, 8, Interpolation::photo, Border::wrap);
    CHECK(clkit::channel_statistics(photo).r.standard_deviation >=
          clkit::channel_statistics(lanczos).r.standard_deviation);
}

TEST_CASE("a resized cut-out keeps the range of its colours") {
    const Image cut_out{131, 90, [](int x, int y) {
                            const double gray = (x / 3 + y / 5) % 2 == 0 ? 0.2 : 0.5;
                            return std::hypot(x - 60, y - 45) < 37 ? Color{gray, gray, 0.3, 1} : Color{};
                        }};
    for (const clkit::Context& context : test::contexts()) {
        for (const auto& [width, height] : {std::pair{66, 45}, {300, 200}}) {
            const ImageBuffer result = clkit::resize(cut_out.upload(context), width, height);
            const auto statistics = clkit::channel_statistics(result);
            CHECK(statistics.b.min == doctest::Approx(0.3));
            CHECK(statistics.b.max == doctest::Approx(0.3));
            const clkit::Levels levels = clkit::find_levels(result, {.clip = 0});
            CHECK(levels.black[0] == doctest::Approx(0.2));
            CHECK(levels.white[0] == doctest::Approx(0.5));
        }
    }
}

TEST_CASE("crops, flips and quarter turns move pixels exactly, also in place") {
    for (const clkit::Context& context : test::contexts()) {
        for (const auto& size : {std::pair{1, 1}, {1, 37}, {35, 35}, {261, 133}, {4099, 2}}) {
            const int width = size.first;
            const int height = size.second;
            INFO(width, "x", height, ", portable ", context.options().portable);
            const Image image = Image::random(width, height);
            const auto check = [&](const Image& expected, const auto& move) {
                ImageBuffer source = image.upload(context);
                CHECK(max_error(move(source), expected) == 0);
                ImageBuffer result = poisoned(context, expected.width(), expected.height());
                move(source, result);
                CHECK(max_error(result, expected) == 0);
                move(source, source);
                CHECK(max_error(source, expected) == 0);
            };
            check(flipped(image, Flip::horizontal),
                  [](auto&... images) { return clkit::flip(images..., Flip::horizontal); });
            check(flipped(image, Flip::vertical),
                  [](auto&... images) { return clkit::flip(images..., Flip::vertical); });

            const clkit::Rect rect{width / 3UL, height / 2UL, (width + 1UL) / 2, (height + 1UL) / 2};
            check(cropped(image, rect), [&](auto&... images) { return clkit::crop(images..., rect); });

            Image expected = image;
            for (int turns = -4; turns <= 1; ++turns, expected = turned_clockwise(expected)) {
                check(expected,
                      [&](auto&... images) { return clkit::rotate_quarter_turns(images..., turns); });
            }
        }
    }
}

TEST_CASE("an image may be taller than a GPU's grid of work-groups") {
    constexpr int height = 1'100'000;
    const Image image = Image::random(1, height);
    CHECK(max_error(clkit::flip(image.upload(test::context()), Flip::vertical),
                    flipped(image, Flip::vertical)) == 0);
}

TEST_CASE("warp_affine matches the reference") {
    const Affine back{0.8137171, -0.4719313, 3.3171, 0.3911717, 1.1371319, -9.7313};
    for (const Interpolation method : std::span{methods}.first(4)) {
        for (const Border border : {Border::zero, Border::mirror}) {
            for (const Sizes& sizes : {Sizes{1, 1, 9, 12}, {37, 21, 1, 1}, {61, 45, 131, 37}}) {
                check_warp(test::context(), sizes, back, method, border);
            }
        }
    }
    check_warp(test::context(), {9, 7, 40, 30}, back, Interpolation::bilinear, Border::clamp);
    check_warp(test::contexts().back(), {9, 7, 40, 30}, back, Interpolation::bicubic, Border::wrap);

    // A float could not hold these positions.
    for (const Affine& far : {Affine{1.0001, 0, 59000.3, 0, 1, 0}, {1e6 + 0.37, 0, -4e8, 0, 1e-7, 0.4}}) {
        check_warp(test::context(), {60001, 2, 700, 2}, far, Interpolation::bilinear, Border::mirror);
    }
}

TEST_CASE("Affine composes, and a warp by a right angle is a quarter turn") {
    const Affine map = Affine::scaling(2, 4).then(Affine::translation(6, 8));
    CHECK(map == Affine{2, 0, 6, 0, 4, 8});
    CHECK(map.inverse() == Affine{0.5, 0, -3, 0, 0.25, -2});
    CHECK(Affine::rotation(30).yx == doctest::Approx(0.5));

    const Image image = Image::random(15, 15);
    for (const Interpolation method : std::span{methods}.first(4)) {
        ImageBuffer buffer = image.upload(test::context());
        clkit::warp_affine(buffer, buffer, Affine::rotation(90, 7.5, 7.5), method);
        CHECK(max_error(buffer, turned_clockwise(image)) < tolerance);
    }
    CHECK(max_error(clkit::warp_affine(image.upload(test::context()), Affine::translation(2, -1)),
                    {15, 15, [&](int x, int y) { return image.at(x - 2, y + 1, Border::zero); }}) == 0);
}

TEST_CASE("geometry refuses bad arguments and leaves the destination") {
    const Image original = Image::random(4, 3);
    ImageBuffer image = original.upload(test::context());
    const ImageBuffer source{test::context(), 4, 3};
    const ImageBuffer empty{test::context(), 0, 5};
    check_refused([&] { clkit::crop(image, image, {1, 0, 4, 3}); }, {"crop", "4x3 at (1, 0)", "outside"});
    check_refused([&] { clkit::crop(image, image, {0, 2, 1, SIZE_MAX}); }, {"outside"});
    check_refused([&] { clkit::crop(source, image, {0, 0, 2, 2}); }, {"2x2", "'destination' is 4x3"});
    check_refused([&] { clkit::rotate_quarter_turns(source, image, 1); }, {"3x4", "4x3"});
    check_refused([&] { clkit::resize(empty, image); }, {"resize", "0x5", "no pixels"});
    check_refused([&] { return clkit::resize(source, -1, 3); }, {"-1"});
    check_refused([&] { return clkit::resize(source, 1 << 20, 1 << 20); }, {"largest allocation"});
    check_refused(
        [&] {
            clkit::resize(ImageBuffer{test::contexts().back(), 2, 2}, image);
        },
        {"another Context"});
    check_refused([&] { clkit::warp_affine(source, image, Affine::scaling(0, 1)); },
                  {"warp_affine", "singular"});
    check_refused([&] { clkit::warp_affine(source, image, {0.1, 0.3, 0, 0.7, 2.1, 0}); }, {"singular"});
    check_refused([&] { clkit::warp_affine(source, image, Affine::rotation(not_a_number)); }, {"not finite"});
    check_refused([&] { clkit::warp_affine(source, image, Affine::scaling(1e-12, 1)); },
                  {"limit", "536870912"});
    check_refused([&] { clkit::warp_affine(source, image, {}, Interpolation::area); }, {"area"});
    check_refused([&] { clkit::warp_affine(source, image, {}, Interpolation::photo); }, {"photo"});

    clkit::resize(image, image, Interpolation::lanczos);
    CHECK(max_error(image, original) == 0);
    CHECK(clkit::resize(source, 0, 7).height() == 7);
    CHECK(clkit::crop(source, {4, 3, 0, 0}).empty());
    CHECK(clkit::rotate_quarter_turns(empty, 1).width() == 5);
}
