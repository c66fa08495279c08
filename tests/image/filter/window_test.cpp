// The neighbourhood filters other than gaussian_blur. Each radius and border costs a kernel build, so the
// cases spread them over the kernels that filters share, and do not try every combination.
#include <clkit/algorithm/copy.hpp>
#include <clkit/image/blur.hpp>
#include <clkit/image/morphology.hpp>

#include "support/images.hpp"
#include "support/support.hpp"

#include <cmath>
#include <limits>
#include <random>

namespace {

namespace reference = test::reference;
using clkit::Border;
using clkit::ConvolveAlpha;
using clkit::ImageBuffer;
using clkit::Pixel;
using clkit::Radius;
using clkit::WeightMatrix;
using test::check_refused;
using test::Color;
using test::context;
using test::Image;
using test::infinity;
using test::not_a_number;
using test::operator*;  // NOLINT(misc-unused-using-decls): the check misses operators.

constexpr double rounding = 1e-5;
constexpr double exact = 0;

using Filter = std::function<void(const ImageBuffer& source, ImageBuffer& destination)>;
using Reference = std::function<Image(const Image&)>;

/// On every path, into another image and in place.
void check_image(const Filter& filter, const Image& image, const Image& expected,
                 double tolerance = rounding) {
    for (const clkit::Context& context : test::contexts()) {
        INFO(image.width(), "x", image.height(), ", portable ", context.options().portable);
        ImageBuffer source = image.upload(context);
        ImageBuffer result{context, image.width(), image.height()};
        clkit::fill(result.pixels(), {not_a_number, not_a_number, not_a_number, not_a_number});
        filter(source, result);
        CHECK(max_error(result, expected) <= tolerance);
        filter(source, source);
        CHECK(source.read() == result.read());
    }
}

/// The sizes include some that span several tiles and strips.
void check_sizes(const Filter& filter, const Reference& reference, double tolerance = rounding) {
    for (const auto& [width, height] :
         {std::pair{1, 1}, {1, 37}, {37, 1}, {2, 3}, {67, 45}, {531, 7}, {9, 277}}) {
        const Image image = Image::random(width, height);
        check_image(filter, image, reference(image), tolerance);
    }
}

void check_box(Radius radius, Border border) {
    INFO("radius ", radius.x, "x", radius.y, ", border ", static_cast<int>(border));
    check_sizes([&](const ImageBuffer& from, ImageBuffer& to) { clkit::box_blur(from, to, radius, border); },
                [&](const Image& image) { return reference::box_blur(image, radius, border); });
}

/// Of both signs. Their absolute values sum to about 1.
std::vector<float> random_weights(std::size_t count) {
    std::mt19937 random{static_cast<unsigned>(count)};
    std::vector<float> weights(count);
    for (float& weight : weights) {
        weight = (static_cast<float>(random() % 4096) / 1024 - 1.5F) / static_cast<float>(count);
    }
    return weights;
}

WeightMatrix product(const std::vector<float>& along_x, const std::vector<float>& along_y) {
    std::vector<float> values;
    for (const float row : along_y) {
        for (const float column : along_x) {
            values.push_back(row * column);
        }
    }
    return {along_x.size(), along_y.size(), values};
}

Image gray_row(const std::vector<double>& values) {
    return {static_cast<int>(values.size()), 1, [&](int x, int) {
                return Color{values[x], values[x], values[x], 1};
            }};
}

}  // namespace

TEST_CASE("box_blur matches the reference") {
    check_box(1, Border::clamp);
    check_box({3, 0}, Border::mirror);
    check_box({2, 11}, Border::zero);
    for (const Border border : test::borders) {
        for (const Radius radius : {Radius{40}, {100, 0}, {2, 35}, {700, 1234}}) {
            check_box(radius, border);
        }
    }
}

