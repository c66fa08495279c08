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
    std::size_t height;
    std::size_t row_bytes;
    std::size_t pixel_bytes;
    std::size_t sample_bytes;
    /// Differences between the indices of a palette mean nothing, so those are not filtered.
    bool is_indexed;
};

/// A strip has at least one row, and must fit a chunk.
inline constexpr std::size_t max_png_strip_row_bytes = std::size_t{1} << 30;

/// Makes the IDAT chunks of an image that is not interlaced. Their bytes depend neither on the threads nor on
/// how many rows come at a time.
class PngCompressor {
public:
    PngCompressor(const PngRows& rows, std::size_t threads) : rows_{rows}, threads_{threads} {}

    /// Takes the next rows, and returns the chunks that are complete by now.
    std::vector<std::string> add(std::span<const std::uint8_t> samples);

private:
    PngRows rows_;
    std::size_t threads_;
    /// From `first_kept_row_` on: the rows that wait for a strip, after those that it will look back at.
    std::vector<std::uint8_t> kept_;
    std::size_t first_kept_row_ = 0;
    std::size_t next_strip_ = 0;
    unsigned long adler_ = 1;
};

}  // namespace clkit::detail
