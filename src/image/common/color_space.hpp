// The ways in which a file declares what its samples mean.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace clkit::detail {

/// Code points of ITU-T H.273, for samples that are RGB.
struct Cicp {
    std::uint8_t primaries = 0;
    std::uint8_t transfer = 0;
    bool is_narrow = false;  ///< Black and white are at video's levels, which in 8 bits are 16 and 235.

    bool operator==(const Cicp&) const = default;
};

struct Chromaticity {
    double x = 0;
    double y = 0;

    bool operator==(const Chromaticity&) const = default;
};

struct Primaries {
    Chromaticity red, green, blue, white;

    bool operator==(const Primaries&) const = default;
};

/// The first of these that is present and usable holds. With none, integers are sRGB and floats are linear.
struct ColorDeclaration {
    std::optional<Cicp> cicp;
    std::string icc_profile;
    std::optional<Primaries> primaries;
    std::optional<double> gamma;  ///< Light is the sample to this power. It goes with `primaries`.

    bool operator==(const ColorDeclaration&) const = default;
};

/// In pixels per inch, along the stored rows and columns.
struct PixelDensity {
    double x = 0;
    double y = 0;
};

}  // namespace clkit::detail
