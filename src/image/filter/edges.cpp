#include <clkit/image/edges.hpp>

#include <clkit/algorithm/copy.hpp>

#include "image/filter/gaussian_weights.hpp"
#include "image/filter/separable.hpp"
#include "image/filter/window.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <utility>

namespace clkit {

ImageBuffer unsharp_mask(const ImageBuffer& source, const UnsharpOptions& options, Border border) {
    ImageBuffer destination = detail::allocate_like(source);
    unsharp_mask(source, destination, options, border);
    return destination;
}

void unsharp_mask(const ImageBuffer& source, ImageBuffer& destination, const UnsharpOptions& options,
                  Border border) {
    for (const auto& [name, value] :
         {std::pair{"sigma", options.sigma}, {"amount", options.amount}, {"threshold", options.threshold}}) {
        if (!std::isfinite(value) || value < 0) {
            throw ArgumentError{
                fmt::format("unsharp_mask: '{}' must be finite and 0 or more, but is {}", name, value)};
        }
    }
    detail::run_filter("unsharp_mask", source, destination, [&](const detail::FilterImages& images) {
        if (options.sigma == 0 || options.amount == 0) {
            return copy(images.source, images.destination);
        }
        const std::vector<float> along_x = detail::gaussian_weights(options.sigma, images.width(), border);
        const std::vector<float> along_y = detail::gaussian_weights(options.sigma, images.height(), border);
        detail::filter_separably(images, {along_x, along_y}, border, detail::Finish::sharpen(options));
    });
}

ImageBuffer sobel(const ImageBuffer& source, Border border) {
    ImageBuffer destination = detail::allocate_like(source);
    sobel(source, destination, border);
    return destination;
}

void sobel(const ImageBuffer& source, ImageBuffer& destination, Border border) {
    detail::run_filter("sobel", source, destination, [&](const detail::FilterImages& images) {
        constexpr std::array scale{0.25F};
        const detail::WindowShape shape = detail::window_shape(images.context(), 1);
        detail::filter_window(images, {"image/filter/sobel.cl", 1, 1, scale, shape}, border);
    });
}

}  // namespace clkit
