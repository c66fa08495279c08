// What the library knows of frames beyond their public interface.
#pragma once

#include <clkit/image/frame.hpp>

#include "image/common/filter.hpp"

namespace clkit::detail {

struct FormatFacts {
    std::string_view name;
    std::size_t sample_bytes;
    /// Of a pixel. For nv12, those of its luma.
    std::size_t samples;
    bool is_gray = false;
    bool is_float = false;

    [[nodiscard]] std::size_t pixel_bytes() const noexcept { return sample_bytes * samples; }
    [[nodiscard]] bool has_alpha() const noexcept { return samples == 4; }
};

const FormatFacts& facts_of(PixelFormat format) noexcept;

inline Dimensions size_of(const Frame& frame) {
    return {frame.width(), frame.height()};
}

inline Operand frame_operand(std::string_view name, const Frame& frame) {
    return {name, frame.bytes(), size_of(frame)};
}

/// An image's pixels, for writing.
Frame writable_frame(ImageBuffer& image);

/// Whether the pixels lie as those of an ImageBuffer do, so that as_image() can take them as one.
bool is_image(const Frame& frame);
ImageBuffer as_image(const Frame& frame);

}  // namespace clkit::detail
