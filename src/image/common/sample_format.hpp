// What packed rows of samples mean, be they a file's or a caller's.
#pragma once

#include <clkit/image/host_layout.hpp>

#include <cstddef>
#include <cstdint>

namespace clkit::detail {

enum class SampleType { uint8, uint16, float16, float32 };

/// Where the first stored row and column belong in the upright image, numbered as in EXIF.
enum class Orientation {
    top_left = 1,
    top_right,
    bottom_right,
    bottom_left,
    left_top,
    right_top,
    right_bottom,
    left_bottom,
};

constexpr bool swaps_axes(Orientation orientation) {
    return orientation >= Orientation::left_top;
}

/// Where in the upright image the first stored pixel lies.
constexpr bool starts_at_right(Orientation orientation) {
    using enum Orientation;
    return orientation == top_right || orientation == bottom_right || orientation == right_top ||
           orientation == right_bottom;
}

constexpr bool starts_at_bottom(Orientation orientation) {
    using enum Orientation;
    return orientation == bottom_right || orientation == bottom_left || orientation == right_bottom ||
           orientation == left_bottom;
}

struct SampleFormat {
    SampleType type = SampleType::uint8;
    ChannelOrder order = ChannelOrder::rgba;
    AlphaMode alpha = AlphaMode::straight;
    TransferCurve curve = TransferCurve::automatic;
    Orientation orientation = Orientation::top_left;
    std::uint16_t white = 0;  ///< The code for 1.0, which no sample may exceed; 0 for the type's largest.
    /// Four integer inks, with 0 for none, stand in place of red, green and blue. `order` is rgb or rgba.
    bool cmyk = false;
    bool is_raw = false;  ///< Set by raw().

    [[nodiscard]] constexpr std::size_t channels() const {
        if (cmyk) {
            return has_alpha() ? 5 : 4;
        }
        switch (order) {
            case ChannelOrder::gray: return 1;
            case ChannelOrder::gray_alpha: return 2;
            case ChannelOrder::rgb:
            case ChannelOrder::bgr: return 3;
            default: return 4;
        }
    }

    [[nodiscard]] constexpr bool has_alpha() const {
        return order == ChannelOrder::rgba || order == ChannelOrder::bgra ||
               order == ChannelOrder::gray_alpha;
    }

    [[nodiscard]] constexpr bool is_gray() const {
        return order == ChannelOrder::gray || order == ChannelOrder::gray_alpha;
    }

    [[nodiscard]] constexpr bool is_float() const {
        return type == SampleType::float16 || type == SampleType::float32;
    }

    [[nodiscard]] constexpr std::size_t sample_bytes() const {
        return type == SampleType::uint8 ? 1 : type == SampleType::float32 ? 4 : 2;
    }

    [[nodiscard]] constexpr std::size_t pixel_bytes() const { return channels() * sample_bytes(); }

    [[nodiscard]] constexpr std::uint16_t max_code() const {
        return white != 0 ? white : type == SampleType::uint8 ? UINT8_MAX : UINT16_MAX;
    }

    [[nodiscard]] constexpr bool is_srgb() const {
        return curve == TransferCurve::automatic ? !is_float() : curve == TransferCurve::srgb;
    }

    /// The same samples, taken to hold what an image's pixels do, so that nothing converts them.
    [[nodiscard]] constexpr SampleFormat raw() const {
        SampleFormat format = *this;
        format.alpha = alpha == AlphaMode::opaque ? alpha : AlphaMode::premultiplied;
        format.curve = TransferCurve::linear;
        format.is_raw = true;
        return format;
    }
};

}  // namespace clkit::detail
