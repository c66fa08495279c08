// Workloads for the image operations.
#include <clkit/image/color.hpp>
#include <clkit/image/geometry.hpp>

#include "core/builtin/builtin.hpp"
#include "image/filter/separable.hpp"
#include "reference/color.hpp"
#include "reference/filter.hpp"
#include "reference/geometry.hpp"
#include "reference/statistics.hpp"
#include "tune/periodic_image.hpp"
#include "tune/workload.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <numeric>
#include <random>

namespace clkit::tool {
namespace {

using Filter = std::function<void(const ImageBuffer& source, ImageBuffer& destination)>;
using Preparation = decltype(Workload::prepare);

// Values are at most 1. The first allows for rounding, and the second for a device's fast exp2().
constexpr float sum_tolerance = 2e-5F;
constexpr float exponential_tolerance = 1e-3F;

std::shared_ptr<ImageBuffer> input_image(const Context& context, Size size) {
    return std::make_shared<ImageBuffer>(periodic_image(size).upload(context));
}

struct Expected {
    reference::Image image;
    float tolerance = 0;
};

Trial image_trial(const Context& context, Size size, const Expected& expected, const Filter& filter) {
    const auto result =
        std::make_shared<ImageBuffer>(context, expected.image.width(), expected.image.height());
    const auto run = [=, source = input_image(context, size)] { filter(*source, *result); };
    const auto is_close = [tolerance = expected.tolerance](const Pixel& first, const Pixel& second) {
        return std::abs(first.r - second.r) <= tolerance && std::abs(first.g - second.g) <= tolerance &&
               std::abs(first.b - second.b) <= tolerance && std::abs(first.a - second.a) <= tolerance;
    };
    return {run, [=, pixels = expected.image.pixels()] {
                constexpr float nan = std::numeric_limits<float>::quiet_NaN();
                result->write(std::vector(pixels.size(), Pixel{nan, nan, nan, nan}));
                run();
                return std::ranges::equal(result->read(), pixels, is_close);
            }};
}

/// They sum to 1. Unlike a Gaussian's, they are uneven enough for a misplaced tap to show.
std::vector<float> random_weights(std::size_t count) {
    std::vector<float> weights(count);
    std::ranges::generate(weights,
                          [random = std::mt19937{}]() mutable { return static_cast<float>(random()); });
    const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
    std::ranges::transform(weights, weights.begin(), [=](float weight) { return weight / total; });
    return weights;
}

/// For work that costs many times as much as the rest.
Size quarter_of(Size size) {
    return {(size.width + 1) / 2, (size.height + 1) / 2};
}

Preparation blurring(std::size_t radius) {
    return [=](const Context& context, Size size) {
        const std::vector<float> weights = random_weights(2 * radius + 1);
        const auto blurred = [line = std::vector<double>(weights.begin(), weights.end())](const auto& image) {
            return reference::filter_separably(image, line, line, Border::clamp);
        };
        return image_trial(
            context, size, {filter_periodic_image(size, blurred), sum_tolerance},
            [=](const auto& from, auto& to) { convolve_separable(from, to, weights, weights); });
    };
}

Trial blurring_in_passes(const Context& context, Size size) {
    constexpr std::size_t past_strips = 64;
    constexpr std::size_t past_tiles = detail::max_tile_radius + 1;
    static_assert(past_tiles <= noise_period);
    return detail::capabilities(context).serial_groups ? blurring(past_tiles)(context, quarter_of(size))
                                                       : blurring(past_strips)(context, size);
}

Preparation convolving(std::size_t radius) {
    return [=](const Context& context, Size size) {
        const std::size_t side = 2 * radius + 1;
        const WeightMatrix weights{side, side, random_weights(side * side)};
        const auto convolved = [&](const auto& image) {
            return reference::convolve(image, weights, Border::clamp, ConvolveAlpha::filter);
        };
        return image_trial(context, size, {filter_periodic_image(size, convolved), sum_tolerance},
                           [=](const auto& from, auto& to) { convolve(from, to, weights); });
    };
}

Trial ranking(const Context& context, Size size) {
    const auto ranked = [](const auto& image) { return reference::median(image, 2, Border::clamp); };
    return image_trial(context, size, {filter_periodic_image(size, ranked)},
                       [](const auto& from, auto& to) { median_filter(from, to, 2); });
}

Trial denoising(const Context& context, Size size) {
    static constexpr BilateralOptions options{.sigma_space = 2, .sigma_color = 1};
    const auto denoised = [](const auto& image) {
        return reference::bilateral(image, options, Border::clamp);
    };
    return image_trial(context, size, {filter_periodic_image(size, denoised), exponential_tolerance},
                       [](const auto& from, auto& to) { bilateral_filter(from, to, options); });
}

Trial exposing(const Context& context, Size size) {
    const auto halved = [](const auto& image) {
        return reference::stepped(image, {reference::steps::exposure(-1)});
    };
    return image_trial(context, size, {filter_periodic_image(size, halved), sum_tolerance},
                       [](const auto& from, auto& to) { exposure(from, to, -1); });
}

Trial counting_colors(const Context& context, Size size) {
    const auto image = input_image(context, size);
    return {[=] { static_cast<void>(histogram(*image)); },
            [=, expected = reference::histogram_of(periodic_image(size))] {
                return histogram(*image) == expected;
            }};
}

Trial flipping(const Context& context, Size size) {
    return image_trial(context, size, {reference::flipped(periodic_image(size), Flip::horizontal)},
                       [](const auto& from, auto& to) { flip(from, to, Flip::horizontal); });
}

Trial turning(const Context& context, Size size) {
    return image_trial(context, size, {reference::turned_clockwise(periodic_image(size))},
                       [](const auto& from, auto& to) { rotate_quarter_turns(from, to, 1); });
}

Trial warping(const Context& context, Size size) {
    const Affine turn =
        Affine::rotation(30, static_cast<double>(size.width) / 2, static_cast<double>(size.height) / 2);
    const reference::Image input = periodic_image(size);
    const reference::Image warped = reference::warped(input, input.width(), input.height(), turn.inverse(),
                                                      Interpolation::bilinear, Border::clamp);
    return image_trial(context, size, {warped, sum_tolerance}, [=](const auto& from, auto& to) {
        warp_affine(from, to, turn, Interpolation::bilinear, Border::clamp);
    });
}

}  // namespace

std::vector<Workload> image_workloads() {
    return {{"blur.tile", blurring(6)},        {"blur.radius3", blurring(3)},
            {"blur.radius6", blurring(6)},     {"blur.radius12", blurring(12)},
            {"blur.radius24", blurring(24)},   {"blur.passes", blurring_in_passes},
            {"window.tile", convolving(2)},    {"window.radius1", convolving(1)},
            {"window.radius2", convolving(2)}, {"window.radius4", convolving(4)},
            {"window.radius7", convolving(7)}, {"window.large", convolving(8)},
            {"window.median5", ranking},       {"window.bilateral", denoising},
            {"color.steps", exposing},         {"color.histogram", counting_colors},
            {"geometry.rows", flipping},       {"geometry.turns", turning},
            {"geometry.warp", warping}};
}

}  // namespace clkit::tool
