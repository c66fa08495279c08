// What a file says beside its samples. Decoders fill it in, and encoders write what their format can hold.
#pragma once

#include "image/common/color_space.hpp"

#include <optional>
#include <string>

namespace clkit::detail {

struct Metadata {
    ColorDeclaration color;
    std::optional<PixelDensity> density;
    std::string exif;  ///< A TIFF structure, without JPEG's signature.
    std::string xmp;
};

}  // namespace clkit::detail
