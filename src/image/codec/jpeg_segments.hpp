// What JPEG's application segments and comments say. A block's name is its marker's one byte.
#pragma once

#include "image/codec/metadata.hpp"

#include <span>
#include <string_view>

namespace clkit::detail {

struct JpegSegment {
    std::uint8_t marker;
    std::string_view data;
};

Metadata read_jpeg_segments(std::span<const JpegSegment> segments);

/// All but JFIF's and Adobe's, which libjpeg writes. @throws Error if something is too large for JPEG.
std::vector<MetadataBlock> jpeg_segments_for(const Metadata& metadata, const Storage& storage);

inline constexpr std::uint8_t jfif_marker = 0xE0;
inline constexpr std::uint8_t adobe_marker = 0xEE;
inline constexpr std::string_view jfif_signature{"JFIF\0", 5};
inline constexpr std::string_view adobe_signature = "Adobe";

}  // namespace clkit::detail
