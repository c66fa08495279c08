// Writing TIFF. A new file is in strips with Deflate, and in place the layout is the old file's.
#include "core/support/arithmetic.hpp"
#include "image/codec/optional_formats.hpp"
#include "image/codec/tiff/tiff.hpp"

#include <algorithm>
#include <cstring>

namespace clkit::detail {
namespace {

/// A scan of 1 bit that was blurred or resized has grays, and rounding them would erase its thin lines.
bool fits_depth(const HostImage& image, unsigned bits) {
    if (bits >= 8 || image.format.type != SampleType::uint8) {
        return bits >= 8;
    }
    const std::uint32_t white = (1U << bits) - 1;
    const std::uint32_t max_code = image.format.max_code();
    return std::ranges::all_of(image.samples<std::uint8_t>(), [=](std::uint32_t sample) {
        const std::uint32_t code = (sample * white + max_code / 2) / max_code;
        return (code * max_code + white / 2) / white == sample;
    });
}

/// Fax and JPEG compression, and odd depths, stay only with the samples that they were chosen for.
TiffDetails tiff_details_for(const HostImage& image, const Storage& storage) {
    const auto* old = std::any_cast<TiffDetails>(&storage.details);
    const SampleFormat& format = image.format;
    TiffDetails details{.predictor = format.is_float() ? std::uint16_t{PREDICTOR_FLOATINGPOINT}
                                                       : std::uint16_t{PREDICTOR_HORIZONTAL}};
    TiffLayout& layout = details.layout;
    layout = {.size = image.size,
              .samples = static_cast<std::uint16_t>(format.channels()),
              .bits = static_cast<std::uint16_t>(8 * format.sample_bytes()),
              .photometric =
                  format.is_gray() ? std::uint16_t{PHOTOMETRIC_MINISBLACK} : std::uint16_t{PHOTOMETRIC_RGB},
              .compression = COMPRESSION_ADOBE_DEFLATE};
    if (old != nullptr) {
        const TiffLayout& before = old->layout;
        const bool has_same_samples = before.samples == layout.samples && before.bits == storage.bits &&
                                      before.bits <= layout.bits && fits_depth(image, before.bits) &&
                                      (before.number_format == SAMPLEFORMAT_IEEEFP) == format.is_float();
        const bool is_for_any_samples =
            before.compression < COMPRESSION_CCITTRLE || before.compression > COMPRESSION_CCITTFAX4;
        if (has_same_samples) {
            layout.bits = before.bits;
            layout.photometric = before.photometric;
        }
        if (has_same_samples || (is_for_any_samples && before.compression != COMPRESSION_JPEG)) {
            layout.compression = before.compression;
            if (has_same_samples || old->predictor == PREDICTOR_NONE) {
                details.predictor = old->predictor;
            }
            details.fax_options = old->fax_options;
        }
        details.resolution_unit = old->resolution_unit;
        layout.is_tiled = before.is_tiled;
        layout.block = before.block;
    }
    if (!layout.is_tiled) {
        constexpr std::size_t strip_bytes = std::size_t{1} << 18;
        constexpr std::size_t jpeg_unit_rows = 32;
        const std::size_t rows = divide_rounding_up(strip_bytes, image.size.width * format.pixel_bytes());
        layout.block = {image.size.width,
                        std::min(round_up(rows, layout.compression == COMPRESSION_JPEG ? jpeg_unit_rows : 1),
                                 image.size.height)};
    }
    return details;
}

void set_tiff_tags(TiffFile& file, const HostImage& image, const Storage& storage,
                   const TiffDetails& details) {
    const TiffLayout& layout = details.layout;
    const auto set_size = [&](std::uint32_t tag, std::size_t size) {
        file.set(tag, static_cast<std::uint32_t>(size));
    };
    set_size(TIFFTAG_IMAGEWIDTH, layout.size.width);
    set_size(TIFFTAG_IMAGELENGTH, layout.size.height);
    file.set(TIFFTAG_SAMPLESPERPIXEL, layout.samples);
    file.set(TIFFTAG_BITSPERSAMPLE, layout.bits);
    file.set(TIFFTAG_SAMPLEFORMAT, image.format.is_float() ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    file.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    file.set(TIFFTAG_PHOTOMETRIC, layout.photometric);
    file.set(TIFFTAG_ORIENTATION, static_cast<int>(image.format.orientation));
    if (image.format.has_alpha()) {
        // A raw save calls any alpha premultiplied, which it is only in floats or if the old file said so.
        const auto* old = std::any_cast<TiffDetails>(&storage.details);
        const bool is_associated = image.format.alpha == AlphaMode::premultiplied &&
                                   (old != nullptr ? old->layout.is_premultiplied : image.format.is_float());
        const std::uint16_t kind = is_associated ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
        file.set(TIFFTAG_EXTRASAMPLES, 1, &kind);
    }
    if (const std::optional<PixelDensity>& density = image.metadata.density) {
        const bool is_metric = details.resolution_unit == RESUNIT_CENTIMETER;
        const double units_per_inch = is_metric ? centimetres_per_inch : 1;
        file.set(TIFFTAG_RESOLUTIONUNIT, is_metric ? RESUNIT_CENTIMETER : RESUNIT_INCH);
        file.set(TIFFTAG_XRESOLUTION, density->x / units_per_inch);
        file.set(TIFFTAG_YRESOLUTION, density->y / units_per_inch);
    }
    file.set(TIFFTAG_COMPRESSION, layout.compression);
    if (details.predictor != PREDICTOR_NONE) {
        file.set(TIFFTAG_PREDICTOR, details.predictor);
    }
    if (layout.compression == COMPRESSION_CCITTFAX3) {
        file.set(TIFFTAG_GROUP3OPTIONS, details.fax_options & (GROUP3OPT_2DENCODING | GROUP3OPT_FILLBITS));
    }
    if (layout.compression == COMPRESSION_JPEG) {
        file.set(TIFFTAG_JPEGQUALITY, storage.quality.value());
        if (layout.photometric == PHOTOMETRIC_YCBCR) {
            file.set(TIFFTAG_YCBCRSUBSAMPLING, storage.chroma.value().across, storage.chroma.value().down);
            file.set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        }
    }
    if (layout.is_tiled) {
        set_size(TIFFTAG_TILEWIDTH, layout.block.width);
    }
    set_size(layout.is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, layout.block.height);
}

/// Stores `count` samples from `first` on in a row of zeros.
void pack_tiff_row(const HostImage& image, const TiffLayout& layout, std::size_t first, std::size_t count,
                   std::uint8_t* row) {
    const SampleFormat& format = image.format;
    const unsigned bits = layout.bits;
    const bool inverts = layout.photometric == PHOTOMETRIC_MINISWHITE;
    if (format.is_float() || (bits == 8 * format.sample_bytes() && format.white == 0 && !inverts)) {
        std::memcpy(row, &image.samples<char>()[first * format.sample_bytes()],
                    count * format.sample_bytes());
        return;
    }
    const std::uint32_t white = (1U << bits) - 1;
    for (std::size_t index = 0; index < count; ++index) {
        const std::uint32_t sample = format.type == SampleType::uint8
                                         ? image.samples<std::uint8_t>()[first + index]
                                         : image.samples<std::uint16_t>()[first + index];
        const std::uint32_t light = (sample * white + format.max_code() / 2) / format.max_code();
        const auto code =
            static_cast<std::uint16_t>(inverts && index % layout.samples == 0 ? white - light : light);
        if (bits == 16) {
            std::memcpy(row + 2 * index, &code, sizeof(code));
            continue;
        }
        for (std::size_t bit = 0, at = index * bits; bit < bits; ++bit, ++at) {
            row[at / 8] |= static_cast<std::uint8_t>((code >> (bits - 1 - bit) & 1) << (7 - at % 8));
        }
    }
}

void write_tiff_blocks(const TiffFile& file, const HostImage& image, const TiffLayout& layout) {
    const auto [width, height] = layout.size;
    const std::size_t pitch = divide_rounding_up(layout.block.width * layout.samples * layout.bits, 8);
    const auto write = layout.is_tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
    std::vector<std::uint8_t> block;
    std::uint32_t number = 0;
    for (std::size_t top = 0; top < height; top += layout.block.height) {
        const std::size_t rows = std::min(layout.block.height, height - top);
        for (std::size_t left = 0; left < width; left += layout.block.width) {
            block.assign(pitch * (layout.is_tiled ? layout.block.height : rows), 0);
            for (std::size_t y = 0; y < rows; ++y) {
                pack_tiff_row(image, layout, ((top + y) * width + left) * layout.samples,
                              std::min(layout.block.width, width - left) * layout.samples, &block[y * pitch]);
            }
            file.require(write(file.get(), number++, block.data(), std::ssize(block)) >= 0);
        }
    }
}

}  // namespace

std::string encode_tiff(const HostImage& image, const Storage& storage) {
    const auto* old = std::any_cast<TiffDetails>(&storage.details);
    const TiffDetails details = tiff_details_for(image, storage);
    // A maker's note in EXIF may share the byte order of its surroundings.
    const bool is_big_endian = old != nullptr ? old->is_big_endian : image.metadata.exif.starts_with("MM");
    // Offsets of 32 bits must reach the end, and LZW can make noise half as large again.
    const bool is_big_tiff =
        (old != nullptr && old->is_big_tiff) || image.samples<char>().size() > UINT32_MAX / 3 * 2;
    const std::string mode = std::string{is_big_endian ? "wb" : "wl"} + (is_big_tiff ? "8" : "");

    std::string contents;
    {
        TiffFile file = TiffFile::into(contents, mode.c_str());
        set_tiff_tags(file, image, storage, details);
        write_tiff_blocks(file, image, details.layout);
        file.require(TIFFFlush(file.get()) != 0);
    }
    TiffDirectory tags = tiff_metadata_tags(image.metadata, old, is_big_endian);
    if (!tags.fields.empty() || !tags.children.empty()) {
        tags.fields.merge(read_first_directory(contents).directory.fields);
        append_first_directory(contents, tags);
    }
    return contents;
}

}  // namespace clkit::detail
