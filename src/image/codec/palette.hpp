// 8-bit colours, and storing an image that has few of them as indices.
#pragma once

#include "image/codec/host_image.hpp"

#include <array>
#include <optional>
#include <vector>

namespace clkit::detail {

using Rgba8 = std::array<std::uint8_t, 4>;

/// Of an image with 8-bit samples, gray or RGB, and with or without alpha.
inline Rgba8 rgba8_at(const HostImage& image, std::size_t index) {
    const std::size_t channels = image.format.channels();
    const std::uint8_t* pixel = static_cast<const std::uint8_t*>(image.memory.get()) + index * channels;
    const std::uint8_t alpha = image.format.has_alpha() ? pixel[channels - 1] : UINT8_MAX;
    return image.format.is_gray() ? Rgba8{pixel[0], pixel[0], pixel[0], alpha}
                                  : Rgba8{pixel[0], pixel[1], pixel[2], alpha};
}

struct IndexedImage {
    std::vector<Rgba8> palette;
    std::vector<std::uint8_t> indices;
};

/// With the `preferred` palette if it has all the colours, because programs may rely on its order, and else
/// with a new one. There is none if the colours do not fit in `bits`.
std::optional<IndexedImage> index_colors(const HostImage& image, const std::vector<Rgba8>& preferred,
                                         int bits);

}  // namespace clkit::detail
