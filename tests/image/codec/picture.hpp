// Expected images, and building and reading files byte by byte.
#pragma once

#include <clkit/image/image_file.hpp>

#include "support/support.hpp"

#include <array>
#include <cstdint>

namespace test {

/// Straight RGBA in [0, 1], as a file stores it.
using Colour = std::array<double, 4>;

struct Picture {
    std::size_t width = 0;
    std::size_t height = 0;
    std::vector<Colour> colours;
};

/// From gray, RGB or RGBA samples.
Picture picture(std::size_t width, std::size_t height, const std::vector<int>& samples, int white = 255);

double srgb_to_linear(double value);
double linear_to_srgb(double light);

/// The values that a file's contents load as with LoadOptions::raw.
Picture load_raw(std::string_view contents);

/// The largest difference in any sample, on a scale of 255. Infinite if the sizes differ.
double max_difference(const Picture& a, const Picture& b);
double mean_difference(const Picture& a, const Picture& b);

/// Checks the raw load against `expected`, and the ordinary load against its linear, premultiplied form.
void check_loads_as(std::string_view contents, const Picture& expected,
                    double (*to_light)(double) = srgb_to_linear);

/// Checks that the contents are refused when cut at any of many points, unless no pixel is lost there.
void check_cuts_refused(std::string_view contents);

clkit::ImageBuffer image_of(std::size_t width, std::size_t height, const std::vector<clkit::Pixel>& pixels);

/// The file that save_image() writes under a name that ends in `ending`.
std::string saved(const clkit::ImageBuffer& image, const std::string& ending,
                  const clkit::SaveOptions& options = {});

std::string contents_of(const std::filesystem::path& file);
std::string bytes(std::initializer_list<int> values);
std::string little_endian(unsigned size, std::initializer_list<std::int64_t> values);
std::string big_endian(unsigned size, std::initializer_list<std::int64_t> values);

/// By stb_image, which the library does not decode these formats with.
Picture reference_png(const std::filesystem::path& file);
Picture reference_jpeg(std::string_view contents);

}  // namespace test
