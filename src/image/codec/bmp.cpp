// stb_image misreads several of BMP's headers, so it is given each file under the one that it reads best.
#include "image/codec/formats.hpp"
#include "image/codec/palette.hpp"
#include "image/codec/reader.hpp"
#include "image/codec/writer.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace clkit::detail {
namespace {

constexpr std::uint32_t file_header_bytes = 14;
constexpr std::uint32_t pixel_offset_position = 10;
constexpr std::uint32_t masks_position = 54;
constexpr std::uint32_t density_position = 38;
constexpr std::uint32_t color_space_position = 70;
constexpr std::uint32_t profile_position = 126;
constexpr std::uint32_t palette_entry_bytes = 4;

/// A header's version is known by its size.
enum Version : std::uint32_t { os2 = 12, info = 40, with_alpha_mask = 56, v4 = 108, v5 = 124 };
enum Compression : std::uint32_t { none = 0, rle8 = 1, rle4 = 2, bit_fields = 3, alpha_bit_fields = 6 };

// Colour spaces, as their letters lie in a file.
constexpr std::string_view bmp_srgb = "BGRs";
constexpr std::string_view bmp_embedded_profile = "DEBM";
constexpr std::string_view bmp_linked_profile = "KNIL";

/// Storage::details of a BMP file with a palette.
struct BmpPalette {
    std::vector<Rgba8> colors;
    std::uint32_t bits;
};

struct BmpHeader {
    std::uint32_t pixel_offset = 0;
    std::uint32_t version = 0;
    std::int32_t width = 0;
    std::int32_t height = 0;  ///< Negative when the top row comes first.
    std::uint32_t bits = 0;
    std::uint32_t compression = none;
    std::array<std::uint32_t, 4> masks{};

    [[nodiscard]] ImageSize size() const {
        return {static_cast<std::size_t>(width), static_cast<std::size_t>(std::abs(std::int64_t{height}))};
    }

