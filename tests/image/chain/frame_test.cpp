#include <clkit/image/host_pixels.hpp>

#include "image/chain/frames.hpp"
#include "reference/color.hpp"
#include "reference/geometry.hpp"

#include <cmath>
#include <numeric>

namespace {

using namespace clkit;
using namespace test;

/// Both ways between a frame and an image.
void check_conversions(const Context& context, PixelFormat format, const FrameLayout& layout) {
    INFO(to_string(format), ", portable ", context.options().portable);
    const DeviceFrame frame{context, HostFrame::random(70, 6, format, layout)};
    const Image pixels = frame.original().image();
    // Random premultiplied floats hold very bright colours.
    const bool is_bright = layout.curve == TransferCurve::srgb && layout.alpha == AlphaMode::premultiplied;
    CHECK(max_error(PixelChain{}.apply(frame.frame()), pixels) < (is_bright ? 1e-3 : 3e-6));
    const Image other = Image::random(70, 6);
    PixelChain{}.apply(other.upload(context), frame.frame());
    CHECK(frame.read().max_error(other) < allowed_error(format));
}

}  // namespace

TEST_CASE("every format converts to an image and back") {
    const bool is_sweep = runs_sweep();
    for (const PixelFormat format : pixel_formats) {
        if (is_sweep || format == PixelFormat::bgra8 || format == PixelFormat::nv12) {
            check_conversions(test::context(), format, {});
        }
    }
    if (is_sweep) {
        using enum PixelFormat;
        check_conversions(test::context(), nv12,
                          {.pitch = 75, .chroma_offset = 501, .matrix = VideoMatrix::bt601});
        check_conversions(test::context(), nv12, {.range = VideoRange::full});
        check_conversions(test::context(), bgra8, {.alpha = AlphaMode::premultiplied});
        check_conversions(test::context(), bgra8,
                          {.alpha = AlphaMode::opaque, .curve = TransferCurve::linear});
        check_conversions(test::context(), rgba16f,
                          {.alpha = AlphaMode::premultiplied, .curve = TransferCurve::srgb});
    }
}

TEST_CASE("every code survives a chain that changes nothing, and equals that of the way through an image") {
    constexpr std::size_t codes = 256;
    std::vector<std::uint8_t> bytes;
    for (std::size_t alpha = 1; alpha < codes; ++alpha) {
        for (std::size_t code = 0; code < codes; ++code) {
            for (const std::size_t sample : {code, codes - 1 - code, code * 7, alpha}) {
                bytes.push_back(static_cast<std::uint8_t>(sample));
            }
        }
    }
    for (const Context& context : contexts()) {
        const Buffer<std::uint8_t> memory{context, bytes};
        const Frame frame{memory, codes, codes - 1, PixelFormat::rgba8};
        PixelChain{}.apply(frame, frame);
        CHECK(memory.read() == bytes);

        const PixelChain look = PixelChain{}.gaussian_blur(1).exposure(0.3F);
        ImageBuffer image{context, frame.width(), frame.height()};
        write_pixels(image, bytes, {});
        std::vector<std::uint8_t> through_image(bytes.size());
        read_pixels(look.apply(image), through_image, {});
        look.apply(frame, frame);
        CHECK(std::ranges::equal(memory.read(), through_image,
                                 [](int a, int b) { return std::abs(a - b) <= 1; }));
    }
}

TEST_CASE("video's colour bars have their published codes") {
    // White, black, red and blue, as Y, Cb and Cr in limited range.
    const std::vector<std::uint8_t> luma709{235, 235, 16, 16, 63, 63, 32, 32};
    const std::vector<std::uint8_t> chroma709{128, 128, 128, 128, 102, 240, 240, 118};
    const Image bars{
        8, 2, [](int x, int /*y*/) {
            return std::array<Color, 4>{{{1, 1, 1, 1}, {0, 0, 0, 1}, {1, 0, 0, 1}, {0, 0, 1, 1}}}[x / 2];
        }};
    const Buffer<std::uint8_t> memory{test::context(), Frame::size_bytes(8, 2, PixelFormat::nv12)};
    PixelChain{}.apply(bars.upload(test::context()), Frame{memory, 8, 2, PixelFormat::nv12});
    CHECK(memory.slice(8, 8).read() == luma709);
    CHECK(memory.slice(16, 8).read() == chroma709);
}

