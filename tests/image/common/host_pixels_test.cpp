#include <clkit/image/host_pixels.hpp>

#include "image/codec/picture.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

namespace {

using clkit::AlphaMode;
using clkit::ChannelOrder;
using clkit::HostLayout;
using clkit::ImageBuffer;
using clkit::Pixel;
using clkit::TransferCurve;
using namespace test;

constexpr std::size_t image_width = 131;
constexpr std::size_t image_height = 3;

/// A layout, and what it means in doubles.
template <class Sample>
struct Reference {
    static constexpr bool is_float = std::is_floating_point_v<Sample>;
    static constexpr double white = is_float ? 1 : std::numeric_limits<Sample>::max();

    HostLayout layout;
    std::string_view letters;

    [[nodiscard]] bool uses_alpha() const {
        return letters.ends_with('a') && layout.alpha != AlphaMode::opaque;
    }
    [[nodiscard]] bool is_srgb() const {
        return layout.curve == TransferCurve::srgb || (layout.curve == TransferCurve::automatic && !is_float);
    }

    [[nodiscard]] std::size_t position(std::size_t pixel) const {
        const std::size_t row =
            layout.bottom_up ? image_height - 1 - pixel / image_width : pixel / image_width;
        return row * layout.pitch / sizeof(Sample) + pixel % image_width * letters.size();
    }

    [[nodiscard]] double stored(const Pixel& pixel, char letter) const {
        const double alpha = uses_alpha() ? pixel.a : 1;
        if (letter == 'a') {
            return alpha * white;
        }
        const double gray = 0.2126 * pixel.r + 0.7152 * pixel.g + 0.0722 * pixel.b;
        const double light = (letter == 'r'   ? pixel.r
                              : letter == 'g' ? pixel.g
                              : letter == 'b' ? pixel.b
                                              : gray) /
                             alpha;
        return (is_srgb() ? linear_to_srgb(light) : light) *
               (layout.alpha == AlphaMode::premultiplied ? alpha : 1) * white;
    }
};

std::vector<Pixel> translucent_noise() {
    std::mt19937 random{3};
    std::uniform_real_distribution<float> value{0.01F, 1};
    std::vector<Pixel> pixels(image_width * image_height);
    for (Pixel& pixel : pixels) {
        const float alpha = value(random);
        pixel = {value(random) * alpha, value(random) * alpha, value(random) * alpha, alpha};
    }
    return pixels;
}

template <class Sample>
void check_layout(Reference<Sample> reference, std::size_t padding) {
    const std::size_t row = image_width * reference.letters.size();
    reference.layout.pitch = (row + padding) * sizeof(Sample);
    const std::vector<Pixel> pixels = translucent_noise();
    constexpr Sample filler = 77;
    std::vector<Sample> memory((row + padding) * image_height, filler);
    const std::span to_last_pixel = std::span{memory}.first(memory.size() - padding);
    clkit::read_pixels(image_of(image_width, image_height, pixels), to_last_pixel, reference.layout);

    // What the samples hold must come back as pixels that give the same samples.
    ImageBuffer written{context(), image_width, image_height};
    clkit::write_pixels(written, to_last_pixel, reference.layout);
    const std::vector<Pixel> returned = written.read();

    double read_error = 0;
    double write_error = 0;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        REQUIRE((reference.uses_alpha() || returned[i].a == 1));
        REQUIRE(std::isfinite(returned[i].r + returned[i].g + returned[i].b + returned[i].a));
        Sample* sample = &memory[reference.position(i)];
        for (const char letter : reference.letters) {
            read_error = std::max(read_error, std::abs(*sample - reference.stored(pixels[i], letter)));
            write_error = std::max(write_error, std::abs(*sample - reference.stored(returned[i], letter)));
            *sample++ = filler;
        }
    }
    const double float_error = 2e-6 * reference.white;
    const double rounding = reference.is_float ? 0 : 0.5;
    // Premultiplied sRGB is made from a straight code and an alpha code, each rounded.
    const bool via_straight = reference.is_srgb() && reference.layout.alpha == AlphaMode::premultiplied;
    CHECK(read_error <= float_error + (via_straight ? 3 : 1) * rounding);
    CHECK(write_error <= float_error + (via_straight ? rounding : 0));
    CHECK(memory == std::vector(memory.size(), filler));
}

}  // namespace