    [[nodiscard]] std::uint64_t row_bytes() const {
        return (std::uint64_t{size().width} * bits + 31) / 32 * 4;
    }
    [[nodiscard]] bool has_runs() const { return compression == rle8 || compression == rle4; }
};

BmpHeader read_bmp_header(std::string_view file) {
    Reader reader{file, pixel_offset_position};
    BmpHeader header{.pixel_offset = reader.little_endian(4), .version = reader.little_endian(4)};
    const unsigned side_bytes = header.version == os2 ? 2 : 4;
    header.width = static_cast<std::int32_t>(reader.little_endian(side_bytes));
    header.height = static_cast<std::int32_t>(reader.little_endian(side_bytes));
    const std::uint32_t planes = reader.little_endian(2);
    header.bits = reader.little_endian(2);
    if (planes != 1 || header.width < 0 || header.version < os2 ||
        header.pixel_offset < std::uint64_t{file_header_bytes} + header.version) {
        throw Error{"its BMP header is damaged"};
    }
    if (header.version >= info) {
        header.compression = reader.little_endian(4);
    }
    if (header.compression == bit_fields || header.compression == alpha_bit_fields) {
        Reader masks{file, masks_position};
        const bool has_alpha = header.version >= with_alpha_mask || header.compression == alpha_bit_fields;
        header.masks = {masks.little_endian(4), masks.little_endian(4), masks.little_endian(4),
                        has_alpha ? masks.little_endian(4) : 0};
        header.compression = bit_fields;
    }
    return header;
}

void require_supported(const BmpHeader& header) {
    if (header.has_runs() && header.bits != (header.compression == rle8 ? 8 : 4)) {
        throw Error{"its BMP header is damaged"};
    }
    if (header.compression != none && header.compression != bit_fields && !header.has_runs()) {
        throw Error{"BMP that holds JPEG, PNG or other compressed data is not supported"};
    }
    constexpr std::array depths{1U, 4U, 8U, 16U, 24U, 32U};
    if (std::ranges::find(depths, header.bits) == depths.end()) {
        throw Error{"BMP with " + std::to_string(header.bits) + " bits a pixel is not supported"};
    }
    if (std::ranges::any_of(header.masks, [](std::uint32_t mask) { return std::popcount(mask) > 8; })) {
        throw Error{"BMP with more than 8 bits a channel is not supported"};
    }
}

/// With an entry for every index; those that the file lacks are black.
std::string full_palette(std::string_view file, const BmpHeader& header) {
    if (header.bits > 8) {
        return {};
    }
    const std::size_t entry_bytes = header.version == os2 ? 3 : palette_entry_bytes;
    Reader reader{file.substr(0, header.pixel_offset), file_header_bytes + header.version};
    std::string palette(std::size_t{palette_entry_bytes} << header.bits, '\0');
    for (std::size_t at = 0; at < palette.size() && reader.rest().size() >= entry_bytes;
         at += palette_entry_bytes) {
        reader.take(entry_bytes).copy(&palette[at], entry_bytes);
    }
    return palette;
}

bool is_all_transparent(const BmpHeader& header, std::string_view pixels) {
    for (Reader reader{pixels}; !reader.rest().empty();) {
        if ((reader.little_endian(header.bits / 8) & header.masks[3]) != 0) {
            return false;
        }
    }
    return true;
}

/// Fills `rows` with an index in each byte. Pixels that the runs pass over keep index 0, as in Windows.
void expand_runs(Reader& reader, const BmpHeader& header, std::span<char> rows) {
    enum Escape : unsigned { end_of_row, end_of_bitmap, move };
    const std::size_t width = header.size().width;
    const std::size_t height = header.size().height;
    const std::size_t pitch = rows.size() / height;
    const bool has_nibbles = header.compression == rle4;
    std::size_t x = 0;
    std::size_t y = 0;
    const auto put = [&](unsigned byte, unsigned place) {
        if (x < width) {
            rows[y * pitch + x] = static_cast<char>(!has_nibbles     ? byte
                                                    : place % 2 == 0 ? byte >> 4
                                                                     : byte & 0xF);
        }
        ++x;
    };
    while (y < height && (y + 1 < height || x < width)) {
        const unsigned count = reader.byte();
        const unsigned value = reader.byte();
        if (count != 0) {
            for (unsigned place = 0; place < count; ++place) {
                put(value, place);
            }
        } else if (value == end_of_row) {
            x = 0;
            ++y;
        } else if (value == end_of_bitmap) {
            return;
        } else if (value == move) {
            x += reader.byte();
            y += reader.byte();
        } else {
            const std::string_view literal =
                reader.take(has_nibbles ? (value + 3) / 4 * 2 : (value + 1) / 2 * 2);
            for (unsigned place = 0; place < value; ++place) {
                put(static_cast<std::uint8_t>(literal[has_nibbles ? place / 2 : place]), place);
            }
        }
    }
    for (const std::string_view escape : {std::string_view{"\0\0", 2}, {"\0\1", 2}}) {
        reader.take(reader.rest().starts_with(escape) ? escape.size() : 0);
    }
}

/// The file up to its pixels.
std::string bmp_start(const BmpHeader& header, std::string_view palette, const Metadata& metadata) {
    constexpr std::uint32_t planes = 1;
    constexpr std::uint32_t perceptual_intent = 4;
    const std::string_view profile = metadata.color.icc_profile;
    const PixelDensity density = metadata.density.value_or(PixelDensity{});
    const std::uint64_t pixel_offset = file_header_bytes + header.version + palette.size();
    const std::uint64_t pixel_bytes = header.row_bytes() * header.size().height;
    std::string bytes =
        "BM" + little_endian_bytes<4>(pixel_offset + pixel_bytes + profile.size(), 0, pixel_offset,
                                      header.version, header.width, header.height, header.bits << 16 | planes,
                                      header.compression, pixel_bytes, per_metre(density.x),
                                      per_metre(density.y), 0, 0, header.masks[0], header.masks[1],
                                      header.masks[2], header.masks[3]);
    bytes += profile.empty() ? bmp_srgb : bmp_embedded_profile;
    bytes.resize(file_header_bytes + v4);
    bytes += little_endian_bytes<4>(perceptual_intent, pixel_offset + pixel_bytes - file_header_bytes,
                                    profile.size());
    bytes.resize(file_header_bytes + header.version);
    return bytes.append(palette);
}

Metadata read_bmp_metadata(std::string_view file, const BmpHeader& header, std::string_view after_pixels) {
    Metadata metadata{.storage = {.format = ImageFormat::bmp}};
    if (header.version >= info) {
        Reader density{file, density_position};
        const auto x = static_cast<std::int32_t>(density.little_endian(4));
        metadata.density =
            density_from(x, static_cast<std::int32_t>(density.little_endian(4)), metres_per_inch);
    }
    const std::string_view space = header.version >= v5 ? file.substr(color_space_position, 4) : bmp_srgb;
    if (space == bmp_linked_profile) {
        metadata.unwritable.emplace_back("a link to a colour profile");
    } else if (space == bmp_embedded_profile) {
        Reader place{file, profile_position};
        const std::uint64_t start =
            std::min<std::uint64_t>(std::uint64_t{file_header_bytes} + place.little_endian(4), file.size());
        metadata.color.icc_profile = file.substr(start, place.little_endian(4));
        const std::size_t after_profile = file.size() - start - metadata.color.icc_profile.size();
        after_pixels = file.substr(file.size() - std::min(after_profile, after_pixels.size()));
    }
    if (space != bmp_linked_profile) {
        note_appended_data(metadata, after_pixels);
    }
    return metadata;
}

BmpPalette palette_details(std::string_view palette, std::uint32_t bits) {
    BmpPalette details{.bits = bits};
    for (Reader reader{palette.substr(0, palette_entry_bytes << bits)}; !reader.rest().empty();) {
        const Rgba8 entry{reader.byte(), reader.byte(), reader.byte(), reader.byte()};
        details.colors.push_back({entry[2], entry[1], entry[0], UINT8_MAX});
    }
    return details;
}

void append_bmp_rows(std::string& file, const BmpHeader& header, const auto& store_pixel) {
    const auto [width, height] = header.size();
    for (std::size_t y = height; y-- > 0;) {
        const std::size_t start = file.size();
        file.resize(start + header.row_bytes());
        auto* const row = reinterpret_cast<std::uint8_t*>(&file[start]);
        for (std::size_t x = 0; x < width; ++x) {
            store_pixel(row, x, y * width + x);
        }
    }
}

}  // namespace