TEST_CASE("box_blur weighs colour by alpha, and reads no pixel that it has written") {
    const Filter blur = [](const ImageBuffer& from, ImageBuffer& to) { clkit::box_blur(from, to, 1); };
    check_image(blur, gray_row({0, 0, 3, 0, 0}), gray_row({0, 1, 1, 1, 0}));

    // Premultiplied, transparent green is all zeros.
    check_image(blur,
                {2, 1,
                 [](int x, int) {
                     return x == 0 ? Color{1, 0, 0, 1} : 0 * Color{0, 1, 0, 1};
                 }},
                {2, 1, [](int x, int) {
                     return (2 - x) / 3.0 * Color{1, 0, 0, 1};
                 }});
}

TEST_CASE("box_blur does not drift along a long row, and takes any radius") {
    const Image flat{100'003, 1, [](int, int) { return Color{0.9F, 0.7F, 0.1F, 1}; }};
    for (const int radius : {40, 30'000}) {
        check_image([&](const ImageBuffer& from, ImageBuffer& to) { clkit::box_blur(from, to, radius); },
                    flat, flat, 1e-6);
    }
    check_image(
        [](const ImageBuffer& from, ImageBuffer& to) {
            clkit::box_blur(from, to, std::numeric_limits<int>::max(), Border::mirror);
        },
        gray_row({0, 1, 5}), gray_row({2, 2, 2}));
}

TEST_CASE("a window of a million pixels takes in all of them") {
    constexpr int length = 300'001;
    const auto ramp = [](double x) { return Color{x / length, 1 - x / length, 0, 1}; };
    const Image image{length, 1, [&](int x, int) { return ramp(x); }};
    // Beside whole periods, this window holds the mirror image of its own pixel.
    constexpr int radius = 3 * length;
    const Image means{length, 1, [&](int x, int) {
                          return ramp((radius * (length - 1.0) + (length - 1 - x)) / (2 * radius + 1));
                      }};
    constexpr int reach = 140'000;
    const Image maxima{
        length, 1, [&](int x, int) {
            return Color{ramp(std::min(x + reach, length - 1))[0], ramp(std::max(x - reach, 0))[1], 0, 1};
        }};
    const ImageBuffer source = image.upload(context());
    CHECK(max_error(clkit::box_blur(source, {radius, 0}, Border::mirror), means) <= rounding);
    CHECK(max_error(clkit::dilate(source, {reach, 0}), maxima) <= rounding);
}

TEST_CASE("the widest convolutions and bilateral filter take in every tap") {
    const Image image = Image::random(5, 2);
    const std::vector<float> along_x = random_weights(clkit::max_separable_weights);
    check_image(
        [&](const ImageBuffer& from, ImageBuffer& to) {
            clkit::convolve_separable(from, to, along_x, {1}, Border::wrap, clkit::ConvolveAlpha::filter);
        },
        image, reference::convolve(image, product(along_x, {1}), Border::wrap, clkit::ConvolveAlpha::filter));
    const WeightMatrix square{clkit::max_convolution_side, clkit::max_convolution_side,
                              random_weights(clkit::max_convolution_side * clkit::max_convolution_side)};
    check_image(
        [&](const ImageBuffer& from, ImageBuffer& to) {
            clkit::convolve(from, to, square, Border::wrap, clkit::ConvolveAlpha::filter);
        },
        image, reference::convolve(image, square, Border::wrap, clkit::ConvolveAlpha::filter));
    const clkit::BilateralOptions widest{clkit::BilateralOptions::max_sigma_space, 1};
    check_image([&](const ImageBuffer& from,
                    ImageBuffer& to) { clkit::bilateral_filter(from, to, widest, Border::wrap); },
                image, reference::bilateral(image, widest, Border::wrap), 1e-4);
}

TEST_CASE("erode and dilate match the reference") {
    const auto check = [](Radius radius, Border erode_border, Border dilate_border) {
        INFO("radius ", radius.x, "x", radius.y);
        check_sizes(
            [&](const ImageBuffer& from, ImageBuffer& to) { clkit::erode(from, to, radius, erode_border); },
            [&](const Image& image) { return reference::erode(image, radius, erode_border); }, exact);
        check_sizes(
            [&](const ImageBuffer& from, ImageBuffer& to) { clkit::dilate(from, to, radius, dilate_border); },
            [&](const Image& image) { return reference::dilate(image, radius, dilate_border); }, exact);
    };
    check({10, 3}, Border::zero, Border::mirror);
    for (const Radius radius : {Radius{1}, {40, 1}, {0, 35}, {33, 300}}) {
        check(radius, Border::clamp, Border::wrap);
    }

    const Image row = gray_row({-3, not_a_number, -1, -2});
    check_image([](const ImageBuffer& from, ImageBuffer& to) { clkit::erode(from, to, 1); }, row,
                gray_row({-3, -3, -2, -2}), exact);
    check_image(
        [](const ImageBuffer& from, ImageBuffer& to) {
            clkit::dilate(from, to, std::numeric_limits<int>::max(), Border::wrap);
        },
        row, gray_row({-1, -1, -1, -1}), exact);
}

TEST_CASE("convolve matches the reference") {
    struct Case {
        std::size_t width;
        std::size_t height;
        Border border;
        ConvolveAlpha alpha;
    };
    for (const Case& each : {Case{1, 1, Border::clamp, ConvolveAlpha::filter},
                             {3, 3, Border::clamp, ConvolveAlpha::keep},
                             {5, 5, Border::wrap, ConvolveAlpha::filter},
                             {15, 3, Border::zero, ConvolveAlpha::keep},
                             {17, 5, Border::mirror, ConvolveAlpha::keep},
                             {3, 71, Border::zero, ConvolveAlpha::filter}}) {
        INFO("weights ", each.width, "x", each.height);
        const WeightMatrix weights{each.width, each.height, random_weights(each.width * each.height)};
        check_sizes(
            [&](const ImageBuffer& from, ImageBuffer& to) {
                clkit::convolve(from, to, weights, each.border, each.alpha);
            },
            [&](const Image& image) { return reference::convolve(image, weights, each.border, each.alpha); });
    }
}

TEST_CASE("convolve_separable equals a convolution with the product of its weights") {
    const auto check = [](std::size_t width, std::size_t height, Border border, ConvolveAlpha alpha) {
        INFO("weights ", width, "x", height);
        const std::vector<float> along_x = random_weights(width);
        const std::vector<float> along_y = random_weights(height);
        check_sizes(
            [&](const ImageBuffer& from, ImageBuffer& to) {
                clkit::convolve_separable(from, to, along_x, along_y, border, alpha);
            },
            [&](const Image& image) {
                return reference::convolve(image, product(along_x, along_y), border, alpha);
            });
    };
    check(7, 1, Border::mirror, ConvolveAlpha::filter);
    check(3, 5, Border::clamp, ConvolveAlpha::keep);
    check(5, 23, Border::clamp, ConvolveAlpha::keep);
    check(301, 3, Border::wrap, ConvolveAlpha::keep);
}

TEST_CASE("weights are not flipped, and only a blur filters alpha unless asked") {
    const ImageBuffer row = gray_row({0, 0, 1, 0, 0}).upload(context());
    CHECK(max_error(clkit::convolve(row, {{0, 0, 0}, {1, 2, 3}, {0, 0, 0}}), gray_row({0, 3, 2, 1, 0})) == 0);
    CHECK(max_error(clkit::convolve_separable(row, {-1, 0, 1}, {0, 0, 1, 0, 0}),
                    gray_row({0, 1, 0, -1, 0})) == 0);

    const Image image = Image::random(9, 8);
    const ImageBuffer source = image.upload(context());
    const WeightMatrix sharpen{{0, -1, 0}, {-1, 5, -1}, {0, -1, 0}};
    CHECK(max_error(clkit::convolve(source, sharpen),
                    reference::convolve(image, sharpen, Border::clamp, ConvolveAlpha::keep)) < rounding);
    CHECK(max_error(clkit::convolve(source, {5, 5, std::vector<float>(25, 0.04F)}, Border::wrap),
                    reference::box_blur(image, 2, Border::wrap)) < rounding);
    const std::vector<float> thirds(3, 1.0F / 3);
    CHECK(max_error(clkit::convolve_separable(source, thirds, thirds),
                    reference::box_blur(image, 1, Border::clamp)) < rounding);
}

TEST_CASE("unsharp_mask and sobel match the reference") {
    const auto check = [](const clkit::UnsharpOptions& options, Border border) {
        INFO("sigma ", options.sigma);
        check_sizes(
            [&](const ImageBuffer& from, ImageBuffer& to) { clkit::unsharp_mask(from, to, options, border); },
            [&](const Image& image) { return reference::unsharp_mask(image, options, border); });
    };
    check({}, Border::clamp);
    check({.sigma = 1, .amount = 2.5F, .threshold = 0.1F}, Border::clamp);
    check({.sigma = 3.7F, .amount = 0.5F}, Border::clamp);
    check({.sigma = 50}, Border::zero);
    check({.amount = 2.5F, .threshold = 0.1F, .linear = true}, Border::clamp);
    for (const Border border : {Border::clamp, Border::zero}) {
        check_sizes([&](const ImageBuffer& from, ImageBuffer& to) { clkit::sobel(from, to, border); },
                    [&](const Image& image) { return reference::sobel(image, border); });
    }
    CHECK(max_error(clkit::sobel(gray_row({0, 0, 1, 1}).upload(context())), gray_row({0, 1, 1, 0})) <
          rounding);
}

TEST_CASE("unsharp_mask draws no black outline, at any exposure and beyond the gamut") {
    constexpr double gray_100 = 0.1274;
    constexpr double gray_67 = 0.0561;
    const Color scales{1, 1000, -0.1};
    const Image edge{16, 1, [&](int x, int) {
                         Color color = (x < 8 ? gray_100 : 1) * scales;
                         color[3] = 1;
                         return color;
                     }};
    for (const clkit::Context& each : test::contexts()) {
        const std::vector<clkit::Pixel> row = clkit::unsharp_mask(edge.upload(each), {.amount = 0.5F}).read();
        CHECK(row[0].r == doctest::Approx(gray_100));
        CHECK(row[7].r > gray_67);
        CHECK(row[7].r < gray_100 * 2 / 3);
        CHECK(row[8].r > 1.1);
        for (const clkit::Pixel& pixel : row) {
            CHECK(pixel.g == doctest::Approx(pixel.r * scales[1]));
            CHECK(pixel.b == doctest::Approx(pixel.r * scales[2]));
        }
    }
}

TEST_CASE("an outline in alpha is not an edge") {
    const Image coverage = Image::random(20, 20);
    const auto shape = [&](const Color& color) {
        return Image{20, 20, [&](int x, int y) {
                         return (x < 5 ? 0 : x > 15 ? 1 : coverage.at(x, y)[3]) * color;
                     }};
    };
    const Image orange = shape({1, 0.5, 0.25, 1});
    check_image(
        [](const ImageBuffer& from, ImageBuffer& to) { clkit::unsharp_mask(from, to, {.amount = 3}); },
        orange, orange);
    check_image([](const ImageBuffer& from, ImageBuffer& to) { clkit::sobel(from, to); }, orange,
                shape({0, 0, 0, 1}));
}

TEST_CASE("median_filter matches the reference") {
    const auto check = [](int radius, Border border) {
        INFO("radius ", radius, ", border ", static_cast<int>(border));
        check_sizes(
            [&](const ImageBuffer& from, ImageBuffer& to) { clkit::median_filter(from, to, radius, border); },
            [&](const Image& image) { return reference::median(image, radius, border); }, exact);
    };
    check(1, Border::clamp);
    check(1, Border::zero);
    check(2, Border::clamp);
    check(2, Border::mirror);
}

TEST_CASE("bilateral_filter matches the reference") {
    const auto check = [](const clkit::BilateralOptions& options, Border border) {
        INFO("sigmas ", options.sigma_space, " and ", options.sigma_color, ", border ",
             static_cast<int>(border));
        check_sizes([&](const ImageBuffer& from,
                        ImageBuffer& to) { clkit::bilateral_filter(from, to, options, border); },
                    [&](const Image& image) { return reference::bilateral(image, options, border); });
    };
    check({}, Border::clamp);
    check({.sigma_space = 0.4F, .sigma_color = infinity}, Border::clamp);
    check({.sigma_space = 1e-30F, .sigma_color = 1e-30F}, Border::clamp);
    check({.sigma_space = 5, .sigma_color = 0.5F}, Border::mirror);
    check({.sigma_space = 1.3F, .sigma_color = 1}, Border::zero);

    const Image small = Image::random(5, 4);
    const clkit::BilateralOptions widest{clkit::BilateralOptions::max_sigma_space, 1};
    CHECK(max_error(clkit::bilateral_filter(small.upload(context()), widest),
                    reference::bilateral(small, widest, Border::clamp)) < 10 * rounding);
}

TEST_CASE("an extreme pixel leaves no trace outside its window") {
    constexpr int side = 171;
    constexpr int centre = 53;
    const auto check = [](const char* name, Radius reach,
                          const std::function<ImageBuffer(const ImageBuffer&)>& filter) {
        const Image image = Image::random(side, side);
        for (const clkit::Context& context : test::contexts()) {
            ImageBuffer source = image.upload(context);
            const std::vector<Pixel> plain = filter(source).read();
            for (const float extreme : {1e30F, infinity, -infinity, not_a_number}) {
                INFO(std::string{name}, " of ", extreme, ", portable ", context.options().portable);
                source.map()[centre * side + centre] = {extreme, extreme, extreme, extreme};
                const std::vector<Pixel> pixels = filter(source).read();
                int traces = 0;
                for (int index = 0; index < side * side; ++index) {
                    const bool is_near = std::abs(index % side - centre) <= reach.x &&
                                         std::abs(index / side - centre) <= reach.y;
                    traces += is_near || pixels[index] == plain[index] ? 0 : 1;
                }
                CHECK(traces == 0);
            }
        }
    };
    for (const Radius radius : {Radius{1}, {40}, {2, 35}}) {
        check("box_blur", radius, [&](const ImageBuffer& image) { return clkit::box_blur(image, radius); });
        check("erode", radius, [&](const ImageBuffer& image) { return clkit::erode(image, radius); });
        check("dilate", radius,
              [&](const ImageBuffer& image) { return clkit::dilate(image, radius, Border::wrap); });
    }
    check("convolve", 1, [](const ImageBuffer& image) {
        return clkit::convolve(image, {3, 3, random_weights(9)});
    });
    check("convolve", {8, 2}, [](const ImageBuffer& image) {
        return clkit::convolve(image, {17, 5, random_weights(85)}, Border::mirror);
    });
    check("unsharp_mask", 3, [](const ImageBuffer& image) { return clkit::unsharp_mask(image); });
    check("sobel", 1, [](const ImageBuffer& image) { return clkit::sobel(image); });
    check("median_filter", 1, [](const ImageBuffer& image) { return clkit::median_filter(image, 1); });
    check("median_filter", 2, [](const ImageBuffer& image) { return clkit::median_filter(image, 2); });
    check("bilateral_filter", 4, [](const ImageBuffer& image) { return clkit::bilateral_filter(image); });
}

TEST_CASE("an extremely tall image is filtered to its end") {
    const Image image = Image::random(1, 600'001);
    check_image(
        [](const ImageBuffer& from, ImageBuffer& to) {
            clkit::box_blur(from, to, {40, 0});
        },
        image, image);
    check_image([](const ImageBuffer& from, ImageBuffer& to) { clkit::median_filter(from, to, 1); }, image,
                reference::median(image, 1, Border::clamp));
}

TEST_CASE("a window of one pixel copies, and an empty image stays empty") {
    const Image image = Image::random(5, 3);
    const ImageBuffer source = image.upload(context());
    CHECK(max_error(clkit::box_blur(source, 0), image) == 0);
    CHECK(max_error(clkit::erode(source, 0), image) == 0);
    CHECK(max_error(clkit::median_filter(source, 0), image) == 0);
    CHECK(max_error(clkit::unsharp_mask(source, {.sigma = 0}), image) == 0);
    CHECK(max_error(clkit::bilateral_filter(source, {.sigma_color = 0}), image) == 0);
    CHECK(clkit::dilate(ImageBuffer{context(), 0, 5}, 50).height() == 5);
    CHECK(clkit::sobel(ImageBuffer{context(), 5, 0}).width() == 5);
}

TEST_CASE("bad parameters are refused, and leave the image as it was") {
    static_assert(!std::is_convertible_v<double, Radius>);
    const Image original = Image::random(4, 3);
    ImageBuffer image = original.upload(context());
    check_refused([&] { clkit::box_blur(image, image, -1); }, {"box_blur", "'radius'", "-1"});
    check_refused([&] { clkit::erode(image, image, {1, -2}); }, {"erode", "'radius'", "-2"});
    check_refused([&] { clkit::dilate(ImageBuffer{context(), 3, 4}, image, 1); }, {"dilate", "3x4", "4x3"});
    check_refused([&] { clkit::median_filter(image, image, 3); }, {"median_filter", "1 (for 3x3)", "is 3"});
    check_refused([&] { clkit::median_filter(image, image, -1); }, {"'radius'", "-1"});
    check_refused([&] { clkit::unsharp_mask(image, image, {.sigma = -1}); }, {"unsharp_mask", "'sigma'"});
    check_refused([&] { clkit::unsharp_mask(image, image, {.amount = infinity}); }, {"'amount'", "inf"});
    check_refused([&] { clkit::unsharp_mask(image, image, {.threshold = not_a_number}); }, {"'threshold'"});
    check_refused([&] { clkit::bilateral_filter(image, image, {.sigma_space = 33}); },
                  {"'sigma_space'", "32", "33"});
    check_refused([&] { clkit::bilateral_filter(image, image, {.sigma_color = not_a_number}); },
                  {"'sigma_color'"});

    check_refused([] { return WeightMatrix{{1, 2, 3}, {4, 5}}; }, {"row 1", "has 2"});
    check_refused([] { return WeightMatrix{3, 3, std::vector<float>(10)}; }, {"10 values", "3x3"});
    check_refused([&] { clkit::convolve(image, image, {{1, 1}}); }, {"width", "odd", "2"});
    check_refused(
        [&] {
            clkit::convolve(image, image, {1, 257, std::vector<float>(257)});
        },
        {"height", "255", "257"});
    check_refused([&] { clkit::convolve(image, image, {{1, infinity, 1}}); }, {"finite", "weight 1"});
    check_refused([&] { clkit::convolve_separable(image, image, {1}, {}); }, {"'along_y'", "odd"});
    check_refused([&] { clkit::convolve_separable(image, image, std::vector<float>(65537), {1}); },
                  {"'along_x'", "65535"});
    check_refused([&] { clkit::convolve_separable(image, image, {not_a_number}, {1}); },
                  {"'along_x'", "finite"});
    CHECK(max_error(image, original) == 0);
}
