#include "image/profile/cicp.hpp"

#include "image/profile/curves.hpp"
#include "image/profile/primaries.hpp"

#include <algorithm>
#include <cmath>

namespace clkit::detail {
namespace {

// Reference white is that of ITU-R BT.2408, and HLG is shown as on its display of 1000 nits.
constexpr double reference_white_nits = 203;
constexpr double pq_peak_nits = 10000;
constexpr double hlg_reference_white = 0.75;
constexpr double hlg_system_gamma = 1.2;

double pq_to_linear(double value) {
    constexpr double m1 = 2610.0 / 16384;
    constexpr double m2 = 2523.0 / 32;
    constexpr double c1 = 107.0 / 128;
    constexpr double c2 = 2413.0 / 128;
    constexpr double c3 = 2392.0 / 128;
    const double root = std::pow(std::min(value, 1.0), 1 / m2);
    return std::pow(std::max(root - c1, 0.0) / (c2 - c3 * root), 1 / m1);
}

double hlg_to_linear(double value) {
    constexpr double a = 0.17883277;
    constexpr double b = 0.28466892;
    constexpr double c = 0.55991073;
    return value <= 0.5 ? value * value / 3 : (std::exp((value - c) / a) + b) / 12;
}

/// The inverse of a camera's curve: a line up to the light `knee`, and a power beyond it.
Curve video_curve(double slope, double knee, double offset) {
    constexpr double exponent = 0.45;
    return [=](double value) {
        return value < slope * knee ? value / slope : std::pow((value + offset) / (1 + offset), 1 / exponent);
    };
}

Curve logarithmic_curve(double decades) {
    return [=](double value) { return value > 0 ? std::pow(10, (value - 1) * decades) : 0; };
}

ColorEncoding with_curve(Curve curve, double gain = 1, double system_gamma = 1) {
    return {{std::move(curve)}, std::nullopt, gain, system_gamma};
}

}  // namespace

std::optional<Primaries> cicp_primaries(std::uint8_t code) {
    constexpr Chromaticity illuminant_c{0.310, 0.316};
    switch (code) {
        case 1: return srgb_primaries;
        case 4: return Primaries{{0.67, 0.33}, {0.21, 0.71}, {0.14, 0.08}, illuminant_c};  // NTSC of 1953
        case 5: return Primaries{{0.64, 0.33}, {0.29, 0.60}, {0.15, 0.06}, d65};           // PAL
        case 6:
        case 7: return Primaries{{0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}, d65};              // SMPTE C
        case 8: return Primaries{{0.681, 0.319}, {0.243, 0.692}, {0.145, 0.049}, illuminant_c};     // Film
        case 9: return Primaries{{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}, d65};              // BT.2020
        case 10: return Primaries{{1, 0}, {0, 1}, {0, 0}, {1.0 / 3, 1.0 / 3}};                      // XYZ
        case 11: return Primaries{{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}, {0.314, 0.351}};  // DCI-P3
        case 12: return Primaries{{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}, d65};  // Display P3
        case 22: return Primaries{{0.630, 0.340}, {0.295, 0.605}, {0.155, 0.077}, d65};  // EBU 3213
        default: return std::nullopt;
    }
}

std::optional<ColorEncoding> cicp_transfer(std::uint8_t code) {
    switch (code) {
        case 1:  // BT.709, and those that share its curve from 0 to 1
        case 6:
        case 11:
        case 12:
        case 14:
        case 15: return with_curve(video_curve(4.5, 0.018053968510807, 0.099296826809442));
        case 4: return with_curve(power_curve(2.2));
        case 5: return with_curve(power_curve(2.8));
        case 7: return with_curve(video_curve(4, 0.022821585529445, 0.111572195921731));  // SMPTE 240M
        case 8: return with_curve(power_curve(1));
        case 9: return with_curve(logarithmic_curve(2));
        case 10: return with_curve(logarithmic_curve(2.5));
        case 13: return with_curve(srgb_to_linear);
        case 16: return with_curve(pq_to_linear, pq_peak_nits / reference_white_nits);
        case 17: return with_curve(power_curve(2.6), 52.37 / 48);  // SMPTE 428
        case 18: return with_curve(hlg_to_linear, 1 / hlg_to_linear(hlg_reference_white), hlg_system_gamma);
        default: return std::nullopt;
    }
}

}  // namespace clkit::detail
