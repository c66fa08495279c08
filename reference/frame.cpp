#include "reference/frame.hpp"

#include "reference/color.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

namespace clkit::reference {
namespace {

using enum PixelFormat;

/// Where a frame's samples are, and what they mean.
struct Storage {
    explicit Storage(const HostFrame& host)
        : frame{host},
          is_float{host.format == gray32f || host.format == rgba16f || host.format == rgba32f},
          channels{host.format == rgb8 ? 3U
                   : host.format == gray8 || host.format == gray16 || host.format == gray32f ||
                           host.format == nv12
                       ? 1U
                       : 4U},
          sample_bytes{host.format == gray16 || host.format == rgba16f ? 2U
                       : is_float                                      ? 4U
                                                                       : 1U},
          row_bytes{host.width * channels * sample_bytes},
          pitch{host.layout.pitch != 0 ? host.layout.pitch : row_bytes},
          chroma{host.layout.chroma_offset != 0 ? host.layout.chroma_offset : pitch * host.height},
          white{is_float                ? 1.0
                : host.format == gray16 ? 65535.0
                                        : 255.0},
          is_srgb{host.layout.curve == TransferCurve::automatic ? !is_float
                                                                : host.layout.curve == TransferCurve::srgb},
          alpha{channels == 4 ? host.layout.alpha : AlphaMode::opaque} {}

    /// `channel` counts red, green, blue and alpha.
    [[nodiscard]] std::size_t offset_of(int x, int y, std::size_t channel) const {
        const std::size_t place = channels == 1                          ? 0
                                  : frame.format == bgra8 && channel < 3 ? 2 - channel
                                                                         : channel;
        return y * pitch + (x * channels + place) * sample_bytes;
    }

    [[nodiscard]] double sample(int x, int y, std::size_t channel) const {
        const std::uint8_t* const at = &frame.bytes.at(offset_of(x, y, channel));
        if (sample_bytes == sizeof(float)) {
            float value = 0;
            std::memcpy(&value, at, sizeof value);
            return value;
        }
        const int code = sample_bytes == 1 ? at[0] : at[0] + 256 * at[1];
        if (!is_float) {
            return code;
        }
        const int exponent = code >> 10 & 31;
        const double size = exponent == 31 ? HUGE_VAL
                                           : std::ldexp((code & 1023) + (exponent == 0 ? 0 : 1024),
                                                        std::max(exponent, 1) - 25);
        return code >= 32768 ? -size : size;
    }

    /// Cb, or Cr if `which` is 1.
    [[nodiscard]] double chroma_sample(int x, int y, std::size_t which) const {
        return frame.bytes.at(chroma + y / 2 * pitch + (x - x % 2) + which);
    }

    const HostFrame& frame;
    bool is_float;
    std::size_t channels;
    std::size_t sample_bytes;
    std::size_t row_bytes;
    std::size_t pitch;
    std::size_t chroma;
    double white;
    bool is_srgb;
    AlphaMode alpha;
};

/// ITU-R BT.601 and BT.709.
struct Video {
    explicit Video(const FrameLayout& layout)
        : kr{layout.matrix == VideoMatrix::bt601 ? 0.299 : 0.2126},
          kb{layout.matrix == VideoMatrix::bt601 ? 0.114 : 0.0722},
          black{layout.range == VideoRange::full ? 0.0 : 16.0},
          luma_span{layout.range == VideoRange::full ? 255.0 : 219.0},
          chroma_span{layout.range == VideoRange::full ? 255.0 : 224.0} {}

    [[nodiscard]] Color to_rgb(double y, double cb, double cr) const {
        const double luma = (y - black) / luma_span;
        const double red = luma + 2 * (1 - kr) * (cr - 128) / chroma_span;
        const double blue = luma + 2 * (1 - kb) * (cb - 128) / chroma_span;
        const double green = (luma - kr * red - kb * blue) / (1 - kr - kb);
        return {std::clamp(red, 0.0, 1.0), std::clamp(green, 0.0, 1.0), std::clamp(blue, 0.0, 1.0), 1};
    }

    [[nodiscard]] std::array<double, 3> from_rgb(const Color& rgb) const {
        const double luma = kr * rgb[0] + (1 - kr - kb) * rgb[1] + kb * rgb[2];
        return {black + luma_span * luma,
                std::min(128 + chroma_span * (rgb[2] - luma) / (2 * (1 - kb)), 255.0),
                std::min(128 + chroma_span * (rgb[0] - luma) / (2 * (1 - kr)), 255.0)};
    }

