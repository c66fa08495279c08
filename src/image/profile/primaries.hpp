// Between chromaticities, ICC colorants and the matrix of a ColorEncoding.
#pragma once

#include "image/common/color_encoding.hpp"
#include "image/common/color_space.hpp"

namespace clkit::detail {

inline constexpr Chromaticity d65{0.3127, 0.3290};
inline constexpr Primaries srgb_primaries{{0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}, d65};
inline constexpr Primaries adobe_rgb_primaries{{0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}, d65};
inline constexpr double adobe_rgb_gamma = 563.0 / 256;

/// Another white is adapted to D65, except that of XYZ itself. Primaries that make no sense give a matrix
/// that fails is_usable().
Matrix3 matrix_for(const Primaries& primaries);

/// The reverse for a matrix that keeps gray, with D65 as the white.
Primaries primaries_for(const Matrix3& matrix);

/// The columns of `colorants` are a profile's red, green and blue, as XYZ under D50.
Matrix3 matrix_for_colorants(const Matrix3& colorants);

/// Whether floats can go through it and back.
bool is_usable(const Matrix3& matrix);

/// Whether chromaticities can stand for it, as their white is adapted.
bool keeps_gray(const Matrix3& matrix);

/// Whether it differs from the identity by no more than the many sRGB profiles do.
bool has_srgb_primaries(const Matrix3& matrix);

}  // namespace clkit::detail
