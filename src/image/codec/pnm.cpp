// PBM, PGM and PPM. stb_image reads two of their six forms, and those only with a maximum value of 255.
#include "image/codec/formats.hpp"
#include "image/codec/reader.hpp"

namespace clkit::detail {
namespace {

struct PnmHeader {
    bool is_text;
    bool is_bitmap;
    ImageSize size;
    SampleFormat format;
    std::string_view raster;
};

bool is_blank(char character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
}

bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

/// The next character, where a comment counts as the line end that closes it.
char next_character(Reader& reader) {
    const char character = reader.take(1)[0];
    if (character != '#') {
        return character;
    }
    reader.take(reader.rest().find_first_of("\r\n"));
    return reader.take(1)[0];
}

unsigned first_digit(Reader& reader) {
    char character = ' ';
    while (is_blank(character)) {
        character = next_character(reader);
    }
    if (!is_digit(character)) {
        throw Error{"it has other text where PNM needs a number"};
    }
    return character - '0';
}

std::uint32_t at_most(std::uint64_t value, std::uint32_t max) {
    if (value > max) {
        throw Error{"one of its numbers exceeds the maximum of " + std::to_string(max)};
    }
    return static_cast<std::uint32_t>(value);
}

std::uint32_t read_number(Reader& reader, std::uint32_t max) {
    std::uint64_t value = at_most(first_digit(reader), max);
    while (!reader.rest().empty() && is_digit(reader.rest()[0])) {
        value = at_most(value * 10 + (reader.byte() - '0'), max);
    }
    if (reader.rest().empty() && value != 0 && value * 10 <= max) {
        throw Error{"the file is cut short, or lacks a line end after its last number"};
    }
    return static_cast<std::uint32_t>(value);
}

PnmHeader read_pnm_header(std::string_view file) {
    Reader reader{file, 1};
    const char form = reader.take(1)[0];
    const bool has_crlf = reader.rest().starts_with("\r\n");
    PnmHeader header{.is_text = form <= '3', .is_bitmap = form == '1' || form == '4'};
    header.size = {read_number(reader, INT32_MAX), read_number(reader, INT32_MAX)};
    const std::uint32_t white = header.is_bitmap ? 1 : read_number(reader, UINT16_MAX);
    if (white == 0) {
        throw Error{"its maximum value is 0"};
    }
    header.format = {.type = white > UINT8_MAX ? SampleType::uint16 : SampleType::uint8,
                     .order = form == '3' || form == '6' ? ChannelOrder::rgb : ChannelOrder::gray,
                     .white = static_cast<std::uint16_t>(white)};
    // One blank ends the header, or two where all its lines end so.
    if (next_character(reader) == '\r' && has_crlf && reader.rest().starts_with('\n')) {
        reader.take(1);
    }
    header.raster = reader.rest();
    return header;
}

/// In a bitmap, 1 is black.
void read_bitmap(const PnmHeader& header, std::span<std::uint8_t> samples) {
    Reader reader{header.raster};
    std::size_t column = 0;
    unsigned bits = 0;
    for (std::uint8_t& sample : samples) {
        if (header.is_text) {
            sample = at_most(first_digit(reader), 1) == 0 ? 1 : 0;
        } else {
            bits = column % 8 == 0 ? reader.byte() : bits << 1;
            sample = (bits & 0x80) == 0 ? 1 : 0;
            column = column + 1 == header.size.width ? 0 : column + 1;
        }
    }
}

template <class Sample>
void read_samples(const PnmHeader& header, std::span<Sample> samples) {
    Reader reader{header.raster};
    const std::uint32_t white = header.format.white;
    for (Sample& sample : samples) {
        sample = static_cast<Sample>(header.is_text ? read_number(reader, white)
                                                    : at_most(reader.big_endian(sizeof(Sample)), white));
    }
}

}  // namespace

ImageSize pnm_size(std::string_view file) {
    return read_pnm_header(file).size;
}

HostImage decode_pnm(std::string_view file) {
    const PnmHeader header = read_pnm_header(file);
    HostImage image = HostImage::allocate(header.size, header.format);
    if (header.is_bitmap) {
        read_bitmap(header, image.samples<std::uint8_t>());
    } else if (header.format.type == SampleType::uint8) {
        read_samples(header, image.samples<std::uint8_t>());
    } else {
        read_samples(header, image.samples<std::uint16_t>());
    }
    return image;
}

}  // namespace clkit::detail
