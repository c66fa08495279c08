// What a file may ask for, judged from its header. Everything here throws an Error that is only the cause.
#pragma once

#include "image/codec/host_image.hpp"

#include <cstdint>
#include <string_view>

namespace clkit::detail {

struct DecodeLimits {
    std::uint64_t max_pixels;
    std::uint64_t max_allocation_bytes;  ///< Of the device that the image is meant for.
};

/// `subject` is what the message calls the size.
void require_within(const DecodeLimits& limits, ImageSize size, std::string_view subject = "size");

/// Tiles are decoded whole, so a small image must not bring huge ones. Nor may it bring thousands of
/// channels, for which `tile` can be a single pixel.
void require_modest_tiles(ImageSize image, ImageSize tile, std::size_t pixel_bytes);

/// For libraries that abort when memory runs out. @throws std::bad_alloc if this much cannot be had.
void require_free_memory(std::size_t bytes);

}  // namespace clkit::detail
