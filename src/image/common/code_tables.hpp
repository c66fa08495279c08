// The tables through which kernels/image/common/samples.cl converts integer codes.
#pragma once

#include "image/common/color_encoding.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace clkit::detail {

/// Over the square root of light, sRGB's slope stays below 1.5. So with this many guesses, each is at most
/// one code too low, with room to spare for a device's inexact sqrt().
inline constexpr unsigned guesses_per_code = 2;

/// The light of every code, for one curve after another.
std::vector<float> code_values(std::span<const Curve> curves, unsigned max_code);

/// For finding the nearest code. Each table has one curve after another.
struct CodeSearch {
    /// The lowest code in each of equal steps of the square root of light.
    std::vector<std::uint16_t> guesses;
    /// For every code, the least light that rounds to a higher one.
    std::vector<float> limits;
    /// How many codes a guess may be too low.
    unsigned shortfall = 0;
};

CodeSearch code_search(std::span<const Curve> curves, unsigned max_code);

}  // namespace clkit::detail
