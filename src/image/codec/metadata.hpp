// What a file says beside its samples. Decoders fill it in, and encoders write what their format can hold.
#pragma once

#include <clkit/image/image_format.hpp>

#include "image/common/color_space.hpp"

#include <algorithm>
#include <any>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

/// The pixels across and down that share a sample of chroma: 2 and 1 for 4:2:2.
struct ChromaSampling {
    int across = 1;
    int down = 1;
};

/// A segment, chunk, tag or attribute that is written back as it was read.
struct MetadataBlock {
    std::string name;
    std::string data;
};

/// How a file is stored, and all that an encoder is told. For a new file, encode.cpp makes it from the
/// SaveOptions. In place, it is the decoder's, so an encoder sees only its own format's blocks and details.
struct Storage {
    ImageFormat format{};
    /// Of a sample in the file. With 0, they are those of the HostImage.
    int bits = 0;
    /// From 1 to 100, and none if lossless. A decoder estimates it where the file does not say.
    std::optional<int> quality;
    /// With none, the encoder chooses.
    std::optional<ChromaSampling> chroma;
    /// The number that the format's library has for it. With none, the encoder chooses.
    std::optional<int> compression;
    /// The metadata that has no member in Metadata.
    std::vector<MetadataBlock> blocks;
    /// Whatever else the format's decoder tells its encoder. It must not point into the file.
    std::any details;
};

struct Metadata {
    ColorDeclaration color;
    std::optional<PixelDensity> density;
    std::string exif;  ///< A TIFF structure, without JPEG's signature.
    std::string xmp;

    // Only decoders fill in the rest.
    Storage storage;
    /// What the file holds that writing it back would lose, such as "an animation" or "3 more pages".
    std::vector<std::string> unwritable;
};

inline constexpr double centimetres_per_inch = 2.54;
inline constexpr double metres_per_inch = centimetres_per_inch / 100;

/// From pixels per unit. There is none if any of the three is 0.
std::optional<PixelDensity> density_from(double x, double y, double units_per_inch);

inline std::uint32_t per_metre(double per_inch) {
    return static_cast<std::uint32_t>(std::lround(std::min<double>(per_inch / metres_per_inch, INT32_MAX)));
}

/// Adds to `unwritable` what follows the end of an image, unless that is only padding.
void note_appended_data(Metadata& metadata, std::string_view data);

}  // namespace clkit::detail
