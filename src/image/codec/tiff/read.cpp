// Reading TIFF: the first page's layout, and which way its pixels are read.
#include "image/codec/optional_formats.hpp"
#include "image/codec/reader.hpp"
#include "image/codec/tiff/tiff.hpp"

#include <fmt/format.h>

#include <array>

namespace clkit::detail {
namespace {

ImageSize stored_size(const TiffFile& file) {
    return {file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH, 0),
            file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH, 0)};
}

Orientation tiff_orientation(const TiffFile& file) {
    // libtiff drops a value that is out of range.
    return static_cast<Orientation>(file.field<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT));
}

/// A camera's raw file is a TIFF whose first page is only a preview, or else is not yet a picture.
void refuse_camera_raw(std::string_view contents, const TiffFile& file, const TiffDirectory& first) {
    const bool is_preview = (file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE, 0) & FILETYPE_REDUCEDIMAGE) != 0;
    if (first.fields.contains(TIFFTAG_DNGVERSION) || (is_preview && first.fields.contains(TIFFTAG_SUBIFD)) ||
        contents.substr(8).starts_with("CR\2")) {
        throw Error{"camera raw files are not supported"};
    }
}

std::uint16_t colors_in(std::uint16_t photometric, std::uint16_t samples) {
    switch (photometric) {
        case PHOTOMETRIC_MINISWHITE:
        case PHOTOMETRIC_MINISBLACK:
        case PHOTOMETRIC_PALETTE:
        case PHOTOMETRIC_LOGL: return 1;
        case PHOTOMETRIC_YCBCR:
        case PHOTOMETRIC_CIELAB:
        case PHOTOMETRIC_ICCLAB:
        case PHOTOMETRIC_RGB:
        case PHOTOMETRIC_LOGLUV: return 3;
        case PHOTOMETRIC_SEPARATED: return 4;
        default:
            throw Error{fmt::format("TIFF with photometric interpretation {} and {} samples is not supported",
                                    photometric, samples)};
    }
}

