#include "image/codec/formats.hpp"
#include "image/codec/reader.hpp"
#include "image/codec/writer.hpp"

namespace clkit::detail {
namespace {

constexpr std::size_t header_bytes = 18;

enum TgaKind : unsigned { indexed = 1, colour = 2, gray = 3, run_length_flag = 8 };
enum Descriptor : unsigned { alpha_bits = 0x0F, right_to_left = 0x10 };

constexpr std::string_view tga_signature{"TRUEVISION-XFILE.\0", 18};
constexpr std::size_t tga_footer_bytes = 8 + tga_signature.size();

/// Positions in the extension area, which the footer points to.
enum TgaExtension : std::size_t { correction_offset = 482, attributes_type = 494, extension_bytes = 495 };
/// What the fourth channel holds.
enum TgaAttributes : char { no_data, data_to_ignore, data_to_retain, straight_alpha, premultiplied_alpha };

/// Storage::details of a TGA file.
struct TgaDetails {
    bool has_runs = true;
    std::string id;
    std::string extension;  ///< With the author, comments and dates.
};

struct TgaHeader {
    unsigned id_bytes, has_palette, kind, first_index, palette_size, palette_bits, origin;
    ImageSize size;
    unsigned bits, descriptor;
};

TgaHeader read_tga_header(std::string_view file) {
    Reader reader{file};
    return {.id_bytes = reader.byte(),
            .has_palette = reader.byte(),
            .kind = reader.byte(),
            .first_index = reader.little_endian(2),
            .palette_size = reader.little_endian(2),
            .palette_bits = reader.byte(),
            .origin = reader.little_endian(4),
            .size = {reader.little_endian(2), reader.little_endian(2)},
            .bits = reader.byte(),
            .descriptor = reader.byte()};
}

bool is_valid_depth(unsigned bits) {
    return bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

std::uint64_t bytes_for(unsigned bits) {
    return (bits + 7) / 8;
}

/// Returns what follows the pixels.
std::string_view require_whole(std::string_view file, const TgaHeader& header) {
    Reader reader{file, header_bytes + header.id_bytes};
    reader.take(bytes_for(header.palette_bits) * header.has_palette * header.palette_size);
    const std::uint64_t pixels = std::uint64_t{header.size.width} * header.size.height;
    if ((header.kind & run_length_flag) == 0) {
        reader.take(pixels * bytes_for(header.bits));
        return reader.rest();
    }
    constexpr unsigned repeats = 0x80;
    for (std::uint64_t done = 0; done < pixels;) {
        const unsigned packet = reader.byte();
        const unsigned count = (packet & ~repeats) + 1;
        reader.take(bytes_for(header.bits) * ((packet & repeats) != 0 ? 1 : count));
        done += count;
    }
    return reader.rest();
}

/// Returns the extension area, which is empty if there is none.
std::string_view read_tga_footer(std::string_view file, std::string_view after_pixels, Metadata& metadata) {
    if (after_pixels.size() < tga_footer_bytes || !after_pixels.ends_with(tga_signature)) {
        note_appended_data(metadata, after_pixels);
        return {};
    }
    Reader footer{file, file.size() - tga_footer_bytes};
    const std::uint64_t start = footer.little_endian(4);
    if (footer.little_endian(4) != 0) {
        metadata.unwritable.emplace_back("a developer area");
    }
    if (start < file.size() - after_pixels.size() || start + extension_bytes > file.size()) {
        return {};
    }
    const std::string_view extension = file.substr(start, extension_bytes);
    if (Reader{extension, correction_offset}.little_endian(4) != 0) {
        metadata.unwritable.emplace_back("a table of colour corrections");
    }
    return extension;
}

std::string plain_tga_rows(const HostImage& image) {
    const std::size_t channels = image.format.channels();
    const std::size_t row_bytes = image.size.width * channels;
    std::string rows;
    rows.reserve(row_bytes * image.size.height);
    for (std::size_t row = image.size.height; row-- > 0;) {
        rows.append(&image.samples<char>()[row * row_bytes], row_bytes);
    }
    for (std::size_t red = 0; red < rows.size() && !image.format.is_gray(); red += channels) {
        std::swap(rows[red], rows[red + 2]);
    }
    return rows;
}

bool is_all_transparent(const HostImage& image) {
    const std::span samples = image.samples<std::uint8_t>();
    const std::size_t channels = image.format.channels();
    for (std::size_t alpha = channels - 1; alpha < samples.size(); alpha += channels) {
        if (samples[alpha] != 0) {
            return false;
        }
    }
    return true;
}

}  // namespace

bool looks_like_tga(std::string_view file) {
    if (file.size() < header_bytes) {
        return false;
    }
    const TgaHeader header = read_tga_header(file);
    const unsigned kind = header.kind & ~run_length_flag;
    const bool valid_kind = kind == indexed ? header.has_palette == 1 && is_valid_depth(header.palette_bits)
                                            : header.has_palette == 0 && (kind == colour || kind == gray);
    return valid_kind && is_valid_depth(header.bits) && header.size.width != 0 && header.size.height != 0;
}

ImageSize tga_size(std::string_view file) {
    return read_tga_header(file).size;
}

HostImage decode_tga(std::string_view file) {
    const TgaHeader header = read_tga_header(file);
    if (header.has_palette != 0 && header.first_index != 0) {
        throw Error{"TGA with a palette that does not start at index 0 is not supported"};
    }
    if (header.has_palette != 0 && header.palette_size == 0) {
        throw Error{"its TGA palette is empty"};
    }
    const std::string_view after_pixels = require_whole(file, header);
    HostImage image;
    if ((header.descriptor & right_to_left) == 0) {
        image = decode_with_stb(file);
    } else {
        // Only some versions of stb_image heed this flag, so it never sees it.
        std::string unflagged{file};
        unflagged[header_bytes - 1] = static_cast<char>(header.descriptor & ~right_to_left);
        image = decode_with_stb(unflagged);
        image.format.orientation = Orientation::top_right;
    }
    const std::string_view extension = read_tga_footer(file, after_pixels, image.metadata);
    if (image.format.has_alpha() && !extension.empty()) {
        const char attributes = extension[attributes_type];
        image.format.alpha = attributes == premultiplied_alpha ? AlphaMode::premultiplied
                             : attributes >= no_data && attributes <= data_to_retain ? AlphaMode::opaque
                                                                                     : AlphaMode::straight;
        if (attributes == data_to_retain) {
            image.metadata.unwritable.emplace_back("a fourth channel that is no alpha");
        }
    } else if (image.format.has_alpha() && (header.descriptor & alpha_bits) == 0 &&
               is_all_transparent(image)) {
        // Of the writers that declare no alpha, some store it all the same and others pad with zeros.
        image.format.alpha = AlphaMode::opaque;
    }
    image.metadata.storage = {.format = ImageFormat::tga,
                              .details = TgaDetails{(header.kind & run_length_flag) != 0,
                                                    std::string{file.substr(header_bytes, header.id_bytes)},
                                                    std::string{extension}}};
    return image;
}

std::string encode_tga(const HostImage& image, const Storage& storage) {
    const auto* original = std::any_cast<TgaDetails>(&storage.details);
    TgaDetails details = original != nullptr ? *original : TgaDetails{};
    const unsigned kind =
        (image.format.is_gray() ? gray : colour) | (details.has_runs ? run_length_flag : 0U);
    std::string file = little_endian_bytes<1>(details.id.size(), 0, kind, 0, 0, 0, 0, 0) +
                       little_endian_bytes<2>(0, 0, image.size.width, image.size.height) +
                       little_endian_bytes<1>(8 * image.format.channels(), image.format.has_alpha() ? 8 : 0) +
                       details.id;
    file += details.has_runs ? tga_runs_with_stb(image) : plain_tga_rows(image);
    if (!details.extension.empty()) {
        // The offsets are those of a thumbnail and of tables for the old pixels.
        std::fill(&details.extension[correction_offset], &details.extension[attributes_type], '\0');
        const bool is_premultiplied = image.format.alpha == AlphaMode::premultiplied &&
                                      details.extension[attributes_type] == premultiplied_alpha;
        details.extension[attributes_type] = !image.format.has_alpha() ? no_data
                                             : is_premultiplied        ? premultiplied_alpha
                                                                       : straight_alpha;
        file += details.extension + little_endian_bytes<4>(file.size(), 0).append(tga_signature);
    }
    return file;
}

}  // namespace clkit::detail
