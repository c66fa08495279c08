#include <clkit/image/image_buffer.hpp>

#include "support/images.hpp"
#include "support/support.hpp"

using clkit::ImageBuffer;
using clkit::Pixel;
using clkit::Range;
using test::check_refused;
using test::context;
using test::Image;
using test::max_error;

namespace {

constexpr int sample_width = 37;
constexpr int sample_height = 5;

Image mirrored(const Image& image) {
    return {sample_width, sample_height, [&](int x, int y) { return image.at(sample_width - 1 - x, y); }};
}

}  // namespace

TEST_CASE("a new image is transparent black, and its pixels can be mapped") {
    ImageBuffer image{context(), 3, 2};
    CHECK(image.width() == 3);
    CHECK(image.height() == 2);
    CHECK(image.row_bytes() == 48);
    std::vector<Pixel> expected(6);
    CHECK(image.read() == expected);

    const ImageBuffer clone = image.clone();
    image.map()[4] = expected[4] = {1, 2, 3, 4};
    CHECK(image.read() == expected);
    CHECK(clone.map()[4] == Pixel{});
    check_refused([&] { image.write(std::vector<Pixel>(5)); }, {"5", "6"});
}

TEST_CASE("images beyond the limits are refused") {
    check_refused([] { return ImageBuffer{context(), ImageBuffer::max_side + 1, 1}; }, {"268435456", "side"});
    check_refused(
        [] {
            return ImageBuffer{context(), 1 << 20, 1 << 20};
        },
        {"1048576x1048576", "largest allocation"});
    clkit::Buffer<Pixel> pixels{context(), 5};
    check_refused([&] { return ImageBuffer{std::move(pixels), 2, 3}; }, {"2x3", "5"});
    CHECK(pixels.size() == 5);
}

TEST_CASE("an image binds to a float4 pointer") {
    const clkit::Program program{context(), R"(
        kernel void mirror(global const float4* from, global float4* to) {
            const size_t row = get_global_id(1) * get_global_size(0);
            to[row + get_global_id(0)] = from[row + get_global_size(0) - 1 - get_global_id(0)];
        }
        kernel void bytes(global uchar4* x) {})"};
    const Image image = Image::random(sample_width, sample_height);
    const ImageBuffer result{context(), sample_width, sample_height};
    program.kernel("mirror")(Range{sample_width, sample_height}, image.upload(context()), result);
    CHECK(max_error(result, mirrored(image)) == 0);
    check_refused([&] { program.kernel("bytes")(Range{1}, result); }, {"uchar4* x", "float4"});
}

TEST_CASE("an image binds to an image2d_t") {
    if (!context().device().features().images) {
        return test::skip("the device has no images");
    }
    const clkit::Program program{context(), R"(
        constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
        kernel void mirror(read_only image2d_t from, write_only image2d_t to) {
            const int2 at = (int2)(get_global_id(0), get_global_id(1));
            write_imagef(to, at, read_imagef(from, nearest, (int2)(get_image_width(from) - 1 - at.x, at.y)));
        })"};
    const clkit::Kernel mirror = program.kernel("mirror");
    const Image image = Image::random(sample_width, sample_height);
    const ImageBuffer source = image.upload(context());

    const Image before = Image::random(sample_width, sample_height, 2);
    const ImageBuffer result = before.upload(context());
    mirror(Range{sample_width, 2}, source, result);
    const Image flipped = mirrored(image);
    CHECK(max_error(result, {sample_width, sample_height,
                             [&](int x, int y) { return (y < 2 ? flipped : before).at(x, y); }}) == 0);

    mirror(Range{sample_width, sample_height}, source, source);
    CHECK(max_error(source, flipped) == 0);

    const std::size_t limit = context().device().limits().max_image2d_size[0];
    check_refused(
        [&] {
            mirror(Range{1, 1}, ImageBuffer{context(), limit + 1, 1}, result);
        },
        {"from", std::to_string(limit)});
    check_refused([&] { mirror(Range{1, 1}, source.pixels(), result); }, {"from", "needs an ImageBuffer"});
}
