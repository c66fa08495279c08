// ICC profiles, through Little CMS. Threads may share all of these objects.
#pragma once

#include "image/common/color_encoding.hpp"
#include "image/common/color_space.hpp"

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace clkit::detail {

enum class ColorModel { gray, rgb, cmyk };

/// Converts `count` colours. Light has sRGB's primaries and no bounds, and a profile's samples run from 0
/// to 1. It may change the input.
using ColorTransform = std::function<void(float* input, float* output, std::size_t count)>;

/// A profile is either curves and a matrix, or tables that only Little CMS can apply.
struct IccProfile {
    ColorEncoding encoding;
    /// Empty unless it has tables.
    ColorTransform to_light;
};

/// Nothing if the profile is broken or is for another model. Gray always gives a curve.
std::optional<IccProfile> read_icc_profile(std::string_view bytes, ColorModel model);

/// From light to the samples of an RGB profile. Empty if it only describes the other way, as a scanner's
/// does.
ColorTransform transform_from_light(std::string_view bytes);

/// The same arguments give the same bytes. Light above reference white shows as white.
std::string make_icc_profile(const ColorEncoding& encoding, ColorModel model, const std::string& description);

}  // namespace clkit::detail
