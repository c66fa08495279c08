// What PNG's ancillary chunks say. libpng hands them over unread, because it knows no cICP before 1.6.45,
// drops a good profile beside a bad gAMA, and would inflate every text, however many there are.
#pragma once

#include "image/codec/host_image.hpp"
#include "image/codec/palette.hpp"

#include <vector>

namespace clkit::detail {

/// Storage::details of a PNG file.
struct PngDetails {
    int color_type = 0;
    int depth = 0;
    bool interlaced = false;
    std::vector<Rgba8> palette;
    /// bKGD, as RGB of 16 bits.
    std::optional<std::array<unsigned, 3>> background;
    /// sBIT, which holds only for this colour type and depth.
    std::string significant_bits;
    /// These chunks declare `color`, and go back as they are while that holds.
    std::vector<MetadataBlock> color_chunks;
    ColorDeclaration color;
};

struct PngChunk {
    MetadataBlock block;
    bool follows_pixels = false;
};

/// `details` comes with what the critical chunks say.
Metadata read_png_chunks(std::vector<PngChunk> chunks, PngDetails details);

/// All that come before the palette.
std::vector<MetadataBlock> png_chunks_for(const HostImage& image, const Storage& storage);

}  // namespace clkit::detail
