// Filtering and compressing a PNG file's pixels on all cores.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace clkit::detail {

/// Rows without padding, in the host's byte order.
struct PngRows {
    std::span<const std::uint8_t> samples;
    std::size_t row_bytes;
    std::size_t pixel_bytes;
    std::size_t sample_bytes;
    /// Differences between the indices of a palette mean nothing, so those are not filtered.
    bool is_indexed;
};

/// A strip has at least one row, and must fit a chunk.
inline constexpr std::size_t max_png_strip_row_bytes = std::size_t{1} << 30;

/// Whole IDAT chunks of an image that is not interlaced. Their bytes do not depend on `threads`.
std::vector<std::string> png_data_chunks(const PngRows& rows, std::size_t threads);

}  // namespace clkit::detail