TEST_CASE("light that a format cannot hold is clamped") {
    const std::vector<Pixel> pixels{{-1, not_a_number, infinity, 1}, {1e9F, 0.6F, 0, 1.2F}, {1, 1, 1, 0}};
    const ImageBuffer image{Buffer{test::context(), pixels}, 3, 1};
    const Buffer<std::uint8_t> bytes{test::context(), 12};
    PixelChain{}.apply(image, Frame{bytes, 3, 1, PixelFormat::rgba8});
    CHECK(bytes.read() == std::vector<std::uint8_t>{0, 0, 255, 255, 255, 188, 0, 255, 0, 0, 0, 0});
    const Buffer<std::uint16_t> halves{test::context(), 12};
    PixelChain{}.apply(image, Frame{halves, 3, 1, PixelFormat::rgba16f});
    constexpr std::uint16_t largest_half = 0x7BFF;
    CHECK(halves.read()[4] == largest_half);
}

TEST_CASE("frames may overlap in any way") {
    const HostFrame host = HostFrame::random(300, 40, PixelFormat::rgba8);
    for (const std::size_t shift : {4, 1200}) {
        const Buffer<std::uint8_t> memory{test::context(), host.bytes.size() + shift};
        memory.slice(0, host.bytes.size()).write(host.bytes);
        const BufferView<std::uint8_t> shifted = memory.slice(shift, host.bytes.size());
        PixelChain{}.apply(Frame{memory, 300, 40, host.format}, Frame{shifted, 300, 40, host.format});
        HostFrame result = host;
        result.bytes = shifted.read();
        CHECK(result.max_error(host.image()) < allowed_error(host.format));
    }
}

TEST_CASE("a frame that does not fit its memory is refused") {
    const Buffer<std::uint8_t> memory{test::context(), 100};
    using enum PixelFormat;
    const auto refused = [&](std::size_t offset, std::size_t width, std::size_t height, PixelFormat format,
                             const FrameLayout& layout, std::initializer_list<std::string_view> parts) {
        check_refused(
            [&] {
                return Frame{memory.slice(offset, 100 - offset), width, height, format, layout};
            },
            parts);
    };
    refused(0, 5, 6, rgba8, {}, {"5x6 in rgba8", "needs 120 bytes", "has 100"});
    refused(0, 10, 10, nv12, {}, {"needs 150 bytes"});
    refused(0, 5, 2, rgba8, {.pitch = 5}, {"rows of 20 bytes", "pitch is 5"});
    refused(0, 5, 3, gray8, {.pitch = SIZE_MAX / 2 + 1}, {"has 100"});
    refused(0, 4, 2, nv12, {.chroma_offset = SIZE_MAX - 1}, {"has 100"});
    refused(0, 4, 2, nv12, {.chroma_offset = 7}, {"8 bytes of luma"});
    refused(0, 4, 2, gray8, {.chroma_offset = 8}, {"no chroma"});
    refused(0, 3, 2, nv12, {}, {"even sides"});
    refused(0, 2, 2, gray16, {.pitch = 5}, {"samples of 2 bytes"});
    refused(2, 2, 2, gray32f, {}, {"starts at byte 2"});
    refused(0, SIZE_MAX, 2, gray8, {}, {"limit"});
    // The last row needs no padding.
    CHECK(Frame{memory, 10, 4, gray8, {.pitch = 30}}.bytes().size() == 100);
    CHECK(Frame::size_bytes(10, 4, gray8, {.pitch = 30}) == 120);

    const Frame frame{memory, 5, 5, rgba8};
    const ImageBuffer image{test::context(), 5, 5};
    check_refused([&] { PixelChain{}.apply(frame, Frame{memory.read_only(), 5, 5, rgba8}); }, {"read-only"});
    check_refused([&] { PixelChain{}.apply(frame, image); }, {"const image"});
    check_refused([&] { PixelChain{}.resize(2, 3).apply(frame, frame); }, {"result is 2x3", "5x5"});
    check_refused([&] { PixelChain{}.crop({4, 0, 2, 2}).apply(frame, frame); }, {"crop", "outside"});
    check_refused([&] { PixelChain{}.apply(image, frame.on(test::context().with_new_queue())); },
                  {"another queue"});
    CHECK(PixelChain{}.sobel().invert().apply(Frame{memory, 0, 4, nv12}).height() == 4);
}
