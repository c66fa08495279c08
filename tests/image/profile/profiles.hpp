// ICC profiles, files that hold them, and what Little CMS makes of them.
#pragma once

#include "image/codec/file_parts.hpp"

#include <lcms2.h>

#include <memory>

namespace test {

using Rgb = std::array<double, 3>;
/// The x and y of red, green, blue and white.
using Gamut = std::array<double, 8>;

inline constexpr Gamut srgb_gamut{0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329};
inline constexpr Gamut p3_gamut{0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.3127, 0.329};
inline constexpr Gamut adobe_gamut{0.64, 0.33, 0.21, 0.71, 0.15, 0.06, 0.3127, 0.329};
inline constexpr Gamut rec2020_gamut{0.708, 0.292, 0.17, 0.797, 0.131, 0.046, 0.3127, 0.329};
inline constexpr Gamut prophoto_gamut{0.7347, 0.2653, 0.1596, 0.8404, 0.0366, 0.0001, 0.3457, 0.3585};

using CmsCurve = std::shared_ptr<cmsToneCurve>;

CmsCurve srgb_curve();
CmsCurve gamma_curve(double gamma);
CmsCurve table_curve(std::size_t entries, double (*curve)(double));

std::string rgb_profile(const Gamut& gamut, const CmsCurve& red, CmsCurve green = {}, CmsCurve blue = {});
std::string gray_profile(const CmsCurve& curve, cmsColorSpaceSignature connection = cmsSigXYZData);

/// With tables that imitate `profile`, from its samples and, if `both_ways`, back to them.
std::string profile_with_tables(const std::string& profile, bool both_ways);

/// Of a press whose inks are far from ideal.
std::string cmyk_profile();

/// The linear light with sRGB's primaries that Little CMS finds, without its shortcuts. Inks run from 0 to 1.
std::vector<Rgb> light_by_lcms(const std::string& profile, const std::vector<double>& samples);

/// One row of samples, with 1 to 4 of them to a pixel.
std::string png_row(const std::vector<int>& samples, int channels, const std::string& chunks, int bits = 8);

std::string iccp_chunk(const std::string& profile);
std::string gama_chunk(double gamma);
std::string chrm_chunk(const Gamut& gamut);
std::string cicp_chunk(int primaries, int transfer);

/// Empty if there is none.
std::string chunk_of(const std::string& png, const std::string& type);
std::string profile_in_png(const std::string& png);

/// RGB codes that include all mixtures of the darkest, the brightest and some between.
std::vector<int> code_grid(int white = 255);

std::vector<double> fractions(const std::vector<int>& codes, int white = 255);

clkit::ImageBuffer loaded(const std::string& contents, const clkit::LoadOptions& options = {});

/// The largest difference in straight colour, as a share of `scale` or of the colour's largest channel.
double light_error(const clkit::ImageBuffer& image, const std::vector<Rgb>& expected, double scale = 1);

/// The same in 8-bit sRGB codes, which go on beyond the gamut.
double code_error(const clkit::ImageBuffer& image, const std::vector<Rgb>& expected);

}  // namespace test
