#include <clkit/image/blur.hpp>

#include <clkit/algorithm/copy.hpp>

#include "image/filter/box.hpp"
#include "image/filter/gaussian_weights.hpp"
#include "image/filter/separable.hpp"

#include <fmt/format.h>

#include <cmath>

namespace clkit {

ImageBuffer gaussian_blur(const ImageBuffer& source, float sigma, Border border) {
    ImageBuffer destination = detail::allocate_like(source);
    gaussian_blur(source, destination, sigma, border);
    return destination;
}

void gaussian_blur(const ImageBuffer& source, ImageBuffer& destination, float sigma, Border border) {
    if (std::isnan(sigma) || sigma < 0) {
        throw ArgumentError{fmt::format("gaussian_blur: 'sigma' must be 0 or more, but is {}", sigma)};
    }
    detail::run_filter("gaussian_blur", source, destination, [&](const detail::FilterImages& images) {
        if (sigma == 0) {
            return copy(images.source, images.destination);
        }
        const std::vector<float> along_x = detail::gaussian_weights(sigma, images.width(), border);
        const std::vector<float> along_y = detail::gaussian_weights(sigma, images.height(), border);
        detail::filter_separably(images, {along_x, along_y}, border);
    });
}

ImageBuffer box_blur(const ImageBuffer& source, Radius radius, Border border) {
    ImageBuffer destination = detail::allocate_like(source);
    box_blur(source, destination, radius, border);
    return destination;
}

void box_blur(const ImageBuffer& source, ImageBuffer& destination, Radius radius, Border border) {
    detail::filter_box("box_blur", source, destination, radius, detail::Combine::sum, border);
}

}  // namespace clkit
