// Radiance HDR. stb_image can hang on a file that is cut short, and finding that out is all of decoding.
#include "image/codec/formats.hpp"
#include "image/codec/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <vector>

namespace clkit::detail {
namespace {

/// Three mantissas and their shared exponent.
using Rgbe = std::array<std::uint8_t, 4>;
constexpr int exponent_bias = 128 + 8;

struct HdrHeader {
    ImageSize size;
    Orientation orientation;
    std::string_view lines;  ///< Up to the empty one.
    std::string_view raster;
};

[[noreturn]] void throw_damaged() {
    throw Error{"its HDR data is damaged"};
}

std::string_view next_line(Reader& reader) {
    const std::string_view line = reader.take_until('\n');
    return line.substr(0, line.find_last_not_of(" \r") + 1);
}

/// Takes one half of a line such as "-Y 480 +X 640", and appends its direction to `axes`.
std::size_t take_axis(std::string_view& line, std::string& axes) {
    const auto skip_spaces = [&] { line.remove_prefix(std::min(line.find_first_not_of(' '), line.size())); };
    skip_spaces();
    axes += line.substr(0, 2);
    line.remove_prefix(std::min<std::size_t>(2, line.size()));
    skip_spaces();
    std::uint32_t count = 0;
    const auto [end, failure] = std::from_chars(line.data(), line.data() + line.size(), count);
    if (failure != std::errc{}) {
        throw_damaged();
    }
    line.remove_prefix(end - line.data());
    return count;
}

HdrHeader read_hdr_header(std::string_view file) {
    Reader reader{file};
    std::string_view lines;
    for (std::string_view line = next_line(reader); !line.empty(); line = next_line(reader)) {
        lines = file.substr(0, file.size() - reader.rest().size());
        if (line.starts_with("FORMAT=") && !line.ends_with("32-bit_rle_rgbe")) {
            throw Error{"HDR in another form than RGBE, such as XYZE, is not supported"};
        }
    }
    std::string_view line = next_line(reader);
    std::string axes;
    const std::size_t rows = take_axis(line, axes);
    const std::size_t columns = take_axis(line, axes);
    constexpr std::array<std::string_view, 8> by_orientation{"-Y+X", "-Y-X", "+Y-X", "+Y+X",
                                                             "+X-Y", "-X-Y", "-X+Y", "+X+Y"};
    const auto found = std::ranges::find(by_orientation, axes);
    if (found == by_orientation.end()) {
        throw_damaged();
    }
    return {
        {columns, rows}, static_cast<Orientation>(found - by_orientation.begin() + 1), lines, reader.rest()};
}

/// Each of the four bytes has its own runs.
void read_planar_row(Reader& reader, std::span<Rgbe> row) {
    constexpr unsigned longest_literal = 128;
    for (std::size_t plane = 0; plane < sizeof(Rgbe); ++plane) {
        for (std::span<Rgbe> rest = row; !rest.empty();) {
            const unsigned code = reader.byte();
            const bool repeats = code > longest_literal;
            const unsigned count = repeats ? code - longest_literal : code;
            if (count > rest.size()) {
                throw_damaged();
            }
            const std::string_view values = reader.take(repeats ? 1 : count);
            for (unsigned i = 0; i < count; ++i) {
                rest[i][plane] = static_cast<std::uint8_t>(values[repeats ? 0 : i]);
            }
            rest = rest.subspan(count);
        }
    }
}

/// Whole pixels, where mantissas of 1 repeat the last one. Several such in a row are the digits of one count.
void read_flat_row(Reader& reader, std::span<Rgbe> row) {
    unsigned shift = 0;
    for (std::size_t done = 0; done < row.size();) {
        const Rgbe pixel{reader.byte(), reader.byte(), reader.byte(), reader.byte()};
        if (done == 0 || pixel[0] != 1 || pixel[1] != 1 || pixel[2] != 1) {
            row[done++] = pixel;
            shift = 0;
            continue;
        }
        const std::size_t count = std::size_t{pixel[3]} << shift;
        if (count > row.size() - done || shift >= 24) {
            throw_damaged();
        }
        std::ranges::fill(row.subspan(done, count), row[done - 1]);
        done += count;
        shift += 8;
    }
}

void read_row(Reader& reader, std::span<Rgbe> row) {
    constexpr std::uint32_t planar_mark = 0x0202'0000;
    const bool may_be_planar = row.size() >= 8 && row.size() <= INT16_MAX;
    if (may_be_planar && Reader{reader}.big_endian(4) == planar_mark + row.size()) {
        reader.take(4);
        read_planar_row(reader, row);
    } else {
        read_flat_row(reader, row);
    }
}

}  // namespace

ImageSize hdr_size(std::string_view file) {
    return read_hdr_header(file).size;
}

Orientation hdr_orientation(std::string_view file) {
    return read_hdr_header(file).orientation;
}

HostImage decode_hdr(std::string_view file) {
    const HdrHeader header = read_hdr_header(file);
    HostImage image = HostImage::allocate(
        header.size,
        {.type = SampleType::float32, .order = ChannelOrder::rgb, .orientation = header.orientation});
    float* sample = image.samples<float>().data();
    Reader reader{header.raster};
    std::vector<Rgbe> row(header.size.width);
    for (std::size_t y = 0; y < header.size.height; ++y) {
        read_row(reader, row);
        for (const auto& [red, green, blue, exponent] : row) {
            const float scale = exponent == 0 ? 0.0F : std::ldexp(1.0F, exponent - exponent_bias);
            for (const std::uint8_t mantissa : {red, green, blue}) {
                *sample++ = static_cast<float>(mantissa) * scale;
            }
        }
    }
    image.metadata.storage = {.format = ImageFormat::hdr, .blocks = {{"header", std::string{header.lines}}}};
    note_appended_data(image.metadata, reader.rest());
    return image;
}

std::string encode_hdr(const HostImage& image, const Storage& storage) {
    const std::string lines =
        storage.blocks.empty() ? "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n" : storage.blocks.front().data;
    return fmt::format("{}\n-Y {} +X {}\n", lines, image.size.height, image.size.width) +
           hdr_rows_with_stb(image);
}

}  // namespace clkit::detail
