// Filters with random sizes and options. A small radius or a border can cost a kernel build, so those vary
// only among the combinations that the other tests build.
#include <clkit/algorithm/copy.hpp>
#include <clkit/image/blur.hpp>
#include <clkit/image/morphology.hpp>

#include "property/dice.hpp"
#include "support/images.hpp"

#include <limits>

namespace {

namespace reference = test::reference;
using clkit::Border;
using clkit::Context;
using clkit::ImageBuffer;
using test::Dice;
using test::Image;

constexpr double rounding = 1e-5;
constexpr double exact = 0;

/// Wide, tall or square, with at most 2^13 pixels.
Image draw_image(Dice& dice) {
    constexpr int area_bits = 13;
    const int width_bits = dice.between(2, area_bits - 2);
    const auto side = [&](int bits) {
        return std::max({1, static_cast<int>(dice.size(bits)), static_cast<int>(dice.size(bits))});
    };
    const int width = side(width_bits);
    const int height = side(area_bits - width_bits);
    return Image::random(width, height, static_cast<unsigned>(dice.bits()));
}

/// `filter` and `expected` both take an image and then `options`. The filter runs in place, or into an image
/// of NaNs.
template <class... Options>
void check(Dice& dice, const Context& context, double tolerance,
           void (*filter)(const ImageBuffer&, ImageBuffer&, std::type_identity_t<Options>...),
           Image (*expected)(const Image&, Options...), std::type_identity_t<Options>... options) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    const Image image = draw_image(dice);
    ImageBuffer source = image.upload(context);
    ImageBuffer other{context, image.width(), image.height()};
    clkit::fill(other.pixels(), {nan, nan, nan, nan});
    const bool is_in_place = dice.flip();
    ImageBuffer& result = is_in_place ? source : other;
    filter(source, result, options...);
    INFO(image.width(), "x", image.height(), ", in place ", is_in_place);
    CHECK(max_error(result, expected(image, options...)) <= tolerance);
    CHECK((is_in_place || max_error(source, image) == 0));
}

/// Long enough along one axis for the kernels that take any radius.
clkit::Radius draw_large_radius(Dice& dice) {
    const int longer = dice.between(25, 150);
    const int other = dice.between(0, dice.flip() ? 5 : 150);
    return dice.flip() ? clkit::Radius{longer, other} : clkit::Radius{other, longer};
}

Image gaussian_blur(const Image& image, float sigma, Border border) {
    return reference::gaussian_blur(image, sigma, border);
}

}  // namespace

TEST_CASE("gaussian_blur equals its definition") {
    test::for_random_cases(40, [](Dice& dice, const Context& context) {
        const float sigma = dice.flip() ? dice.real(0.67F, 1) : dice.real(16.1F, 60);
        const Border border = dice.one_of(test::borders);
        INFO("sigma ", sigma, ", border ", static_cast<int>(border));
        // A wide blur is made on a coarser grid.
        check(dice, context, sigma < 32 ? rounding : 4e-4, clkit::gaussian_blur, gaussian_blur, sigma,
              border);
    });
}

TEST_CASE("box_blur, erode and dilate equal their definitions") {
    test::for_random_cases(20, [](Dice& dice, const Context& context) {
        const bool is_small = dice.between(0, 3) == 0;
        const clkit::Radius radius = is_small ? 1 : draw_large_radius(dice);
        const Border border = is_small ? Border::clamp : dice.one_of(test::borders);
        INFO("radius ", radius.x, "x", radius.y, ", border ", static_cast<int>(border));
        check(dice, context, rounding, clkit::box_blur, reference::box_blur, radius, border);
        check(dice, context, exact, clkit::erode, reference::erode, radius, Border::clamp);
        check(dice, context, exact, clkit::dilate, reference::dilate, radius, Border::wrap);
    });
}

TEST_CASE("convolve equals its definition") {
    test::for_random_cases(20, [](Dice& dice, const Context& context) {
        const bool is_small = dice.flip();
        std::size_t width = is_small ? 3 : 2 * dice.between(8, 20) + 1;
        std::size_t height = is_small ? 3 : 2 * dice.between(0, 4) + 1;
        if (dice.flip()) {
            std::swap(width, height);
        }
        std::vector<float> values(width * height);
        for (float& value : values) {
            value = dice.real(-2, 2) / static_cast<float>(values.size());
        }
        INFO("weights ", width, "x", height);
        check(dice, context, rounding, clkit::convolve, reference::convolve, {width, height, values},
              is_small ? Border::clamp : Border::mirror, clkit::ConvolveAlpha::keep);
    });
}

TEST_CASE("sobel, median_filter and bilateral_filter equal their definitions") {
    test::for_random_cases(20, [](Dice& dice, const Context& context) {
        const int radius = dice.between(1, 2);
        const clkit::BilateralOptions options{dice.real(0.2F, 2.5F), dice.real(0.05F, 2)};
        INFO("radius ", radius, ", sigmas ", options.sigma_space, " and ", options.sigma_color);
        check(dice, context, rounding, clkit::sobel, reference::sobel,
              dice.flip() ? Border::clamp : Border::zero);
        check(dice, context, exact, clkit::median_filter, reference::median, radius, Border::clamp);
        check(dice, context, rounding, clkit::bilateral_filter, reference::bilateral, options, Border::clamp);
    });
}
