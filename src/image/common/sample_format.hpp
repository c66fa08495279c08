// What packed rows of samples mean, be they a file's or a caller's.
#pragma once

#include <clkit/image/host_layout.hpp>

#include <cstddef>
#include <cstdint>

namespace clkit::detail {

enum class SampleType { uint8, uint16, float32 };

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

struct SampleFormat {
    SampleType type = SampleType::uint8;
    ChannelOrder order = ChannelOrder::rgba;
    AlphaMode alpha = AlphaMode::straight;
    TransferCurve curve = TransferCurve::automatic;
    Orientation orientation = Orientation::top_left;
    std::uint16_t white = 0;  ///< The code for 1.0, which no sample may exceed; 0 for the type's largest.

    [[nodiscard]] constexpr std::size_t channels() const {
        switch (order) {
            case ChannelOrder::gray: return 1;
            case ChannelOrder::gray_alpha: return 2;
            case ChannelOrder::rgb:
            case ChannelOrder::bgr: return 3;
            default: return 4;
        }
    }

    [[nodiscard]] constexpr bool has_alpha() const { return channels() % 2 == 0; }

    [[nodiscard]] constexpr std::size_t sample_bytes() const {
        return type == SampleType::uint8 ? 1 : type == SampleType::uint16 ? 2 : 4;
    }

    [[nodiscard]] constexpr std::size_t pixel_bytes() const { return channels() * sample_bytes(); }

    [[nodiscard]] constexpr std::uint16_t max_code() const {
        return white != 0 ? white : type == SampleType::uint8 ? UINT8_MAX : UINT16_MAX;
    }

    [[nodiscard]] constexpr bool is_srgb() const {
        return curve == TransferCurve::automatic ? type != SampleType::float32 : curve == TransferCurve::srgb;
    }

    /// The same samples, taken to hold what an image's pixels do, so that nothing converts them.
    [[nodiscard]] constexpr SampleFormat raw() const {
        return {type,
                order,
                alpha == AlphaMode::opaque ? alpha : AlphaMode::premultiplied,
                TransferCurve::linear,
                orientation,
                white};
    }
};

}  // namespace clkit::detail
