#include "image/codec/vp8_quality.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace clkit::detail {
namespace {

/// VP8's boolean decoder (RFC 6386, section 7), for the header's bits, which all have even odds.
class Vp8Bits {
public:
    explicit Vp8Bits(std::string_view partition) : partition_{partition} {
        for (int bit = 0; bit < 8; ++bit) {
            shift_in();
        }
    }

    bool flag() {
        const unsigned split = (range_ + 1) / 2;
        const bool is_set = value_ >= split;
        value_ -= is_set ? split : 0;
        for (range_ = is_set ? range_ - split : split; range_ < 128; range_ *= 2) {
            shift_in();
        }
        return is_set;
    }

    int number(int bits) {
        int value = 0;
        while (bits-- > 0) {
            value = 2 * value + (flag() ? 1 : 0);
        }
        return value;
    }

    /// A flag, and if that is set a magnitude and a sign.
    int optional_signed(int bits) {
        if (!flag()) {
            return 0;
        }
        const int magnitude = number(bits);
        return flag() ? -magnitude : magnitude;
    }

private:
    void shift_in() {
        const std::size_t index = position_ / 8;
        const unsigned byte = index < partition_.size() ? static_cast<std::uint8_t>(partition_[index]) : 0;
        value_ = value_ * 2 + (byte >> (7 - position_++ % 8) & 1);
    }

    std::string_view partition_;
    std::size_t position_ = 0;
    unsigned value_ = 0;
    unsigned range_ = 255;
};

/// From 0 to 127, as the mean over the segments. The header's fields are in section 19.2.
double mean_quantizer(Vp8Bits bits) {
    constexpr int segments = 4;
    const auto skip_signed = [&](int count, int width) {
        while (count-- > 0) {
            bits.optional_signed(width);
        }
    };
    double of_segments = 0;
    bits.number(2);     // color_space, clamping_type
    if (bits.flag()) {  // segmentation_enabled
        const bool has_map = bits.flag();
        if (bits.flag()) {  // update_segment_feature_data
            const bool is_absolute = bits.flag();
            for (int segment = 0; segment < segments; ++segment) {
                of_segments += bits.optional_signed(7) / double{segments};
            }
            if (is_absolute) {
                return of_segments;
            }
            skip_signed(segments, 6);  // loop_filter_update_value
        }
        for (int branch = 0; has_map && branch < segments - 1; ++branch) {
            bits.number(bits.flag() ? 8 : 0);  // segment_prob
        }
    }
    bits.number(1 + 6 + 3);  // filter_type, loop_filter_level, sharpness_level
    if (const bool adjusts_filter = bits.flag(); adjusts_filter && bits.flag()) {
        skip_signed(8, 6);  // delta_magnitude
    }
    bits.number(2);                       // log2_nbr_of_dct_partitions
    return of_segments + bits.number(7);  // y_ac_qi
}

}  // namespace

int estimate_vp8_quality(std::string_view frame) {
    constexpr std::size_t uncoded_header_bytes = 10;
    const double quantizer =
        mean_quantizer(Vp8Bits{frame.substr(std::min(uncoded_header_bytes, frame.size()))});
    // libwebp aims at a file size, which goes with the cube of the step. Qualities to 75 span half of that.
    const double size = std::pow(1 - (quantizer + 0.5) / 127, 3);
    const double quality = size < 0.5 ? 150 * size : 50 * (size + 1);
    return std::clamp(static_cast<int>(std::lround(quality)), 1, 100);
}

}  // namespace clkit::detail
