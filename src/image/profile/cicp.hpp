// What the code points of ITU-T H.273 stand for.
#pragma once

#include "image/common/color_encoding.hpp"
#include "image/common/color_space.hpp"

namespace clkit::detail {

inline constexpr Cicp srgb_cicp{1, 13};
inline constexpr Cicp display_p3_cicp{12, 13};
inline constexpr Cicp rec2020_cicp{9, 1};
inline constexpr std::uint8_t cicp_unspecified = 2;
inline constexpr std::uint8_t cicp_linear = 8;

/// Both give nothing for a code that is reserved or unspecified.
std::optional<Primaries> cicp_primaries(std::uint8_t code);
std::optional<ColorEncoding> cicp_transfer(std::uint8_t code);

}  // namespace clkit::detail
