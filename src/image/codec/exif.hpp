// EXIF data, as the TIFF structure that follows JPEG's signature.
#pragma once

#include "image/codec/host_image.hpp"

#include <string>
#include <string_view>

namespace clkit::detail {

/// What starts EXIF data in a JPEG file.
inline constexpr std::string_view exif_signature{"Exif\0\0", 6};

/// Without a valid tag, the image is upright.
Orientation exif_orientation(std::string_view tiff);

std::optional<PixelDensity> exif_density(std::string_view tiff);

/// Cameras say so in place of embedding a profile.
bool exif_declares_adobe_rgb(std::string_view tiff);

/// Makes the data describe `image`, which is upright, and removes the thumbnail.
std::string corrected_exif(std::string tiff, const HostImage& image);

}  // namespace clkit::detail