TEST_CASE_TEMPLATE("pixels are exchanged in every layout", Sample, std::uint8_t, std::uint16_t, float) {
    using enum ChannelOrder;
    unsigned variant = 0;
    for (const auto& order : {std::pair{rgba, "rgba"},
                              {bgra, "bgra"},
                              {rgb, "rgb"},
                              {bgr, "bgr"},
                              {gray, "y"},
                              {gray_alpha, "ya"}}) {
        for (const AlphaMode alpha : {AlphaMode::straight, AlphaMode::premultiplied, AlphaMode::opaque}) {
            for (const auto curve : {TransferCurve::automatic, TransferCurve::srgb, TransferCurve::linear}) {
                ++variant;
                CAPTURE(variant);
                const HostLayout layout{
                    .order = order.first, .alpha = alpha, .curve = curve, .bottom_up = variant % 2 == 0};
                check_layout<Sample>({layout, order.second}, variant % 4 < 2 ? 0 : 5);
            }
        }
    }
}

TEST_CASE_TEMPLATE("light rounds to the nearest sRGB code on both sides of every boundary", Sample,
                   std::uint8_t, std::uint16_t) {
    constexpr int white = std::numeric_limits<Sample>::max();
    std::vector<Pixel> pixels;
    std::vector<Sample> expected;
    for (int code = 0; code < white; ++code) {
        const auto boundary = static_cast<float>(srgb_to_linear((code + 0.5) / white));
        const auto middle = static_cast<float>(srgb_to_linear(static_cast<double>(code) / white));
        pixels.push_back({std::nextafter(boundary, 0.0F), std::nextafter(boundary, 1.0F), middle, 1});
        for (const int sample : {code, code + 1, code, white}) {
            expected.push_back(static_cast<Sample>(sample));
        }
    }
    std::vector<Sample> found(expected.size());
    clkit::read_pixels(image_of(pixels.size(), 1, pixels), found);
    CHECK(found == expected);
}

TEST_CASE("an alpha above 1 does not brighten its colour") {
    const ImageBuffer overshot = image_of(1, 1, {{0.25F, 0.5F, 0.75F, 1.25F}});
    for (const AlphaMode alpha : {AlphaMode::straight, AlphaMode::premultiplied}) {
        std::vector<std::uint8_t> codes(4);
        clkit::read_pixels(overshot, codes, {.alpha = alpha, .curve = TransferCurve::linear});
        CHECK(codes == std::vector<std::uint8_t>{51, 102, 153, 255});
        clkit::read_pixels(overshot, codes, {.alpha = alpha, .curve = TransferCurve::srgb});
        CHECK(codes == std::vector<std::uint8_t>{124, 170, 203, 255});
    }
}

TEST_CASE("a window surface's bytes survive the way in and out") {
    std::vector<std::uint32_t> surface;
    for (std::uint32_t alpha = 0; alpha < 256; ++alpha) {
        for (std::uint32_t code = 0; code < 256; ++code) {
            surface.push_back(alpha << 24 | std::min(code, alpha) << 16 | alpha / 2 << 8 | alpha);
        }
    }
    const HostLayout layout{.order = ChannelOrder::bgra, .alpha = AlphaMode::premultiplied};
    ImageBuffer image{context(), 256, 256};
    clkit::write_pixels(image, std::as_bytes(std::span{surface}), layout);
    std::vector<std::uint32_t> returned(surface.size());
    clkit::read_pixels(image, std::as_writable_bytes(std::span{returned}), layout);
    CHECK(returned == surface);
}

TEST_CASE("memory that does not fit the image is refused") {
    ImageBuffer image{context(), 3, 2};
    std::vector<std::uint8_t> memory(27, 9);
    check_refused([&] { clkit::read_pixels(image, memory); }, {"read_pixels", "3x2", "24", "27", "pitch"});
    check_refused([&] { clkit::write_pixels(image, memory, {.pitch = 3}); },
                  {"write_pixels", "12", "counts bytes"});
    check_refused([&] { clkit::read_pixels(image, memory, {.pitch = 16}); }, {"pitch of 16", "27"});
    check_refused([&] { clkit::read_pixels(image, memory, {.pitch = SIZE_MAX}); }, {"does not fit"});
    {
        const auto mapping = image.map();
        check_refused([&] { clkit::read_pixels(image, memory, {.pitch = 15}); }, {"read_pixels", "mapped"});
    }
    ImageBuffer empty{context(), 0, 5};
    clkit::read_pixels(empty, memory, {.pitch = 64});
    clkit::write_pixels(empty, std::span<const float>{});
    CHECK(memory == std::vector<std::uint8_t>(27, 9));
}
