#include "image/chain/frame.hpp"

#include "image/common/allocate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

namespace clkit {
namespace {

using namespace detail;

/// In the order of PixelFormat.
constexpr std::array<FormatFacts, 9> pixel_formats{{
    {"rgba8", 1, 4},
    {"bgra8", 1, 4},
    {"rgb8", 1, 3},
    {.name = "gray8", .sample_bytes = 1, .samples = 1, .is_gray = true},
    {.name = "gray16", .sample_bytes = 2, .samples = 1, .is_gray = true},
    {.name = "gray32f", .sample_bytes = 4, .samples = 1, .is_gray = true, .is_float = true},
    {.name = "rgba16f", .sample_bytes = 2, .samples = 4, .is_float = true},
    {.name = "rgba32f", .sample_bytes = 4, .samples = 4, .is_float = true},
    {"nv12", 1, 1},
}};

constexpr FrameLayout image_layout{.alpha = AlphaMode::premultiplied};

/// Sizes that would not fit a size_t stay at its largest value, which no buffer has.
std::size_t saturating_end(std::size_t start, std::size_t count, std::size_t stride) {
    constexpr std::size_t most = std::numeric_limits<std::size_t>::max();
    return count != 0 && stride > (most - start) / count ? most : start + count * stride;
}

/// A frame's layout with its defaults filled in, and its length.
class FrameGeometry {
public:
    FrameGeometry(std::size_t width, std::size_t height, PixelFormat format, const FrameLayout& given)
        : layout{given}, width_{width}, height_{height}, format_{format} {
        const FormatFacts& facts = facts_of(format);
        const bool is_empty = pixel_count(width, height) == 0;
        const std::size_t row_bytes = width * facts.pixel_bytes();
        layout.pitch = given.pitch == 0 ? row_bytes : given.pitch;
        layout.alpha = facts.has_alpha() ? given.alpha : AlphaMode::opaque;
        if (given.curve == TransferCurve::automatic) {
            layout.curve = facts.is_float ? TransferCurve::linear : TransferCurve::srgb;
        }
        if (layout.pitch < row_bytes) {
            refuse(fmt::format("has rows of {} bytes, but the pitch is {}", row_bytes, layout.pitch));
        }
        require_aligned("the pitch is", layout.pitch);
        if (format == PixelFormat::nv12) {
            place_chroma(row_bytes);
        } else if (given.chroma_offset != 0) {
            refuse("has no chroma, but 'chroma_offset' is given");
        }
        const std::size_t rows = format == PixelFormat::nv12 ? height / 2 : height;
        used_bytes = is_empty ? 0 : end_of_rows(layout.chroma_offset, rows, row_bytes);
        padded_bytes = saturating_end(layout.chroma_offset, rows, layout.pitch);
    }

    [[noreturn]] void refuse(std::string_view reason) const {
        throw ArgumentError{
            fmt::format("A frame of {}x{} in {} {}", width_, height_, to_string(format_), reason)};
    }

    void require_aligned(std::string_view what, std::size_t bytes) const {
        if (const std::size_t sample = facts_of(format_).sample_bytes; bytes % sample != 0) {
            refuse(fmt::format("has samples of {} bytes, but {} {}", sample, what, bytes));
        }
    }

    FrameLayout layout;
    std::size_t used_bytes = 0;
    std::size_t padded_bytes = 0;

private:
    [[nodiscard]] std::size_t end_of_rows(std::size_t start, std::size_t rows, std::size_t row_bytes) const {
        return rows == 0 ? start
                         : saturating_end(saturating_end(start, 1, row_bytes), rows - 1, layout.pitch);
    }

    void place_chroma(std::size_t row_bytes) {
        if (width_ % 2 != 0 || height_ % 2 != 0) {
            refuse("needs even sides, because 2x2 pixels share their chroma");
        }
        if (layout.chroma_offset == 0) {
            layout.chroma_offset = saturating_end(0, height_, layout.pitch);
        }
        if (const std::size_t luma_bytes = end_of_rows(0, height_, row_bytes);
            layout.chroma_offset < luma_bytes) {
            refuse(fmt::format("has {} bytes of luma, but 'chroma_offset' is {}", luma_bytes,
                               layout.chroma_offset));
        }
    }

    std::size_t width_;
    std::size_t height_;
    PixelFormat format_;
};

}  // namespace

const FormatFacts& detail::facts_of(PixelFormat format) noexcept {
    return pixel_formats[static_cast<std::size_t>(format)];
}

std::string_view to_string(PixelFormat format) noexcept {
    return facts_of(format).name;
}

Frame::Frame(const BufferView<const std::uint8_t>& memory, bool is_writable, std::size_t width,
             std::size_t height, PixelFormat format, const FrameLayout& layout)
    : bytes_{memory}, is_writable_{is_writable}, width_{width}, height_{height}, format_{format} {
    const FrameGeometry geometry{width, height, format, layout};
    if (memory.size() < geometry.used_bytes) {
        geometry.refuse(fmt::format("with a pitch of {} needs {} bytes, but the view has {}",
                                    geometry.layout.pitch, geometry.used_bytes, memory.size()));
    }
    geometry.require_aligned("the view starts at byte", memory.offset_bytes());
    bytes_ = memory.slice(0, geometry.used_bytes);
    layout_ = geometry.layout;
}

Frame::Frame(const ImageBuffer& image)
    : Frame{image.pixels(), image.width(), image.height(), PixelFormat::rgba32f, image_layout} {}

std::size_t Frame::size_bytes(Count width, Count height, PixelFormat format, const FrameLayout& layout) {
    return FrameGeometry{width, height, format, layout}.padded_bytes;
}

Frame Frame::on(const Context& queue) const {
    Frame moved = *this;
    moved.bytes_ = bytes_.on(queue);
    return moved;
}

Frame detail::writable_frame(ImageBuffer& image) {
    return {image.pixels(), image.width(), image.height(), PixelFormat::rgba32f, image_layout};
}

bool detail::is_image(const Frame& frame) {
    const FrameLayout& layout = frame.layout();
    return frame.format() == PixelFormat::rgba32f && layout.alpha == image_layout.alpha &&
           layout.curve == TransferCurve::linear && layout.pitch == frame.width() * sizeof(Pixel) &&
           frame.bytes().offset_bytes() % sizeof(Pixel) == 0;
}

ImageBuffer detail::as_image(const Frame& frame) {
    return {Internals::make<Buffer<Pixel>>(region_of(frame.bytes())), frame.width(), frame.height()};
}

}  // namespace clkit