void find_alpha(const TiffFile& file, const TiffDirectory& first, TiffLayout& layout) {
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    TIFFGetField(file.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    for (std::uint16_t index = 0; index < count && !layout.alpha_sample; ++index) {
        const int sample = layout.samples - count + index;
        if (kinds[index] != EXTRASAMPLE_UNSPECIFIED && sample >= layout.colors) {
            layout.alpha_sample = static_cast<std::uint16_t>(sample);
            layout.is_premultiplied = kinds[index] == EXTRASAMPLE_ASSOCALPHA;
        }
    }
    // Some writers leave the tag out. Where it is there and says "unspecified", the sample is a mask or an
    // ink.
    if (!first.fields.contains(TIFFTAG_EXTRASAMPLES) && layout.samples == layout.colors + 1) {
        layout.alpha_sample = layout.colors;
    }
}

TiffLayout tiff_layout(TiffFile& file, const TiffDirectory& first) {
    TiffLayout layout{.size = stored_size(file), .is_tiled = TIFFIsTiled(file.get()) != 0};
    layout.compression = file.field(TIFFTAG_COMPRESSION, layout.compression);
    if (TIFFIsCODECConfigured(layout.compression) == 0) {
        throw Error{fmt::format("TIFF with compression {} is not supported", layout.compression)};
    }
    layout.samples = file.field(TIFFTAG_SAMPLESPERPIXEL, layout.samples);
    layout.photometric = file.field<std::uint16_t>(
        TIFFTAG_PHOTOMETRIC, layout.samples >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    if (layout.compression == COMPRESSION_SGILOG || layout.compression == COMPRESSION_SGILOG24) {
        file.set(TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT);
    }
    layout.bits = file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
    layout.number_format = file.field(TIFFTAG_SAMPLEFORMAT, layout.number_format);
    layout.is_planar =
        layout.samples > 1 && file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
    layout.colors = colors_in(layout.photometric, layout.samples);
    if (layout.samples < layout.colors ||
        (layout.colors == 4 && file.field<std::uint16_t>(TIFFTAG_INKSET, INKSET_CMYK) != INKSET_CMYK)) {
        throw Error{fmt::format("its {} samples do not make gray, RGB or CMYK", layout.samples)};
    }
    find_alpha(file, first, layout);
    const std::size_t rows =
        std::min<std::size_t>(file.field(TIFFTAG_ROWSPERSTRIP, UINT32_MAX), layout.size.height);
    layout.block = layout.is_tiled ? ImageSize{file.field<std::uint32_t>(TIFFTAG_TILEWIDTH, 0),
                                               file.field<std::uint32_t>(TIFFTAG_TILELENGTH, 0)}
                                   : ImageSize{layout.size.width, rows};
    return layout;
}

/// This comes before any allocation. Returns where the last block ends.
std::size_t require_blocks_present(const TiffFile& file, const TiffLayout& layout, std::size_t file_bytes) {
    const std::size_t pixel_bits = std::size_t{layout.bits} * (layout.is_planar ? 1 : layout.samples);
    require_modest_tiles(layout.size, layout.is_tiled ? layout.block : ImageSize{1, 1}, (pixel_bits + 7) / 8);
    if (layout.compression == COMPRESSION_OJPEG) {
        return file_bytes;  // Its data may lie elsewhere.
    }
    const std::uint32_t blocks =
        layout.is_tiled ? TIFFNumberOfTiles(file.get()) : TIFFNumberOfStrips(file.get());
    std::uint64_t end = 0;
    for (std::uint32_t block = 0; block < blocks; ++block) {
        const std::uint64_t offset = TIFFGetStrileOffset(file.get(), block);
        const std::uint64_t bytes = TIFFGetStrileByteCount(file.get(), block);
        if (offset == 0 || offset >= file_bytes || bytes == 0) {
            throw_cut_short();
        }
        end = std::max(end, offset + std::min<std::uint64_t>(bytes, file_bytes - offset));
    }
    return end;
}

/// For YCbCr that libjpeg does not convert, with its blocks of luma and chroma.
HostImage read_converted_ycbcr(const TiffFile& file, const TiffLayout& layout) {
    std::array<char, 1024> cause{};
    TIFFRGBAImage reader{};
    if (TIFFRGBAImageBegin(&reader, file.get(), 1, cause.data()) == 0) {
        throw Error{fmt::format("this kind of YCbCr TIFF is not supported ({})", cause.data())};
    }
    const std::unique_ptr<TIFFRGBAImage, decltype(&TIFFRGBAImageEnd)> owner{&reader, TIFFRGBAImageEnd};
    reader.req_orientation = reader.orientation;
    HostImage image = HostImage::allocate(layout.size, {});
    const std::span pixels = image.samples<std::uint32_t>();
    file.require(TIFFRGBAImageGet(&reader, pixels.data(), reader.width, reader.height) != 0);
    std::uint8_t* sample = image.samples<std::uint8_t>().data();
    for (const std::uint32_t pixel : pixels) {
        for (const std::uint32_t value : {TIFFGetR(pixel), TIFFGetG(pixel), TIFFGetB(pixel)}) {
            *sample++ = static_cast<std::uint8_t>(value);
        }
    }
    image.format.order = ChannelOrder::rgb;
    return image;
}

}  // namespace

ImageSize tiff_size(std::string_view file) {
    const TiffFile tiff = TiffFile::in_memory(file);
    return upright(stored_size(tiff), tiff_orientation(tiff));
}

ImageSize tiff_size_on_disk(const std::filesystem::path& file) {
    const TiffFile tiff = TiffFile::on_disk(file);
    return upright(stored_size(tiff), tiff_orientation(tiff));
}

HostImage decode_tiff(std::string_view file, const DecodeRequest& /*request*/) {
    TiffFile tiff = TiffFile::in_memory(file);
    FirstTiffDirectory first = read_first_directory(file);
    refuse_camera_raw(file, tiff, first.directory);
    const TiffLayout layout = tiff_layout(tiff, first.directory);
    const std::size_t end = std::max(first.end, require_blocks_present(tiff, layout, file.size()));

    const bool is_ycbcr = layout.photometric == PHOTOMETRIC_YCBCR;
    const bool libjpeg_converts = is_ycbcr && layout.compression == COMPRESSION_JPEG && !layout.is_planar;
    if (libjpeg_converts) {
        tiff.set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    }
    HostImage image =
        is_ycbcr && !libjpeg_converts ? read_converted_ycbcr(tiff, layout) : read_tiff_samples(tiff, layout);
    image.format.orientation = tiff_orientation(tiff);
    image.metadata = read_tiff_metadata(tiff, layout, std::move(first));
    // Otherwise the rest may be the pages or directories that have been named already.
    if (image.metadata.unwritable.empty()) {
        note_appended_data(image.metadata, file.substr(end));
    }
    return image;
}

}  // namespace clkit::detail
