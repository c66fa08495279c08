#include <clkit/image/edges.hpp>

#include <clkit/algorithm/copy.hpp>

#include "image/filter/gaussian.hpp"
#include "image/filter/parameters.hpp"
#include "image/filter/window.hpp"

#include <array>

namespace clkit {

ImageBuffer unsharp_mask(const ImageBuffer& source, const UnsharpOptions& options, Border border) {
    ImageBuffer destination = detail::allocate_like(source);
    unsharp_mask(source, destination, options, border);
    return destination;
}

void unsharp_mask(const ImageBuffer& source, ImageBuffer& destination, const UnsharpOptions& options,
                  Border border) {
    detail::check_options(options);
    detail::run_filter("unsharp_mask", source, destination, [&](const detail::FilterImages& images) {
        if (options.sigma == 0 || options.amount == 0) {
            return copy(images.source, images.destination);
        }
        detail::blur_by_gaussian(images, options.sigma, border, detail::Finish::sharpen(options));
    });
}

ImageBuffer sobel(const ImageBuffer& source, Border border) {
    ImageBuffer destination = detail::allocate_like(source);
    sobel(source, destination, border);
    return destination;
}

void sobel(const ImageBuffer& source, ImageBuffer& destination, Border border) {
    detail::run_filter("sobel", source, destination, [&](const detail::FilterImages& images) {
        constexpr std::array unused{0.0F};
        const detail::WindowShape shape = detail::window_shape(images.context(), 1);
        detail::filter_window(images, {"image/filter/sobel_window.cl", 1, 1, unused, shape}, border);
    });
}

}  // namespace clkit
