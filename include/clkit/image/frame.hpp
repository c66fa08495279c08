/// @file
/// Pixels in device memory, in the formats that applications have them in.
#pragma once

#include <clkit/core/buffer_view.hpp>
#include <clkit/image/host_layout.hpp>
#include <clkit/image/image_buffer.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace clkit {

/// Samples are named from the lowest address up. Later releases may add formats.
enum class PixelFormat {
    rgba8,
    bgra8,
    rgb8,
    gray8,
    gray16,
    gray32f,
    rgba16f,
    rgba32f,
    /// Rows of 8-bit luma, and then half as many rows of Cb and Cr in pairs, one for each 2x2 pixels.
    nv12,
};

[[nodiscard]] std::string_view to_string(PixelFormat format) noexcept;

/// The weights of red, green and blue in luma.
enum class VideoMatrix {
    bt709,  ///< That of HD video.
    bt601,  ///< That of SD video, JPEG and most webcams.
};

enum class VideoRange {
    limited,  ///< Luma runs from 16 to 235, and chroma from 16 to 240.
    full,
};

/// Later releases may add members.
struct FrameLayout {
    std::size_t pitch = 0;  ///< Bytes from the start of one row to the next; 0 for rows without padding.
    /// For nv12, bytes from the start of the luma to that of the chroma; 0 if it follows the last row.
    std::size_t chroma_offset = 0;
    VideoMatrix matrix = VideoMatrix::bt709;
    VideoRange range = VideoRange::limited;
    AlphaMode alpha = AlphaMode::straight;
    TransferCurve curve = TransferCurve::automatic;
};

/// Says how pixels lie in a buffer, so that a PixelChain can read or write them there. Like a BufferView, it
/// is cheap to copy and keeps the memory alive, and `const` on it protects nothing.
class Frame {
public:
    /// The buffer's element type does not matter. A frame of a read-only view can only be read.
    /// @throws ArgumentError if `memory` is too small, the pitch is shorter than a row, a sample would not be
    /// aligned, or a side of nv12 is odd.
    template <class T>
    Frame(const BufferView<T>& memory, detail::Count width, detail::Count height, PixelFormat format,
          const FrameLayout& layout = {})
        : Frame{memory.template as<std::uint8_t>(), !std::is_const_v<T>, width, height, format, layout} {}

    /// An image's pixels, for reading.
    Frame(const ImageBuffer& image);

    /// The size of a buffer for all rows of such a frame, with their padding.
    [[nodiscard]] static std::size_t size_bytes(detail::Count width, detail::Count height, PixelFormat format,
                                                const FrameLayout& layout = {});

    /// The same pixels, for work on another queue. See Context::with_new_queue().
    [[nodiscard]] Frame on(const Context& queue) const;

    [[nodiscard]] std::size_t width() const noexcept { return width_; }
    [[nodiscard]] std::size_t height() const noexcept { return height_; }
    [[nodiscard]] bool empty() const noexcept { return width_ == 0 || height_ == 0; }
    [[nodiscard]] PixelFormat format() const noexcept { return format_; }
    /// With the pitch, the chroma's offset and the curve filled in, and opaque if the format has no alpha.
    [[nodiscard]] const FrameLayout& layout() const noexcept { return layout_; }
    [[nodiscard]] bool is_writable() const noexcept { return is_writable_; }
    /// From the first sample to the last.
    [[nodiscard]] const BufferView<const std::uint8_t>& bytes() const noexcept { return bytes_; }
    [[nodiscard]] const Context& context() const noexcept { return bytes_.context(); }

private:
    Frame(const BufferView<const std::uint8_t>& memory, bool is_writable, std::size_t width,
          std::size_t height, PixelFormat format, const FrameLayout& layout);

    BufferView<const std::uint8_t> bytes_;
    bool is_writable_;
    std::size_t width_;
    std::size_t height_;
    PixelFormat format_;
    FrameLayout layout_;
};

}  // namespace clkit
