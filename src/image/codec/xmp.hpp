// XMP packets.
#pragma once

#include "image/codec/host_image.hpp"

#include <string>

namespace clkit::detail {

/// Makes the packet describe an upright image of `size`, and removes its thumbnails. The rest keeps its
/// bytes.
std::string corrected_xmp(std::string xmp, ImageSize size);

}  // namespace clkit::detail
