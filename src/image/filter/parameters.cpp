#include "image/filter/parameters.hpp"

#include <clkit/core/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace clkit::detail {
namespace {

constexpr int max_median_radius = 2;

void check_length(std::string_view what, std::size_t length, std::size_t limit) {
    if (length % 2 == 0) {
        throw ArgumentError{
            fmt::format("{} must be odd, so that one weight is in the middle, but is {}; add a 0 at one end",
                        what, length)};
    }
    if (length > limit) {
        throw ArgumentError{fmt::format("{} must be at most {}, but is {}", what, limit, length)};
    }
}

void check_finite(std::string_view what, std::span<const float> weights) {
    const auto bad = std::ranges::find_if(weights, [](float weight) { return !std::isfinite(weight); });
    if (bad != weights.end()) {
        throw ArgumentError{
            fmt::format("{} must be finite, but weight {} is {}", what, bad - weights.begin(), *bad)};
    }
}

}  // namespace

void check_sigma(float sigma) {
    if (std::isnan(sigma) || sigma < 0) {
        throw ArgumentError{fmt::format("gaussian_blur: 'sigma' must be 0 or more, but is {}", sigma)};
    }
}

void check_radius(std::string_view function, Radius radius) {
    if (const int least = std::min(radius.x, radius.y); least < 0) {
        throw ArgumentError{fmt::format("{}: 'radius' must be 0 or more, but is {}", function, least)};
    }
}

void check_median_radius(int radius) {
    if (radius < 0 || radius > max_median_radius) {
        throw ArgumentError{
            fmt::format("median_filter: 'radius' must be 0, 1 (for 3x3) or 2 (for 5x5), but is {}", radius)};
    }
}

void check_options(const BilateralOptions& options) {
    const float space = options.sigma_space;
    const float color = options.sigma_color;
    if (std::isnan(space) || space < 0 || space > BilateralOptions::max_sigma_space) {
        throw ArgumentError{fmt::format("bilateral_filter: 'sigma_space' must be from 0 to {}, but is {}",
                                        BilateralOptions::max_sigma_space, space)};
    }
    if (std::isnan(color) || color < 0) {
        throw ArgumentError{
            fmt::format("bilateral_filter: 'sigma_color' must be 0 or more, but is {}", color)};
    }
}

void check_options(const UnsharpOptions& options) {
    for (const auto& [name, value] :
         {std::pair{"sigma", options.sigma}, {"amount", options.amount}, {"threshold", options.threshold}}) {
        if (!std::isfinite(value) || value < 0) {
            throw ArgumentError{
                fmt::format("unsharp_mask: '{}' must be finite and 0 or more, but is {}", name, value)};
        }
    }
}

void check_weights(const WeightMatrix& weights) {
    check_length("convolve: the width of 'weights'", weights.width(), max_convolution_side);
    check_length("convolve: the height of 'weights'", weights.height(), max_convolution_side);
    check_finite("convolve: 'weights'", weights.values());
}

void check_weights(std::span<const float> along_x, std::span<const float> along_y) {
    check_length("convolve_separable: the length of 'along_x'", along_x.size(), max_separable_weights);
    check_length("convolve_separable: the length of 'along_y'", along_y.size(), max_separable_weights);
    check_finite("convolve_separable: 'along_x'", along_x);
    check_finite("convolve_separable: 'along_y'", along_y);
}

int bilateral_radius(const BilateralOptions& options) {
    constexpr float sigmas = 2;
    return static_cast<int>(std::ceil(sigmas * options.sigma_space));
}

}  // namespace clkit::detail
