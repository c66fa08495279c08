/// @file
/// The formats of image files.
#pragma once

namespace clkit {

/// Later releases may add formats.
enum class ImageFormat {
    png,
    jpeg,
    bmp,
    tga,
    gif,
    pnm,  ///< PBM, PGM and PPM.
    hdr,  ///< Radiance HDR.
    exr,  ///< OpenEXR.
    tiff,
    webp,
    avif,
    jpeg_xl,
    heic,
};

}  // namespace clkit
