// <clkit/image.cl> in a user's kernel.
#include "reference/color.hpp"
#include "reference/frame.hpp"
#include "support/images.hpp"
#include "support/support.hpp"

namespace {

constexpr std::string_view user_source = R"(
#include <clkit/image.cl>

kernel void paint(global const float4* image, global float4* result, int width, int height, int border) {
    const int x = get_global_id(0), y = get_global_id(1);
    const float4 color = clkit_unpremultiply(clkit_pixel_at(image, 3 * x - 17, 9 - 2 * y, width, height, border));
    const float3 encoded = clkit_linear_to_srgb(color.xyz);
    const float4 front = clkit_premultiply((float4)(encoded.x, clkit_srgb_to_linear(color.y), clkit_luminance(color.xyz), color.w));
    result[y * width + x] = clkit_over(front, (float4)(0.5f));
})";

}  // namespace

TEST_CASE("users' kernels get the library's sRGB, alpha and borders") {
    using namespace test;
    const Image image = Image::random(13, 9);
    const clkit::Kernel paint = clkit::Program{test::context(), user_source}.kernel("paint");
    for (const clkit::Border border : borders) {
        const Image moved =
            image.derive([=](int x, int y) { return image.at(3 * x - 17, 9 - 2 * y, border); });
        const Image front =
            stepped(moved, {[](const Color& color) {
                        return Color{reference::linear_to_srgb(color[0]), reference::srgb_to_linear(color[1]),
                                     reference::luminance(color), color[3]};
                    }});
        clkit::ImageBuffer result{test::context(), 13, 9};
        paint({13, 9}, image.upload(test::context()), result, 13, 9, border);
        CHECK(max_error(result, composited(front, image.derive([](int, int) {
                            return Color{0.5, 0.5, 0.5, 0.5};
                        }))) < 1e-5);
    }
}
