// What the tags of a TIFF file say beside its pixels.
#include "image/codec/photoshop_resources.hpp"
#include "image/codec/tiff/tiff.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace clkit::detail {
namespace {

using namespace std::string_view_literals;

/// They describe how the pixels are stored, so the encoder makes its own.
bool is_structural(std::uint16_t tag) {
    constexpr std::array tags{
        TIFFTAG_IMAGEWIDTH,      TIFFTAG_IMAGELENGTH,    TIFFTAG_BITSPERSAMPLE,   TIFFTAG_COMPRESSION,
        TIFFTAG_PHOTOMETRIC,     TIFFTAG_FILLORDER,      TIFFTAG_STRIPOFFSETS,    TIFFTAG_ORIENTATION,
        TIFFTAG_SAMPLESPERPIXEL, TIFFTAG_ROWSPERSTRIP,   TIFFTAG_STRIPBYTECOUNTS, TIFFTAG_MINSAMPLEVALUE,
        TIFFTAG_MAXSAMPLEVALUE,  TIFFTAG_XRESOLUTION,    TIFFTAG_YRESOLUTION,     TIFFTAG_PLANARCONFIG,
        TIFFTAG_FREEOFFSETS,     TIFFTAG_FREEBYTECOUNTS, TIFFTAG_GROUP3OPTIONS,   TIFFTAG_GROUP4OPTIONS,
        TIFFTAG_RESOLUTIONUNIT,  TIFFTAG_PREDICTOR,      TIFFTAG_COLORMAP,        TIFFTAG_TILEWIDTH,
        TIFFTAG_TILELENGTH,      TIFFTAG_TILEOFFSETS,    TIFFTAG_TILEBYTECOUNTS,  TIFFTAG_SUBIFD,
        TIFFTAG_EXTRASAMPLES,    TIFFTAG_SAMPLEFORMAT,   TIFFTAG_SMINSAMPLEVALUE, TIFFTAG_SMAXSAMPLEVALUE,
        TIFFTAG_JPEGTABLES,      TIFFTAG_MATTEING,       TIFFTAG_DATATYPE};
    const bool is_of_jpeg_or_ycbcr = tag >= TIFFTAG_JPEGPROC && tag <= TIFFTAG_REFERENCEBLACKWHITE;
    return is_of_jpeg_or_ycbcr || std::ranges::find(tags, tag) != tags.end();
}

/// EXIF has these in its first directory.
constexpr std::array<std::uint16_t, 7> descriptive_tags{
    TIFFTAG_IMAGEDESCRIPTION, TIFFTAG_MAKE,   TIFFTAG_MODEL,    TIFFTAG_SOFTWARE,
    TIFFTAG_DATETIME,         TIFFTAG_ARTIST, TIFFTAG_COPYRIGHT};

std::string take_value(TiffDirectory& directory, std::uint16_t tag) {
    auto node = directory.fields.extract(tag);
    return node ? std::move(node.mapped().value) : std::string{};
}

std::string take_exif(TiffDirectory& directory, bool is_big_endian) {
    TiffDirectory exif{.children = std::exchange(directory.children, {})};
    for (const std::uint16_t tag : descriptive_tags) {
        exif.fields.insert(directory.fields.extract(tag));
    }
    if (exif.fields.empty() && exif.children.empty()) {
        return {};
    }
    std::string data{is_big_endian ? "MM\0*\0\0\0\0"sv : "II*\0\0\0\0\0"sv};
    append_first_directory(data, exif);
    return data;
}

void swap_byte_order(TiffDirectory& directory) {
    for (auto& [tag, field] : directory.fields) {
        const bool is_fraction = field.type == TIFF_RATIONAL || field.type == TIFF_SRATIONAL;
        const std::ptrdiff_t unit = is_fraction ? 4 : TIFFDataWidth(static_cast<TIFFDataType>(field.type));
        for (auto number = field.value.begin(); number != field.value.end(); number += unit) {
            std::reverse(number, number + unit);
        }
    }
    for (TiffDirectory& child : directory.children) {
        swap_byte_order(child);
    }
}

std::optional<PixelDensity> tiff_density(const TiffFile& file) {
    const auto unit = file.field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    const float across = file.field(TIFFTAG_XRESOLUTION, 0.0F);
    return density_from(across, file.field(TIFFTAG_YRESOLUTION, across),
                        unit == RESUNIT_CENTIMETER ? centimetres_per_inch
                        : unit == RESUNIT_INCH     ? 1
                                                   : 0);
}

/// libjpeg's quality scales the standard table, whose first is for luma.
int tiff_jpeg_quality(std::string_view tables) {
    constexpr std::size_t entries = 64;
    constexpr std::size_t before_entries = 5;
    constexpr double standard_sum = 3688;
    constexpr int without_tables = 95;
    const std::size_t marker = tables.find("\xFF\xDB");
    if (marker == std::string_view::npos || tables.size() < marker + before_entries + entries) {
        return without_tables;
    }
    const std::string_view table = tables.substr(marker + before_entries, entries);
    const double percent =
        100 / standard_sum * std::accumulate(table.begin(), table.end(), 0, [](int sum, char entry) {
            return sum + static_cast<std::uint8_t>(entry);
        });
    return std::clamp(static_cast<int>(std::lround(percent <= 100 ? 100 - percent / 2 : 5000 / percent)), 1,
                      100);
}

std::vector<std::string> unwritable_in_tiff(const TiffFile& file, const TiffLayout& layout,
                                            const FirstTiffDirectory& first) {
    const auto& fields = first.directory.fields;
    std::vector<std::string> found;
    const auto note = [&](bool holds, const char* what) {
        if (holds) {
            found.emplace_back(what);
        }
    };
    const auto points_elsewhere = [](const auto& entry) {
        return entry.first == TIFFTAG_SUBIFD || entry.second.type == TIFF_IFD ||
               entry.second.type == TIFF_IFD8;
    };
    note(TIFFLastDirectory(file.get()) == 0, "more pages");
    note(std::ranges::any_of(fields, points_elsewhere), "further images or directories");
    note(fields.contains(TIFFTAG_IMAGESOURCEDATA), "Photoshop layers");
    constexpr std::uint16_t model_tie_points = 33922;
    constexpr std::uint16_t model_transformation = 34264;
    note(fields.contains(model_tie_points) || fields.contains(model_transformation), "map coordinates");
    note(!first.is_whole, "damaged tags");
    note(layout.samples > layout.colors + (layout.alpha_sample ? 1 : 0), "other channels");
    note(file.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1) > 1, "more slices");

