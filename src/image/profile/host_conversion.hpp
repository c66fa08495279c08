// The colour conversions that the device cannot do, on all of the host's cores.
#pragma once

#include "image/common/sample_format.hpp"
#include "image/profile/icc_profile.hpp"

#include <cstddef>
#include <span>

namespace clkit::detail {

/// Straight RGB floats, with alpha if `samples` have it.
SampleFormat light_format(const SampleFormat& samples);

/// Applies `curves` to floats of any size, and mirrors them below 0.
ColorTransform transform_by_curves(const std::vector<Curve>& curves);

/// Fills `light`, which is in the light_format(). `to_light` gets gray as RGB.
void samples_to_light(std::span<const std::byte> samples, const SampleFormat& format,
                      const ColorTransform& to_light, std::span<float> light);

/// The reverse, for integer RGB samples with straight alpha or none.
void light_to_samples(std::span<const float> light, const ColorTransform& from_light,
                      const SampleFormat& format, std::span<std::byte> samples);

}  // namespace clkit::detail
