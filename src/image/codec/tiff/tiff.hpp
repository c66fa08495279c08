// What the parts of the TIFF codec share.
#pragma once

#include "image/codec/host_image.hpp"
#include "image/codec/tiff/directory.hpp"
#include "image/codec/tiff/file.hpp"

namespace clkit::detail {

/// How the first page stores its pixels. The codes are TIFF's own.
struct TiffLayout {
    ImageSize size;
    ImageSize block;  ///< A tile or a strip.
    bool is_tiled = false;
    bool is_planar = false;
    std::uint16_t samples = 1;  ///< In a pixel.
    std::uint16_t colors = 1;   ///< The first of those.
    std::optional<std::uint16_t> alpha_sample;
    bool is_premultiplied = false;
    std::uint16_t bits = 8;
    std::uint16_t number_format = SAMPLEFORMAT_UINT;
    std::uint16_t photometric = PHOTOMETRIC_MINISBLACK;
    std::uint16_t compression = COMPRESSION_NONE;
};

/// The Storage::details of a decoded file.
struct TiffDetails {
    TiffLayout layout;
    std::uint16_t predictor = PREDICTOR_NONE;
    std::uint32_t fax_options = 0;
    std::uint16_t resolution_unit = RESUNIT_INCH;
    bool is_big_endian = false;
    bool is_big_tiff = false;
    TiffDirectory other_tags;  ///< Those that neither describe the pixels nor have a place in Metadata.
};

/// The samples of strips or tiles that libtiff only decompresses.
HostImage read_tiff_samples(const TiffFile& file, const TiffLayout& layout);

/// `first` is the directory of the file's first page.
Metadata read_tiff_metadata(const TiffFile& file, const TiffLayout& layout, FirstTiffDirectory first);

/// The tags to add to a file that libtiff wrote with that byte order.
TiffDirectory tiff_metadata_tags(const Metadata& metadata, const TiffDetails* old, bool is_big_endian);

}  // namespace clkit::detail
