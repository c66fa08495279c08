#include <clkit/image/blur.hpp>

#include <clkit/algorithm/copy.hpp>

#include "image/filter/box.hpp"
#include "image/filter/gaussian.hpp"
#include "image/filter/parameters.hpp"

namespace clkit {

ImageBuffer gaussian_blur(const ImageBuffer& source, float sigma, Border border) {
    ImageBuffer destination = detail::allocate_like(source);
    gaussian_blur(source, destination, sigma, border);
    return destination;
}

void gaussian_blur(const ImageBuffer& source, ImageBuffer& destination, float sigma, Border border) {
    detail::check_sigma(sigma);
    detail::run_filter("gaussian_blur", source, destination, [&](const detail::FilterImages& images) {
        if (sigma == 0) {
            return copy(images.source, images.destination);
        }
        detail::blur_by_gaussian(images, sigma, border);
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
