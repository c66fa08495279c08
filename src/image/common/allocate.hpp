// Images for results that overwrite every pixel.
#pragma once

#include <clkit/image/image_buffer.hpp>

#include <cstddef>
#include <cstdint>

namespace clkit::detail {

/// @throws ArgumentError if a side is above ImageBuffer::max_side.
std::uint64_t pixel_count(std::size_t width, std::size_t height);

/// An image with unspecified pixels. @throws ArgumentError above the limits that ImageBuffer states.
ImageBuffer allocate_image(const Context& context, std::size_t width, std::size_t height);

}  // namespace clkit::detail
