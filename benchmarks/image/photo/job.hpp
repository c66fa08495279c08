// What each of the photo programs does to a JPEG file.
#pragma once

#include <cmath>

namespace bench::photo {

constexpr int sigma = 2;
constexpr int radius = 3 * sigma;
constexpr int quality = 90;

inline double srgb_to_linear(double value) {
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

inline double linear_to_srgb(double light) {
    return light <= 0.0031308 ? light * 12.92 : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

}  // namespace bench::photo
