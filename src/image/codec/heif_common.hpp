// What AVIF and HEIC share with each other, and partly with JPEG XL.
#pragma once

#include "image/codec/host_image.hpp"
#include "image/profile/cicp.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>

namespace clkit::detail {

/// Code points of H.273, in which what is unspecified means sRGB.
inline Cicp cicp_or_srgb(unsigned primaries, unsigned transfer) {
    const auto choose = [](unsigned code, std::uint8_t otherwise) {
        return code == 0 || code == cicp_unspecified || code > UINT8_MAX ? otherwise
                                                                         : static_cast<std::uint8_t>(code);
    };
    return {choose(primaries, srgb_cicp.primaries), choose(transfer, srgb_cicp.transfer)};
}

/// The TIFF structure in an Exif item or box. The offset that comes before it is often wrong.
inline std::string exif_in_box(std::string_view box) {
    using namespace std::string_view_literals;
    return std::string{box.substr(std::min({box.find("II*\0"sv), box.find("MM\0*"sv), box.size()}))};
}

/// Turns RGB that came from a monochrome file back into gray.
inline void keep_one_color(HostImage& image) {
    const SampleFormat from = image.format;
    const std::size_t bytes = from.sample_bytes();
    char* const samples = image.samples<char>().data();
    image.format.order = channel_order(true, from.has_alpha());
    // Blue and alpha lie together.
    for (std::size_t pixel = 0, kept = image.format.pixel_bytes(); pixel < image.pixel_count(); ++pixel) {
        std::memmove(samples + pixel * kept, samples + pixel * from.pixel_bytes() + 2 * bytes, kept);
    }
}

}  // namespace clkit::detail
