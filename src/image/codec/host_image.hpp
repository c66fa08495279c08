// An image in host memory, as a file holds it.
#pragma once

#include "image/codec/metadata.hpp"
#include "image/common/sample_format.hpp"

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>
#include <span>

namespace clkit::detail {

struct EncodedScan;

struct ImageSize {
    std::size_t width = 0;
    std::size_t height = 0;
};

constexpr ChannelOrder channel_order(bool is_gray, bool has_alpha) {
    using enum ChannelOrder;
    return is_gray ? (has_alpha ? gray_alpha : gray) : has_alpha ? rgba : rgb;
}

/// Gray or RGB, with alpha where the number is even.
constexpr ChannelOrder order_of_channels(std::size_t channels) {
    return channel_order(channels <= 2, channels % 2 == 0);
}

constexpr ImageSize upright(ImageSize stored, Orientation orientation) {
    return swaps_axes(orientation) ? ImageSize{stored.height, stored.width} : stored;
}

/// Where the top left pixel of an upright image is stored, and how far from a pixel its neighbours are.
struct PixelWalk {
    std::ptrdiff_t first;
    std::ptrdiff_t across;
    std::ptrdiff_t down;
};

constexpr PixelWalk upright_walk(ImageSize stored, Orientation orientation) {
    const auto width = static_cast<std::ptrdiff_t>(stored.width);
    const auto height = static_cast<std::ptrdiff_t>(stored.height);
    const bool is_swapped = swaps_axes(orientation);
    const bool reverses_rows = is_swapped ? starts_at_bottom(orientation) : starts_at_right(orientation);
    const bool reverses_columns = is_swapped ? starts_at_right(orientation) : starts_at_bottom(orientation);
    const std::ptrdiff_t along_row = reverses_rows ? -1 : 1;
    const std::ptrdiff_t along_column = reverses_columns ? -width : width;
    return {(reverses_rows ? width - 1 : 0) + (reverses_columns ? (height - 1) * width : 0),
            is_swapped ? along_column : along_row, is_swapped ? along_row : along_column};
}

/// For memory that comes from, or is like that of, the C libraries.
struct Free {
    void operator()(void* memory) const noexcept { std::free(memory); }
};

/// Rows without padding, in the host's byte order. The size is the stored one, before any orientation.
struct HostImage {
    ImageSize size;
    SampleFormat format;
    std::unique_ptr<void, Free> memory;
    Metadata metadata;
    /// For encode_jpeg(), in place of `memory`: the samples as a device has encoded them.
    std::shared_ptr<const EncodedScan> jpeg_scan;

    /// All samples are zero. The size must have passed the limits.
    static HostImage allocate(ImageSize size, const SampleFormat& format) {
        HostImage image{size, format};
        image.memory.reset(std::calloc(image.pixel_count(), format.pixel_bytes()));
        if (!image.memory) {
            throw std::bad_alloc{};
        }
        return image;
    }

    [[nodiscard]] std::size_t pixel_count() const { return size.width * size.height; }

    template <class T>
    [[nodiscard]] std::span<T> samples() const {
        return {static_cast<T*>(memory.get()), pixel_count() * format.pixel_bytes() / sizeof(T)};
    }
};

}  // namespace clkit::detail
