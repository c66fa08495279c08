#include "image/codec/jpeg_segments.hpp"

#include "image/codec/exif.hpp"
#include "image/codec/photoshop_resources.hpp"
#include "image/codec/reader.hpp"
#include "image/codec/writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace clkit::detail {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t max_segment_bytes = 65533;

struct SegmentKind {
    std::uint8_t marker;
    std::string_view signature;

    [[nodiscard]] bool matches(const JpegSegment& segment) const {
        return segment.marker == marker && segment.data.starts_with(signature);
    }

    [[nodiscard]] std::string_view payload(const JpegSegment& segment) const {
        return segment.data.substr(signature.size());
    }

    [[nodiscard]] MetadataBlock block(std::string_view payload) const {
        return {big_endian_bytes<1>(marker), std::string{signature}.append(payload)};
    }
};

constexpr SegmentKind exif_segment{0xE1, exif_signature};
constexpr SegmentKind xmp_segment{0xE1, "http://ns.adobe.com/xap/1.0/\0"sv};
constexpr SegmentKind icc_segment{0xE2, "ICC_PROFILE\0"sv};
constexpr SegmentKind photoshop_segment{0xED, "Photoshop 3.0\0"sv};

/// These describe how the old file was stored, or hold its thumbnail.
constexpr SegmentKind outdated_segments[]{
    {jfif_marker, jfif_signature},   {jfif_marker, "JFXX\0"sv}, {jfif_marker, "AVI1"}, {0xE2, "MPF\0"sv},
    {adobe_marker, adobe_signature},
};

/// JPEG XT and its forerunner keep a second layer beside the pixels. Boxes of JUMBF hold only metadata.
bool is_extension_layer(const JpegSegment& segment) {
    constexpr std::uint8_t marker = 0xEB;
    constexpr std::size_t box_type = 12;
    return SegmentKind{marker, "HDR_RI"}.matches(segment) ||
           (SegmentKind{marker, "JP"}.matches(segment) && segment.data.find("jumb") != box_type);
}

/// Each piece starts with its number, from 1, and the number of pieces. Some writers get those wrong, so a
/// profile that lacks a piece is left for its own header to give away.
std::string joined_profile(std::span<const JpegSegment> segments) {
    std::multimap<std::uint8_t, std::string_view> pieces;
    for (const JpegSegment& segment : segments) {
        if (icc_segment.matches(segment) && icc_segment.payload(segment).size() > 2) {
            pieces.emplace(icc_segment.payload(segment)[0], icc_segment.payload(segment).substr(2));
        }
    }
    std::string profile;
    for (const auto& [number, piece] : pieces) {
        profile += piece;
    }
    return profile;
}

}  // namespace

Metadata read_jpeg_segments(std::span<const JpegSegment> segments) {
    Metadata metadata;
    std::string_view unwritable;
    for (const JpegSegment& segment : segments) {
        const auto matches = [&](const SegmentKind& kind) { return kind.matches(segment); };
        if (matches(exif_segment)) {
            if (metadata.exif.empty()) {
                metadata.exif = exif_segment.payload(segment);
            } else if (metadata.exif != exif_segment.payload(segment)) {
                unwritable = "EXIF data in several segments";
            }
        } else if (matches(xmp_segment) && metadata.xmp.empty()) {
            metadata.xmp = xmp_segment.payload(segment);
        } else if (matches(photoshop_segment)) {
            metadata.storage.blocks.push_back(
                photoshop_segment.block(without_photoshop_thumbnail(photoshop_segment.payload(segment))));
        } else if (is_extension_layer(segment)) {
            unwritable = "a layer of JPEG XT";
        } else if (!matches(icc_segment) && std::ranges::none_of(outdated_segments, matches)) {
            metadata.storage.blocks.push_back(
                {big_endian_bytes<1>(segment.marker), std::string{segment.data}});
        }
    }
    if (!unwritable.empty()) {
        metadata.unwritable.emplace_back(unwritable);
    }
    metadata.color.icc_profile = joined_profile(segments);
    return metadata;
}

std::vector<MetadataBlock> jpeg_segments_for(const Metadata& metadata, const Storage& storage) {
    const auto require_fit = [](std::string_view what, std::size_t bytes, std::size_t limit) {
        if (bytes > limit) {
            throw Error{
                fmt::format("its {} of {} bytes exceeds the limit for JPEG of {}", what, bytes, limit)};
        }
    };
    std::vector<MetadataBlock> blocks;
    const auto add = [&](const SegmentKind& kind, std::string_view what, std::string_view payload) {
        require_fit(what, payload.size(), max_segment_bytes - kind.signature.size());
        if (!payload.empty()) {
            blocks.push_back(kind.block(payload));
        }
    };
    add(exif_segment, "EXIF data", metadata.exif);
    add(xmp_segment, "XMP data", metadata.xmp);

    const std::string_view profile = metadata.color.icc_profile;
    constexpr std::size_t piece_bytes = max_segment_bytes - icc_segment.signature.size() - 2;
    require_fit("colour profile", profile.size(), UINT8_MAX * piece_bytes);
    const std::size_t pieces = (profile.size() + piece_bytes - 1) / piece_bytes;
    for (std::size_t piece = 0; piece < pieces; ++piece) {
        blocks.push_back(icc_segment.block(
            big_endian_bytes<1>(piece + 1, pieces).append(profile.substr(piece * piece_bytes, piece_bytes))));
    }
    blocks.insert(blocks.end(), storage.blocks.begin(), storage.blocks.end());
    return blocks;
}

}  // namespace clkit::detail