    note(layout.photometric == PHOTOMETRIC_SEPARATED, "CMYK samples");
    note(layout.photometric == PHOTOMETRIC_CIELAB || layout.photometric == PHOTOMETRIC_ICCLAB, "Lab samples");
    note(layout.photometric == PHOTOMETRIC_YCBCR && layout.compression != COMPRESSION_JPEG, "YCbCr samples");
    const bool is_float = layout.number_format == SAMPLEFORMAT_IEEEFP;
    note(layout.number_format == SAMPLEFORMAT_INT, "signed samples");
    note(layout.bits > 16 && !(is_float && layout.bits == 32), "samples of a depth that is only read");
    constexpr std::array written{COMPRESSION_NONE,          COMPRESSION_CCITTRLE, COMPRESSION_CCITTFAX3,
                                 COMPRESSION_CCITTFAX4,     COMPRESSION_LZW,      COMPRESSION_JPEG,
                                 COMPRESSION_ADOBE_DEFLATE, COMPRESSION_DEFLATE,  COMPRESSION_PACKBITS,
                                 COMPRESSION_LZMA,          COMPRESSION_ZSTD};
    note(std::ranges::find(written, layout.compression) == written.end(), "a compression that is only read");
    return found;
}

}  // namespace

Metadata read_tiff_metadata(const TiffFile& file, const TiffLayout& layout, FirstTiffDirectory first) {
    Metadata metadata{.density = tiff_density(file), .unwritable = unwritable_in_tiff(file, layout, first)};
    TiffDirectory& tags = first.directory;
    TiffDetails details{.layout = layout,
                        .is_big_endian = TIFFIsBigEndian(file.get()) != 0,
                        .is_big_tiff = TIFFIsBigTIFF(file.get()) != 0};
    metadata.color.icc_profile = take_value(tags, TIFFTAG_ICCPROFILE);
    if (layout.photometric == PHOTOMETRIC_LOGLUV) {
        metadata.color = {.primaries = Primaries{{1, 0}, {0, 1}, {0, 0}, {1.0 / 3, 1.0 / 3}}};
    }
    metadata.xmp = take_value(tags, TIFFTAG_XMLPACKET);
    metadata.exif = take_exif(tags, details.is_big_endian);

    Storage& storage = metadata.storage;
    storage.bits = layout.photometric == PHOTOMETRIC_PALETTE ? 0 : layout.bits;
    storage.compression = layout.compression;
    // A compression's own tags have other types under another compression.
    switch (layout.compression) {
        case COMPRESSION_JPEG:
            storage.quality = tiff_jpeg_quality(take_value(tags, TIFFTAG_JPEGTABLES));
            break;
        case COMPRESSION_CCITTFAX3:
            details.fax_options = file.field<std::uint32_t>(TIFFTAG_GROUP3OPTIONS, 0);
            break;
        case COMPRESSION_LZW:
        case COMPRESSION_ADOBE_DEFLATE:
        case COMPRESSION_DEFLATE:
        case COMPRESSION_LZMA:
        case COMPRESSION_ZSTD: details.predictor = file.field(TIFFTAG_PREDICTOR, details.predictor); break;
        default: break;
    }
    if (layout.photometric == PHOTOMETRIC_YCBCR) {
        std::uint16_t across = 1;
        std::uint16_t down = 1;
        TIFFGetFieldDefaulted(file.get(), TIFFTAG_YCBCRSUBSAMPLING, &across, &down);
        storage.chroma = ChromaSampling{across, down};
    }
    if (const std::string resources = without_photoshop_thumbnail(take_value(tags, TIFFTAG_PHOTOSHOP));
        !resources.empty()) {
        tags.fields[TIFFTAG_PHOTOSHOP] = {TIFF_BYTE, resources.size(), resources};
    }
    details.resolution_unit = file.field(TIFFTAG_RESOLUTIONUNIT, details.resolution_unit);
    // Without a unit, the resolution only gives the shape of a pixel.
    std::erase_if(tags.fields, [&](const auto& entry) {
        const bool is_resolution = entry.first == TIFFTAG_XRESOLUTION || entry.first == TIFFTAG_YRESOLUTION ||
                                   entry.first == TIFFTAG_RESOLUTIONUNIT;
        return is_structural(entry.first) && !(is_resolution && details.resolution_unit == RESUNIT_NONE);
    });
    details.other_tags = std::move(tags);
    storage.details = std::move(details);
    return metadata;
}

TiffDirectory tiff_metadata_tags(const Metadata& metadata, const TiffDetails* old, bool is_big_endian) {
    TiffDirectory tags;
    if (constexpr std::size_t tiff_header_bytes = 8; metadata.exif.size() > tiff_header_bytes) {
        tags = read_first_directory(metadata.exif).directory;
        std::erase_if(tags.fields, [](const auto& entry) { return is_structural(entry.first); });
        if (metadata.exif.starts_with("MM") != is_big_endian) {
            swap_byte_order(tags);
        }
    }
    if (old != nullptr) {
        tags.fields.insert(old->other_tags.fields.begin(), old->other_tags.fields.end());
    }
    if (const std::string& profile = metadata.color.icc_profile; !profile.empty()) {
        tags.fields[TIFFTAG_ICCPROFILE] = {TIFF_UNDEFINED, profile.size(), profile};
    }
    if (!metadata.xmp.empty()) {
        tags.fields[TIFFTAG_XMLPACKET] = {TIFF_BYTE, metadata.xmp.size(), metadata.xmp};
    }
    return tags;
}

}  // namespace clkit::detail
