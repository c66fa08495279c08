#include <clkit/image/denoise.hpp>

#include <clkit/algorithm/copy.hpp>

#include "core/builtin/tuning.hpp"
#include "image/filter/parameters.hpp"
#include "image/filter/window.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace clkit {
namespace {

/// The factor that turns a square into a Gaussian's exponent to base 2. It is finite, so 0 stays 0.
float falloff(double sigma) {
    constexpr double steepest = std::numeric_limits<float>::max();
    return static_cast<float>(-std::min(std::numbers::log2e / (2 * sigma * sigma), steepest));
}

}  // namespace

ImageBuffer median_filter(const ImageBuffer& source, int radius, Border border) {
    ImageBuffer destination = detail::allocate_like(source);
    median_filter(source, destination, radius, border);
    return destination;
}

void median_filter(const ImageBuffer& source, ImageBuffer& destination, int radius, Border border) {
    detail::check_median_radius(radius);
    detail::run_filter("median_filter", source, destination, [&](const detail::FilterImages& images) {
        if (radius == 0) {
            return copy(images.source, images.destination);
        }
        constexpr std::array unused{0.0F};
        const auto reach = static_cast<std::size_t>(radius);
        const detail::WindowShape shape = detail::median_shape(images.context(), reach);
        detail::filter_window(images, {"image/filter/median_window.cl", reach, reach, unused, shape}, border);
    });
}

ImageBuffer bilateral_filter(const ImageBuffer& source, const BilateralOptions& options, Border border) {
    ImageBuffer destination = detail::allocate_like(source);
    bilateral_filter(source, destination, options, border);
    return destination;
}

void bilateral_filter(const ImageBuffer& source, ImageBuffer& destination, const BilateralOptions& options,
                      Border border) {
    const float space = options.sigma_space;
    const float color = options.sigma_color;
    detail::check_options(options);
    detail::run_filter("bilateral_filter", source, destination, [&](const detail::FilterImages& images) {
        if (space == 0 || color == 0) {
            return copy(images.source, images.destination);
        }
        detail::RunShape shape = tuned(images.context(), detail::defaults(images.context()).window.bilateral);
        const Kernel kernel = detail::fitted_kernel(shape, [&](const detail::RunShape& tried) {
            return detail::builtin_kernel(images.context(), "image/filter/bilateral.cl", "bilateral",
                                          tried.options(detail::border_options(border)));
        });
        // A weight takes a distance and an exponential.
        constexpr std::size_t taps_per_weight = 4;
        const std::size_t side = 2 * static_cast<std::size_t>(detail::bilateral_radius(options)) + 1;
        kernel(images.with_taps_per_pixel(shape.covering(images.width(), images.height()),
                                          taps_per_weight * side * side),
               images.source, images.destination, images.size, detail::bilateral_radius(options),
               cl_float2{{falloff(space), falloff(color)}});
    });
}

}  // namespace clkit
