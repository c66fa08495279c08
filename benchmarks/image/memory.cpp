// What the convenient ways to hold an image cost, against the ways that need more care.
#include <clkit/algorithm/copy.hpp>
#include <clkit/core/program.hpp>
#include <clkit/core/texture.hpp>
#include <clkit/image/blur.hpp>

#include "image/picture.hpp"

namespace bench {
namespace {

clkit::Kernel image_copy_kernel() {
    constexpr std::string_view source = R"(
        constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
        kernel void copy(read_only image2d_t from, write_only image2d_t to) {
            const int2 at = (int2)(get_global_id(0), get_global_id(1));
            write_imagef(to, at, read_imagef(from, nearest, at));
        })";
    return clkit::Program{context(), source}.kernel("copy");
}

void compare_new_image(Comparison& comparison) {
    const clkit::ImageBuffer source = picture().upload();
    clkit::ImageBuffer returned = source.clone();
    clkit::ImageBuffer given = source.clone();
    comparison.time_queued("clkit", [&] { returned = clkit::gaussian_blur(source, 2); });
    comparison.time_queued("into a given image", [&] { clkit::gaussian_blur(source, given, 2); });
    require(returned.read() == given.read(), "the new image");
}

/// With `alternates`, a built-in function writes the kernel's input before each launch and reads its output
/// after it. One pixel is enough for that, and takes no time of its own.
void compare_image_parameters(Comparison& comparison, bool alternates) {
    const clkit::Kernel copy = image_copy_kernel();
    clkit::ImageBuffer source = picture().upload();
    const clkit::ImageBuffer result{context(), source.width(), source.height()};
    const clkit::Range range{source.width(), source.height()};
    if (alternates) {
        const clkit::Buffer corner{context(), std::span{picture().pixels}.first(1)};
        const auto launch = [&] {
            copy(range, source, result);
            clkit::copy(result.pixels().slice(0, 1), corner);
        };
        comparison.time_queued("clkit", launch, [&] { clkit::copy(corner, source.pixels().slice(0, 1)); });
    } else {
        comparison.time_queued("clkit", [&] { copy(range, source, result); });
    }
    require(result.read() == picture().pixels, "clkit");

    const clkit::Texture from{context(), clkit::TextureFormat::rgba32f, source.width(), source.height()};
    const clkit::Texture to{context(), clkit::TextureFormat::rgba32f, source.width(), source.height()};
    clkit::copy(source.pixels(), from);
    comparison.time_queued("Textures", [&] { copy(range, from, to); });
    require(to.read<clkit::Pixel>() == picture().pixels, "Textures");
}

const Suite memory_suite{[] {
    add("new_image/" + picture_size(), compare_new_image);
    if (context().device().features().images) {
        add("image2d/" + picture_size() + "/repeated",
            [](Comparison& comparison) { compare_image_parameters(comparison, false); });
        add("image2d/" + picture_size() + "/alternating",
            [](Comparison& comparison) { compare_image_parameters(comparison, true); });
    }
}};

}  // namespace
}  // namespace bench
