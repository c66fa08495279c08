#include <clkit/algorithm/copy.hpp>
#include <clkit/image/blur.hpp>

#include "support/images.hpp"
#include "support/support.hpp"

#include <cmath>
#include <limits>

namespace {

using clkit::Border;
using clkit::ImageBuffer;
using test::Image;
using test::infinity;
using test::not_a_number;

constexpr double tolerance = 1e-5;
/// From this sigma on, a blur is made on a coarser grid. The manual allows 0.001.
constexpr float coarse_sigma = 32;
constexpr double coarse_tolerance = 4e-4;

void check_blur(const Image& image, float sigma, Border border = Border::clamp) {
    const Image expected = test::reference::gaussian_blur(image, sigma, border);
    for (const clkit::Context& context : test::contexts()) {
        INFO(image.width(), "x", image.height(), ", sigma ", sigma, ", border ", static_cast<int>(border),
             ", portable ", context.options().portable);
        ImageBuffer result{context, image.width(), image.height()};
        clkit::fill(result.pixels(), {not_a_number, not_a_number, not_a_number, not_a_number});
        clkit::gaussian_blur(image.upload(context), result, sigma, border);
        CHECK(max_error(result, expected) < (sigma < coarse_sigma ? tolerance : coarse_tolerance));
    }
}

}  // namespace

TEST_CASE("gaussian_blur matches the reference at odd sizes") {
    for (const float sigma : {0.2F, 1.0F, 2.0F, 3.7F, 8.0F, 11.0F}) {
        for (const auto& [width, height] :
             {std::pair{1, 1}, {1, 37}, {37, 1}, {2, 3}, {64, 8}, {131, 67}, {1030, 21}, {19, 700}}) {
            check_blur(Image::random(width, height), sigma);
        }
    }
}

TEST_CASE("gaussian_blur honours every border") {
    for (const Border border : test::borders) {
        for (const float sigma : {1.0F, 11.0F, 50.0F}) {
            for (const auto& [width, height] : {std::pair{1, 1}, {2, 5}, {141, 45}}) {
                check_blur(Image::random(width, height), sigma, border);
            }
        }
    }
}

TEST_CASE("a wide blur is accurate on edges, stripes and lone pixels at the border") {
    // Each channel varies along one axis only, and differs most where a grid of cells would miss it.
    const auto pattern = [](int at, int length, int period) {
        return test::Color{at < length / 2 ? 0.0 : 1.0, at / period % 2 == 0 ? 0.0 : 1.0,
                           at % 5 < 2 ? 0.0 : 1.0, at == 0 || at == length - 2 ? 1.0 : 0.0};
    };
    for (const Border border : test::borders) {
        for (const float sigma : {32.0F, 64.0F, 100.3F, 700.0F}) {
            const int reach = static_cast<int>(3 * sigma);
            check_blur(Image{1001, 2, [&](int x, int) { return pattern(x, 1001, reach); }}, sigma, border);
            check_blur(Image{1, 301, [&](int, int y) { return pattern(y, 301, 2); }}, sigma, border);
        }
        check_blur(Image{131, 97,
                         [](int x, int y) {
                             return test::Color{x < 1 ? 1.0 : 0, y > 95 ? 1.0 : 0, x > y ? 1.0 : 0, 1};
                         }},
                   64, border);
    }
}

TEST_CASE("gaussian_blur stays accurate for tiny and huge sigmas") {
    for (const Border border : test::borders) {
        for (const float sigma : {700.0F, 9000.0F}) {
            check_blur(Image::random(7, 4), sigma, border);
        }
    }
    check_blur(Image::random(5, 4), std::numeric_limits<float>::denorm_min());
    check_blur(Image{4001, 1, [](int, int) { return test::Color{1, 0.9, 0.7, 1}; }}, 600);

    // In the limit, half of the weight lies beyond each edge.
    const Image image = Image::random(9, 6);
    const Image corners{9, 6, [&](int, int) {
                            using test::operator+, test::operator*;
                            return 0.25 * (image.at(0, 0) + image.at(8, 0) + image.at(0, 5) + image.at(8, 5));
                        }};
    for (const float sigma : {1e12F, std::numeric_limits<float>::max(), infinity}) {
        CHECK(max_error(clkit::gaussian_blur(image.upload(test::context()), sigma), corners) < tolerance);
    }
}

TEST_CASE("gaussian_blur works in place, and a sigma of 0 changes nothing") {
    const Image image = Image::random(150, 140);
    for (const clkit::Context& context : test::contexts()) {
        for (const float sigma : {2.0F, 50.0F}) {
            ImageBuffer buffer = image.upload(context);
            clkit::gaussian_blur(buffer, buffer, sigma);
            CHECK(max_error(buffer, test::reference::gaussian_blur(image, sigma, Border::clamp)) < tolerance);
        }
        CHECK(max_error(clkit::gaussian_blur(image.upload(context), 0), image) == 0);
    }
}

TEST_CASE("an infinite pixel spreads no further than the radius") {
    constexpr int side = 101;
    constexpr int centre = side / 2;
    const Image image{side, side, [](int x, int y) {
                          return test::Color{x == centre && y == centre ? HUGE_VAL : 0, 0, 0, 1};
                      }};
    for (const clkit::Context& context : test::contexts()) {
        for (const auto& [sigma, radius] : {std::pair{1.0F, 3}, {11.0F, 33}}) {
            const std::vector<clkit::Pixel> pixels =
                clkit::gaussian_blur(image.upload(context), sigma).read();
            int wrong = 0;
            for (int index = 0; index < side * side; ++index) {
                const bool is_near =
                    std::max(std::abs(index % side - centre), std::abs(index / side - centre)) <= radius;
                wrong += pixels[index].r == (is_near ? infinity : 0) ? 0 : 1;
            }
            CHECK(wrong == 0);
        }
    }
}

TEST_CASE("gaussian_blur refuses bad arguments and leaves the destination") {
    const Image image = Image::random(4, 3);
    ImageBuffer destination = image.upload(test::context());
    const ImageBuffer source{test::context(), 4, 3};
    test::check_refused([&] { clkit::gaussian_blur(source, destination, -1); },
                        {"gaussian_blur", "sigma", "-1"});
    test::check_refused([&] { clkit::gaussian_blur(source, destination, not_a_number); }, {"sigma", "nan"});
    ImageBuffer write_only{
        clkit::Buffer<clkit::Pixel>{test::context(), 12, {.access = clkit::Access::write_only}}, 4, 3};
    test::check_refused([&] { clkit::gaussian_blur(source, write_only, 1); },
                        {"'destination'", "write-only"});
    test::check_refused(
        [&] {
            clkit::gaussian_blur(ImageBuffer{test::context(), 3, 4}, destination, 1);
        },
        {"3x4", "4x3"});
    test::check_refused(
        [&] {
            clkit::gaussian_blur(ImageBuffer{test::contexts().back(), 4, 3}, destination, 1);
        },
        {"'source'", "another Context"});
    CHECK(max_error(destination, image) == 0);
    CHECK(clkit::gaussian_blur(ImageBuffer{test::context(), 0, 5}, 2).height() == 5);
}
