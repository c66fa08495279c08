#include <clkit/image/image_buffer.hpp>

#include <clkit/algorithm/copy.hpp>
#include <clkit/core/error.hpp>

#include "core/support/internals.hpp"
#include "image/common/allocate.hpp"

#include <fmt/format.h>

#include <utility>

namespace clkit {
namespace {

std::uint64_t pixel_count(std::size_t width, std::size_t height) {
    if (width > ImageBuffer::max_side || height > ImageBuffer::max_side) {
        throw ArgumentError{fmt::format("An image of {}x{} exceeds the limit of {} pixels on a side", width,
                                        height, ImageBuffer::max_side)};
    }
    return std::uint64_t{width} * height;
}

Buffer<Pixel>&& checked(Buffer<Pixel>&& pixels, std::size_t width, std::size_t height) {
    if (pixels.size() != pixel_count(width, height)) {
        throw ArgumentError{fmt::format("An image of {}x{} has {} pixels, but the buffer has {}", width,
                                        height, width * height, pixels.size())};
    }
    return std::move(pixels);
}

}  // namespace

ImageBuffer detail::allocate_image(const Context& context, std::size_t width, std::size_t height) {
    const std::uint64_t limit = context.device().limits().max_allocation_bytes;
    if (pixel_count(width, height) > limit / sizeof(Pixel)) {
        throw ArgumentError{fmt::format(
            "Cannot allocate an image of {}x{} at {} bytes a pixel: the largest allocation on {} is {} bytes",
            width, height, sizeof(Pixel), context.device().name(), limit)};
    }
    return {Buffer<Pixel>{context, width * height}, width, height};
}

ImageBuffer::ImageBuffer(const Context& context, detail::Count width, detail::Count height)
    : ImageBuffer{detail::allocate_image(context, width, height)} {
    fill(pixels_, Pixel{});
}

ImageBuffer::ImageBuffer(Buffer<Pixel>&& pixels, detail::Count width, detail::Count height)
    : width_{width}, height_{height}, pixels_{checked(std::move(pixels), width, height)} {}

ImageBuffer::ImageBuffer(ImageBuffer&& other) noexcept
    : width_{std::exchange(other.width_, 0)},
      height_{std::exchange(other.height_, 0)},
      pixels_{std::move(other.pixels_)} {}

ImageBuffer& ImageBuffer::operator=(ImageBuffer&& other) noexcept {
    width_ = std::exchange(other.width_, 0);
    height_ = std::exchange(other.height_, 0);
    pixels_ = std::move(other.pixels_);
    return *this;
}

ImageBuffer ImageBuffer::on(const Context& queue) const {
    return {detail::Internals::make<Buffer<Pixel>>(region_of(pixels_).on(queue)), width_, height_};
}

ImageBuffer ImageBuffer::clone() const {
    return {pixels_.clone(), width_, height_};
}

}  // namespace clkit
