#include <clkit/image/image_buffer.hpp>

#include <clkit/algorithm/copy.hpp>
#include <clkit/core/error.hpp>

#include "core/support/internals.hpp"
#include "image/common/allocate.hpp"
#include "image/common/provenance.hpp"

#include <fmt/format.h>

#include <mutex>
#include <utility>

namespace clkit {

std::uint64_t detail::pixel_count(std::size_t width, std::size_t height) {
    if (width > ImageBuffer::max_side || height > ImageBuffer::max_side) {
        throw ArgumentError{fmt::format("An image of {}x{} exceeds the limit of {} pixels on a side", width,
                                        height, ImageBuffer::max_side)};
    }
    return std::uint64_t{width} * height;
}

namespace {

Buffer<Pixel>&& checked(Buffer<Pixel>&& pixels, std::size_t width, std::size_t height) {
    if (pixels.size() != detail::pixel_count(width, height)) {
        throw ArgumentError{fmt::format("An image of {}x{} has {} pixels, but the buffer has {}", width,
                                        height, width * height, pixels.size())};
    }
    return std::move(pixels);
}

}  // namespace

/// All handles to the same pixels share one, so it is right whichever of them an operation wrote through.
struct detail::ProvenanceSlot {
    std::mutex mutex;
    Provenance provenance;

    /// Null after a move.
    static ProvenanceSlot* of(const ImageBuffer& image) { return image.provenance_.get(); }
};

detail::Provenance detail::provenance_of(const ImageBuffer& image) {
    ProvenanceSlot* const slot = ProvenanceSlot::of(image);
    if (slot == nullptr) {
        return {};
    }
    const std::scoped_lock lock{slot->mutex};
    return slot->provenance;
}

void detail::set_provenance(ImageBuffer& image, Provenance provenance) {
    if (ProvenanceSlot* const slot = ProvenanceSlot::of(image)) {
        const std::scoped_lock lock{slot->mutex};
        slot->provenance = std::move(provenance);
    }
}

void detail::transpose_provenance(ImageBuffer& image) {
    Provenance provenance = provenance_of(image);
    provenance.transposed = !provenance.transposed;
    set_provenance(image, std::move(provenance));
}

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
    : width_{width},
      height_{height},
      pixels_{checked(std::move(pixels), width, height)},
      provenance_{std::make_shared<detail::ProvenanceSlot>()} {}

ImageBuffer::ImageBuffer(ImageBuffer&& other) noexcept
    : width_{std::exchange(other.width_, 0)},
      height_{std::exchange(other.height_, 0)},
      pixels_{std::move(other.pixels_)},
      provenance_{std::move(other.provenance_)} {}

ImageBuffer& ImageBuffer::operator=(ImageBuffer&& other) noexcept {
    width_ = std::exchange(other.width_, 0);
    height_ = std::exchange(other.height_, 0);
    pixels_ = std::move(other.pixels_);
    provenance_ = std::move(other.provenance_);
    return *this;
}

ImageBuffer ImageBuffer::on(const Context& queue) const {
    ImageBuffer handle{detail::Internals::make<Buffer<Pixel>>(region_of(pixels_).on(queue)), width_, height_};
    handle.provenance_ = provenance_;
    return handle;
}

ImageBuffer ImageBuffer::clone() const {
    ImageBuffer twin{pixels_.clone(), width_, height_};
    twin.inherit_metadata(*this);
    return twin;
}

void ImageBuffer::inherit_metadata(const ImageBuffer& source) {
    detail::set_provenance(*this, detail::provenance_of(source));
}

}  // namespace clkit
