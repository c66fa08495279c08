#include "image/codec/decode_limits.hpp"

#include <clkit/core/error.hpp>
#include <clkit/image/image_buffer.hpp>

#include "core/support/arithmetic.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clkit::detail {

void require_within(const DecodeLimits& limits, ImageSize size, std::string_view subject) {
    const auto refusal = [&](std::string_view cause) {
        return Error{fmt::format("its {} of {}x{} {}", subject, size.width, size.height, cause)};
    };
    if (size.width == 0 || size.height == 0) {
        throw refusal("has no pixels");
    }
    if (size.width > limits.max_pixels / size.height) {
        throw refusal(
            fmt::format("exceeds the limit of {} pixels. Raise LoadOptions::max_pixels", limits.max_pixels));
    }
    if (std::max(size.width, size.height) > ImageBuffer::max_side) {
        throw refusal(fmt::format("exceeds the limit of {} pixels on a side", ImageBuffer::max_side));
    }
    if (size.width > limits.max_allocation_bytes / sizeof(Pixel) / size.height) {
        throw refusal(fmt::format("at {} bytes a pixel exceeds the device's largest allocation of {} bytes",
                                  sizeof(Pixel), limits.max_allocation_bytes));
    }
}

void require_modest_tiles(ImageSize image, ImageSize tile, std::size_t pixel_bytes) {
    // Writers keep their usual tiles however small the image is, and tiles may overhang by almost their size.
    constexpr double spare_bytes = 1 << 27;
    constexpr double bytes_per_image_pixel = 4 * sizeof(Pixel);
    const auto area = [](std::size_t width, std::size_t height) {
        return static_cast<double>(width) * static_cast<double>(height);
    };
    if (tile.width == 0 || tile.height == 0) {
        throw Error{"its description of tiles is damaged"};
    }
    const double covered = area(round_up(image.width, tile.width), round_up(image.height, tile.height));
    if (covered * static_cast<double>(pixel_bytes) >
        spare_bytes + bytes_per_image_pixel * area(image.width, image.height)) {
        const std::string tiles = area(tile.width, tile.height) > 1
                                      ? fmt::format("tiles of {}x{} at ", tile.width, tile.height)
                                      : "";
        throw Error{fmt::format("its {}{} bytes a pixel exceed the limit for a size of {}x{}", tiles,
                                pixel_bytes, image.width, image.height)};
    }
}

void require_free_memory(std::size_t bytes) {
    // Compilers may leave out a new-expression, but not this call. It touches no page.
    ::operator delete(::operator new(bytes));
}

}  // namespace clkit::detail