    double kr, kb, black, luma_span, chroma_span;
};

Color pixel_in(const Storage& storage, int x, int y) {
    Color color{0, 0, 0, 1};
    if (storage.frame.format == nv12) {
        color = Video{storage.frame.layout}.to_rgb(storage.sample(x, y, 0), storage.chroma_sample(x, y, 0),
                                                   storage.chroma_sample(x, y, 1));
    } else {
        for (std::size_t channel = 0; channel < (storage.alpha == AlphaMode::opaque ? 3U : 4U); ++channel) {
            color[channel] = storage.sample(x, y, channel) / storage.white;
        }
    }
    const double alpha = color[alpha_channel];
    for (double& value : std::span{color}.first(3)) {
        if (storage.alpha == AlphaMode::premultiplied && storage.is_srgb) {
            value = alpha > 0 ? value / alpha : 0;
            value = srgb_to_linear(storage.is_float ? value : std::min(value, 1.0)) * alpha;
        } else {
            value = (storage.is_srgb ? srgb_to_linear(value) : value) *
                    (storage.alpha == AlphaMode::straight ? alpha : 1);
        }
    }
    return color;
}

/// What the samples should be, with 1 for white.
Color stored_values(const Storage& storage, Color pixel) {
    const double alpha = pixel[alpha_channel];
    const bool is_multiplied_after = storage.alpha == AlphaMode::premultiplied && storage.is_srgb;
    const bool is_divided =
        storage.alpha == AlphaMode::straight || is_multiplied_after || (!storage.is_float && alpha > 1);
    const auto bounded = [&](double value) { return storage.is_float ? value : std::clamp(value, 0.0, 1.0); };
    if (storage.channels == 1 && storage.frame.format != nv12) {
        std::ranges::fill(std::span{pixel}.first(3), luminance(pixel));
    }
    for (double& value : std::span{pixel}.first(3)) {
        value = bounded(!is_divided ? value : alpha > 0 ? value / alpha : 0);
        value =
            (storage.is_srgb ? linear_to_srgb(value) : value) * (is_multiplied_after ? bounded(alpha) : 1);
    }
    pixel[alpha_channel] = storage.alpha == AlphaMode::opaque ? 1 : bounded(alpha);
    return pixel;
}

double video_error(const Storage& storage, const Image& expected, int x, int y) {
    const Video video{storage.frame.layout};
    Color mean{};
    for (int corner = 0; corner < 4; ++corner) {
        mean =
            mean + 0.25 * stored_values(storage, expected.at(x - x % 2 + corner % 2, y - y % 2 + corner / 2));
    }
    return std::max(
        {std::abs(storage.sample(x, y, 0) - video.from_rgb(stored_values(storage, expected.at(x, y)))[0]),
         std::abs(storage.chroma_sample(x, y, 0) - video.from_rgb(mean)[1]),
         std::abs(storage.chroma_sample(x, y, 1) - video.from_rgb(mean)[2])});
}

}  // namespace

double srgb_to_linear(double value) {
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

double linear_to_srgb(double light) {
    return light <= 0.0031308 ? light * 12.92 : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

HostFrame HostFrame::random(int width, int height, PixelFormat format, const FrameLayout& layout,
                            unsigned seed) {
    HostFrame frame{width, height, format, layout};
    const Storage storage{frame};
    frame.bytes.resize(format == nv12 ? storage.chroma + height / 2 * storage.pitch : storage.pitch * height);
    std::mt19937 random{seed};
    std::ranges::generate(frame.bytes, [&] { return static_cast<std::uint8_t>(random()); });
    for (std::size_t at = 0; storage.is_float && at < frame.bytes.size(); at += storage.sample_bytes) {
        if (format == rgba16f) {
            // The high byte of a half from 1/32 up to 1.
            frame.bytes[at + 1] = static_cast<std::uint8_t>(0x28 + random() % 0x14);
        } else {
            const float value = static_cast<float>(random() % 4097) / 4096;
            std::memcpy(&frame.bytes[at], &value, sizeof value);
        }
    }
    return frame;
}

Image HostFrame::image() const {
    return {width, height, [storage = Storage{*this}](int x, int y) { return pixel_in(storage, x, y); }};
}

Image HostFrame::view() const {
    return Image::lazy(width, height,
                       [storage = Storage{*this}](int x, int y) { return pixel_in(storage, x, y); });
}

double HostFrame::error_at(const Image& expected, int x, int y) const {
    const Storage storage{*this};
    if (format == nv12) {
        return video_error(storage, expected, x, y);
    }
    const Color pixel = expected.at(x, y);
    const Color wanted = stored_values(storage, pixel);
    const double weight =
        storage.alpha == AlphaMode::straight ? std::clamp(pixel[alpha_channel], 0.0, 1.0) : 1;
    double largest = 0;
    for (std::size_t channel = 0; channel < storage.channels; ++channel) {
        const double error = std::abs(storage.sample(x, y, channel) - wanted[channel] * storage.white);
        largest =
            std::isnan(error) ? HUGE_VAL : std::max(largest, error * (channel == alpha_channel ? 1 : weight));
    }
    return largest;
}

double HostFrame::max_error(const Image& expected) const {
    double largest = expected.width() == width && expected.height() == height ? 0 : HUGE_VAL;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            largest = std::max(largest, error_at(expected, x, y));
        }
    }
    return largest;
}

bool HostFrame::is_sample(std::size_t byte) const {
    const Storage storage{*this};
    const auto is_in = [&](std::size_t start, std::size_t rows) {
        return byte >= start && (byte - start) / storage.pitch < rows &&
               (byte - start) % storage.pitch < storage.row_bytes;
    };
    return is_in(0, height) || (format == nv12 && is_in(storage.chroma, height / 2));
}

}  // namespace clkit::reference
