// Each strip of rows is deflated by itself and ends on a whole byte, so the strips join into one zlib stream.
#include "image/codec/png_strips.hpp"

#include "core/support/arithmetic.hpp"
#include "image/codec/writer.hpp"

#include <zlib.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdlib>
#include <future>
#include <new>

namespace clkit::detail {
namespace {

using Bytes = std::span<const std::uint8_t>;

constexpr std::size_t png_strip_bytes = std::size_t{1} << 19;
constexpr std::size_t deflate_window_bytes = std::size_t{1} << MAX_WBITS;
/// Deflate with the largest window, at the fastest level.
constexpr std::string_view zlib_header = "\x78\x01";

enum class RowFilter : std::uint8_t { none, sub, up };

/// Appends the differences of `samples` from `predictions`.
void append_residuals(std::vector<std::uint8_t>& line, Bytes samples, const std::uint8_t* predictions) {
    const std::size_t start = line.size();
    line.resize(start + samples.size());
    std::transform(samples.begin(), samples.end(), predictions, line.data() + start,
                   std::minus<std::uint8_t>{});
}

/// The sum of the residuals' magnitudes, which the PNG specification suggests for choosing a filter.
std::uint64_t residual_cost(Bytes samples, const std::uint8_t* predictions) {
    constexpr std::size_t run = 1 << 8;  // Its sum fits 16 bits, which makes for wide vectors.
    std::uint64_t cost = 0;
    for (std::size_t first = 0; first < samples.size(); first += run) {
        std::uint16_t sum = 0;
        for (std::size_t at = first; at < std::min(first + run, samples.size()); ++at) {
            const auto residual = static_cast<std::uint8_t>(samples[at] - predictions[at]);
            sum = static_cast<std::uint16_t>(sum + std::min(residual, static_cast<std::uint8_t>(-residual)));
        }
        cost += sum;
    }
    return cost;
}

/// Unless it is the image's first, `row` lies right after the one above it.
void append_filtered_row(std::vector<std::uint8_t>& lines, const PngRows& rows, Bytes row, bool is_first) {
    const Bytes after_first_pixel = row.subspan(rows.pixel_bytes);
    const std::uint8_t* const above = is_first ? nullptr : row.data() - rows.row_bytes;
    RowFilter filter = RowFilter::none;
    if (!rows.is_indexed) {
        const bool up_is_better =
            above != nullptr && residual_cost(row, above) <= residual_cost(after_first_pixel, row.data());
        filter = up_is_better ? RowFilter::up : RowFilter::sub;
    }
    lines.push_back(static_cast<std::uint8_t>(filter));
    const std::size_t start = lines.size();
    if (filter == RowFilter::up) {
        append_residuals(lines, row, above);
    } else if (filter == RowFilter::sub) {
        lines.insert(lines.end(), row.begin(), after_first_pixel.begin());
        append_residuals(lines, after_first_pixel, row.data());
    } else {
        lines.insert(lines.end(), row.begin(), row.end());
    }
    // Filters work on single bytes, so their order can be changed afterwards.
    if (rows.sample_bytes == 2 && std::endian::native == std::endian::little) {
        for (std::size_t at = start; at < lines.size(); at += 2) {
            std::swap(lines[at], lines[at + 1]);
        }
    }
}

/// Makes raw deflate blocks.
class Deflater {
public:
    explicit Deflater(int strategy) {
        constexpr int memory_level = 8;
        if (deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, memory_level, strategy) != Z_OK) {
            throw std::bad_alloc{};
        }
    }
    Deflater(const Deflater&) = delete;
    Deflater& operator=(const Deflater&) = delete;
    ~Deflater() { deflateEnd(&stream_); }

    /// Matches may reach back into `history`. The result lasts until the next call.
    std::string_view compress(Bytes history, Bytes data, bool ends_stream) {
        constexpr std::size_t flush_bytes = 16;
        deflateReset(&stream_);
        if (!history.empty()) {
            deflateSetDictionary(&stream_, history.data(), static_cast<uInt>(history.size()));
        }
        const std::size_t bound = deflateBound(&stream_, static_cast<uLong>(data.size())) + flush_bytes;
        output_.resize(std::max(output_.size(), bound));
        stream_.next_in = const_cast<Bytef*>(data.data());
        stream_.avail_in = static_cast<uInt>(data.size());
        stream_.next_out = reinterpret_cast<Bytef*>(output_.data());
        stream_.avail_out = static_cast<uInt>(output_.size());
        deflate(&stream_, ends_stream ? Z_FINISH : Z_SYNC_FLUSH);
        return {output_.data(), output_.size() - stream_.avail_out};
    }

private:
    z_stream stream_{};
    std::string output_;
};

std::string idat_chunk(std::string_view prefix, std::string_view data) {
    constexpr std::size_t field_bytes = 4;
    std::string chunk = big_endian_bytes<field_bytes>(prefix.size() + data.size());
    chunk.reserve(3 * field_bytes + prefix.size() + data.size());
    chunk.append("IDAT").append(prefix).append(data);
    const uLong checksum =
        crc32_z(0, reinterpret_cast<const Bytef*>(&chunk[field_bytes]), chunk.size() - field_bytes);
    chunk.append(big_endian_bytes<field_bytes>(checksum));
    return chunk;
}

struct PngStrip {
    std::string chunk;
    uLong adler = 0;
    std::size_t filtered_bytes = 0;
};

/// Those before a strip that its matches can reach.
std::size_t png_history_rows(const PngRows& rows) {
    return divide_rounding_up(deflate_window_bytes, rows.row_bytes + 1);
}

/// What one thread keeps from strip to strip.
class StripCompressor {
public:
    /// `samples` start at the row `top`.
    StripCompressor(const PngRows& rows, Bytes samples, std::size_t top)
        : rows_{rows}, samples_{samples}, top_{top} {}

