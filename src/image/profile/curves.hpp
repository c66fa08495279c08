// Telling well-known curves from their values, since files describe each in many ways.
#pragma once

#include "image/common/color_encoding.hpp"

#include <span>

namespace clkit::detail {

Curve power_curve(double gamma);

/// The gamma of the power that passes through the curve's middle.
double gamma_of(const Curve& curve);

/// Whether all differ from `other` by no more than a profile's rounding of their parameters.
bool are_same(std::span<const Curve> curves, const Curve& other);

/// Whether all stay within an 8-bit code of sRGB, as the short tables of compact sRGB profiles do.
bool are_nearly_srgb(std::span<const Curve> curves);

/// Whether it is finite and ends above its start. Measured curves may dip on the way.
bool is_rising(const Curve& curve);

}  // namespace clkit::detail
