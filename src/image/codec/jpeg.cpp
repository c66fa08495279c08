#include "image/codec/formats.hpp"
#include "image/codec/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace clkit::detail {
namespace {

enum Marker : std::uint8_t {
    stuffed_zero = 0x00,
    baseline_frame = 0xC0,
    progressive_frame = 0xC2,
    huffman_tables = 0xC4,
    first_arithmetic_frame = 0xC9,
    last_frame = 0xCF,
    first_restart = 0xD0,
    start_of_image = 0xD8,
    end_of_image = 0xD9,
    start_of_scan = 0xDA,
    application_1 = 0xE1,
    fill_byte = 0xFF,
};

struct Segment {
    std::uint8_t marker;
    std::string_view data;
};

/// Real files have about ten. Each costs a walk over all the pixels, however few bytes it has.
constexpr std::size_t max_scans = 500;

/// Passes over coded pixels. A thumbnail's markers are never seen, as they lie inside a segment.
Segment next_segment(Reader& reader) {
    std::uint8_t marker = stuffed_zero;
    while (marker == stuffed_zero || (marker >= first_restart && marker <= start_of_image)) {
        reader.take_until(static_cast<char>(fill_byte));
        do {
            marker = reader.byte();
        } while (marker == fill_byte);
    }
    if (marker == end_of_image) {
        return {marker, {}};
    }
    const std::uint32_t length = reader.big_endian(2);
    if (length < 2) {
        throw Error{"one of its JPEG segments is damaged"};
    }
    return {marker, reader.take(length - 2)};
}

}  // namespace

ImageSize jpeg_size(std::string_view file) {
    Reader reader{file};
    Segment segment{};
    do {
        segment = next_segment(reader);
        if (segment.marker == end_of_image) {
            throw Error{"it has no JPEG frame"};
        }
    } while (segment.marker < baseline_frame || segment.marker > last_frame ||
             segment.marker == huffman_tables);
    if (segment.marker > progressive_frame) {
        throw Error{segment.marker >= first_arithmetic_frame
                        ? "arithmetic-coded JPEG is not supported"
                        : "lossless and hierarchical JPEG are not supported"};
    }
    Reader header{segment.data};
    if (const unsigned bits = header.byte(); bits != 8) {
        throw Error{std::to_string(bits) + "-bit JPEG is not supported"};
    }
    const std::size_t height = header.big_endian(2);
    const std::size_t width = header.big_endian(2);
    return {width, height};
}

Orientation jpeg_orientation(std::string_view file) {
    Reader reader{file};
    for (Segment segment = next_segment(reader); segment.marker != start_of_scan;
         segment = next_segment(reader)) {
        if (segment.marker == application_1 && segment.data.starts_with(exif_signature)) {
            return exif_orientation(segment.data.substr(exif_signature.size()));
        }
    }
    return Orientation::top_left;
}

HostImage decode_jpeg(std::string_view file) {
    std::optional<Orientation> orientation;
    bool has_tables = false;
    std::size_t scans = 0;
    Reader reader{file};
    for (Segment segment = next_segment(reader); segment.marker != end_of_image;
         segment = next_segment(reader)) {
        if (segment.marker == application_1 && segment.data.starts_with(exif_signature) && !orientation) {
            orientation = exif_orientation(segment.data.substr(exif_signature.size()));
        }
        has_tables = has_tables || segment.marker == huffman_tables;
        scans += segment.marker == start_of_scan ? 1 : 0;
    }
    if (scans == 0) {
        throw Error{"it has no JPEG scan"};
    }
    if (scans > max_scans) {
        throw Error{fmt::format("its {} scans exceed the limit of {}", scans, max_scans)};
    }
    if (!has_tables) {
        throw Error{"JPEG without Huffman tables, as in a frame of Motion JPEG, is not supported"};
    }
    const ImageSize size = jpeg_size(file);
    if (std::max(size.width, size.height) > libjpeg_max_side) {
        throw Error{fmt::format("it exceeds the limit for JPEG of {} pixels on a side", libjpeg_max_side)};
    }
    HostImage image = decode_with_libjpeg(file, size);
    image.format.alpha = AlphaMode::opaque;
    image.format.orientation = orientation.value_or(Orientation::top_left);
    return image;
}

}  // namespace clkit::detail
