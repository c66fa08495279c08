// What the defaults for photos cost, against the plain linear filters and against an untagged file.
#include <clkit/image/decoded_image.hpp>
#include <clkit/image/edges.hpp>
#include <clkit/image/geometry.hpp>

#include "image/picture.hpp"
#include "reference/filter.hpp"
#include "reference/geometry.hpp"

#include <cmath>

namespace bench {
namespace {

constexpr clkit::Border photo_border = clkit::Border::clamp;

void compare_photo_resize(Comparison& comparison, double factor) {
    const Picture& whole = opaque_picture();
    const Picture input =
        make_picture(whole.width / (factor > 1 ? 2 : 1), whole.height / (factor > 1 ? 2 : 1),
                     [view = whole.view()](int x, int y) { return view.at(x, y); });
    const int width = static_cast<int>(input.width * factor);
    const int height = static_cast<int>(input.height * factor);
    const clkit::ImageBuffer source = input.upload();
    clkit::ImageBuffer result{context(), width, height};
    for (const auto& [contender, method] : {std::pair{"clkit", clkit::Interpolation::photo},
                                            std::pair{"bicubic", clkit::Interpolation::bicubic}}) {
        comparison.time_queued(contender, [&, chosen = method] { clkit::resize(source, result, chosen); });
        require_pixels(result.read(), width,
                       reference::resized(input.view(), width, height, method, photo_border), contender,
                       1e-3);
    }
}

void compare_photo_sharpening(Comparison& comparison, float sigma) {
    const clkit::ImageBuffer source = opaque_picture().upload();
    clkit::ImageBuffer result = source.clone();
    for (const bool linear : {false, true}) {
        const std::string contender = linear ? "linear" : "clkit";
        const clkit::UnsharpOptions options{.sigma = sigma, .linear = linear};
        comparison.time_queued(contender, [&] { clkit::unsharp_mask(source, result, options); });
        require_pixels(result.read(), opaque_picture().width,
                       reference::unsharp_mask(opaque_picture().view(), options, photo_border), contender,
                       1e-4);
    }
}

/// The upload is the part of a load that the colour space changes.
void compare_tagged_loads(Comparison& comparison) {
    const Picture gradient = make_picture(6000, 4000, [](int x, int y) {
        return Color{0.2 + x / 1e4, 0.2 + y / 1e4, 0.4 + 0.2 * std::sin((x + y) / 100.0), 1};
    });
    const clkit::ImageBuffer source = gradient.upload();
    for (const auto& [name, space] : {std::pair{"Display P3", clkit::ColorSpace::display_p3},
                                      std::pair{"sRGB", clkit::ColorSpace::srgb}}) {
        const std::string contender = name;
        const auto file =
            clkit::save_image_to_memory(source, clkit::ImageFormat::jpeg, {.color_space = space});
        const auto decoded = clkit::DecodedImage::from_memory(file);
        clkit::ImageBuffer image = decoded.upload(context());
        comparison.time_queued(contender, [&] { image = clkit::load_image_from_memory(context(), file); });
        require_pixels(image.read(), gradient.width, gradient.view(), contender, 0.04);
        comparison.time_queued(contender + ", the upload", [&] { image = decoded.upload(context()); });
    }
}

const Suite photo_defaults{[] {
    for (const auto& [name, factor] :
         {std::pair{"halve", 0.5}, std::pair{"shrink0.3", 0.3}, std::pair{"shrink0.15", 0.15},
          std::pair{"shrink0.05", 0.05}, std::pair{"double", 2.0}}) {
        add(std::string{"defaults/"} + name,
            [scale = factor](Comparison& comparison) { compare_photo_resize(comparison, scale); });
    }
    add("defaults/unsharp/sigma1", [](Comparison& comparison) { compare_photo_sharpening(comparison, 1); });
    add("defaults/unsharp/sigma4", [](Comparison& comparison) { compare_photo_sharpening(comparison, 4); });
    add("defaults/load/6000x4000", compare_tagged_loads);
}};

}  // namespace
}  // namespace bench