ImageSize bmp_size(std::string_view file) {
    return read_bmp_header(file).size();
}

HostImage decode_bmp(std::string_view file) {
    const BmpHeader header = read_bmp_header(file);
    require_supported(header);
    Reader reader{file, header.pixel_offset};
    BmpHeader plain = header;
    plain.version = v4;
    std::string expanded;
    if (header.has_runs()) {
        plain.compression = none;
        plain.bits = 8;
        expanded.resize(plain.row_bytes() * header.size().height);
        expand_runs(reader, header, expanded);
    }
    const std::string_view pixels = header.has_runs()
                                        ? std::string_view{expanded}
                                        : reader.take(header.row_bytes() * header.size().height);
    std::string palette = full_palette(file, header);
    palette.resize(palette.empty() ? 0 : palette_entry_bytes << plain.bits);
    HostImage image = decode_with_stb(bmp_start(plain, palette, {}).append(pixels));
    image.metadata = read_bmp_metadata(file, header, reader.rest());
    if (!palette.empty()) {
        image.metadata.storage.details = palette_details(palette, header.bits);
    }
    if (header.masks[3] != 0 && image.format.has_alpha() && is_all_transparent(header, pixels)) {
        // stb_image takes such alpha for padding, which it can be only where no mask declares it.
        const std::span samples = image.samples<std::uint8_t>();
        for (std::size_t alpha = 3; alpha < samples.size(); alpha += 4) {
            samples[alpha] = 0;
        }
    }
    return image;
}

std::string encode_bmp(const HostImage& image, const Storage& storage) {
    const auto* original = std::any_cast<BmpPalette>(&storage.details);
    const std::optional indexed =
        original != nullptr && !image.format.has_alpha()
            ? index_colors(image, original->colors, static_cast<int>(original->bits))
            : std::nullopt;
    BmpHeader header{.version = info,
                     .width = static_cast<std::int32_t>(image.size.width),
                     .height = static_cast<std::int32_t>(image.size.height),
                     .bits = indexed ? original->bits : 24};
    if (image.format.has_alpha()) {
        header.version = v4;
        header.bits = 32;
        header.compression = bit_fields;
        header.masks = {0xFF0000, 0xFF00, 0xFF, 0xFF000000};
    }
    if (!image.metadata.color.icc_profile.empty()) {
        header.version = v5;
    }
    std::string palette;
    if (indexed) {
        for (const auto& [red, green, blue, alpha] : indexed->palette) {
            palette += little_endian_bytes<1>(blue, green, red, 0);
        }
        palette.resize(palette_entry_bytes << header.bits);
    }
    std::string file = bmp_start(header, palette, image.metadata);
    file.reserve(file.size() + header.row_bytes() * image.size.height +
                 image.metadata.color.icc_profile.size());
    const std::size_t bits = header.bits;
    if (indexed) {
        append_bmp_rows(file, header, [&](std::uint8_t* row, std::size_t x, std::size_t pixel) {
            row[x * bits / 8] |=
                static_cast<std::uint8_t>(indexed->indices[pixel] << (8 - bits - x * bits % 8));
        });
    } else {
        append_bmp_rows(file, header, [&](std::uint8_t* row, std::size_t x, std::size_t pixel) {
            const auto [red, green, blue, alpha] = rgba8_at(image, pixel);
            std::copy_n(Rgba8{blue, green, red, alpha}.begin(), bits / 8, &row[x * bits / 8]);
        });
    }
    file += image.metadata.color.icc_profile;
    return file;
}

}  // namespace clkit::detail