    PngStrip compress(std::size_t first_row, std::size_t end_row) {
        const std::size_t line_bytes = rows_.row_bytes + 1;
        const std::size_t earlier_rows = std::min(first_row, png_history_rows(rows_));
        lines_.clear();
        for (std::size_t row = first_row - earlier_rows; row < end_row; ++row) {
            append_filtered_row(lines_, rows_,
                                samples_.subspan((row - top_) * rows_.row_bytes, rows_.row_bytes), row == 0);
        }
        const std::size_t start = earlier_rows * line_bytes;
        const Bytes data = Bytes{lines_}.subspan(start);
        const bool is_last = end_row == rows_.height;
        const std::string_view blocks = runs_suffice(start)
                                            ? runs_.compress({}, data, is_last)
                                            : matches_.compress(history_before(start), data, is_last);
        return {idat_chunk(first_row == 0 ? zlib_header : "", blocks), adler32_z(1, data.data(), data.size()),
                data.size()};
    }

private:
    [[nodiscard]] Bytes history_before(std::size_t end) const {
        return Bytes{lines_}.first(end).last(std::min(end, deflate_window_bytes));
    }

    /// In a photo's noise, the search for matches costs time and gains next to nothing. Drawings and text
    /// need it. A few samples tell them apart, and runs must come close on each.
    bool runs_suffice(std::size_t start) {
        constexpr std::size_t samples = 4;
        constexpr std::size_t sample_bytes = 4096;
        constexpr std::size_t max_percent = 103;
        const std::size_t bytes = lines_.size() - start;
        if (bytes < png_strip_bytes / 2) {
            return false;
        }
        // The second term moves each sample to other columns.
        const std::size_t stride = bytes / samples + rows_.row_bytes / (samples * samples);
        for (std::size_t at = start; at + sample_bytes <= lines_.size(); at += stride) {
            const Bytes sample = Bytes{lines_}.subspan(at, sample_bytes);
            if (runs_.compress({}, sample, true).size() * 100 >
                matches_.compress(history_before(at), sample, true).size() * max_percent) {
                return false;
            }
        }
        return true;
    }

    const PngRows& rows_;
    Bytes samples_;
    std::size_t top_;
    std::vector<std::uint8_t> lines_;
    Deflater matches_{Z_DEFAULT_STRATEGY};
    Deflater runs_{Z_RLE};
};

}  // namespace

std::vector<std::string> PngCompressor::add(Bytes samples) {
    const bool had_rows = !kept_.empty();
    if (had_rows) {
        kept_.insert(kept_.end(), samples.begin(), samples.end());
        samples = kept_;
    }
    const std::size_t strip_rows = divide_rounding_up(png_strip_bytes, rows_.row_bytes);
    const std::size_t end_row = first_kept_row_ + samples.size() / rows_.row_bytes;
    const bool is_last = end_row == rows_.height;
    // Until the end, strips go in rounds that leave no thread idle.
    std::vector<PngStrip> strips(is_last ? divide_rounding_up(end_row, strip_rows) - next_strip_
                                         : (end_row / strip_rows - next_strip_) / threads_ * threads_);

    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        StripCompressor compressor{rows_, samples, first_kept_row_};
        for (std::size_t index = next++; index < strips.size(); index = next++) {
            const std::size_t first_row = (next_strip_ + index) * strip_rows;
            strips[index] = compressor.compress(first_row, std::min(first_row + strip_rows, end_row));
        }
    };
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < std::min(threads_, strips.size())) {
        helpers.push_back(std::async(work));
    }
    work();
    for (std::future<void>& helper : helpers) {
        helper.get();
    }

    std::vector<std::string> chunks;
    for (PngStrip& strip : strips) {
        adler_ = adler32_combine(adler_, strip.adler, static_cast<z_off_t>(strip.filtered_bytes));
        chunks.push_back(std::move(strip.chunk));
    }
    if (is_last) {
        chunks.push_back(idat_chunk("", big_endian_bytes<4>(adler_)));
        return chunks;
    }
    next_strip_ += strips.size();
    // The filter of the first row of history needs the row above it.
    const std::size_t next_row = next_strip_ * strip_rows;
    const std::size_t first_needed = next_row - std::min(next_row, png_history_rows(rows_) + 1);
    const Bytes needed = samples.subspan((first_needed - first_kept_row_) * rows_.row_bytes);
    if (had_rows) {
        kept_.erase(kept_.begin(), kept_.end() - std::ssize(needed));
    } else {
        kept_.assign(needed.begin(), needed.end());
    }
    first_kept_row_ = first_needed;
    return chunks;
}

}  // namespace clkit::detail
