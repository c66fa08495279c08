// The same job by filter_file(), and on a whole image by load_image(), apply() and save_image().
#pragma once

#include <clkit/image/filter_file.hpp>

#include "image/codec/file_parts.hpp"

#include <string>

namespace test {

/// So that each strip has the fewest rows that its step can make.
constexpr std::size_t thinnest_strips = 1;

/// Every sample differs from its neighbours, so that a row in the wrong place shows. With 1 to 4 channels.
std::string noisy_png(int width, int height, int channels, int bits = 8, const std::string& chunks = {});

/// A PNG file with the samples that `sample` gives for a column, a row and a channel.
std::string png_of(int width, int height, int channels, int bits, const std::string& chunks,
                   const std::function<int(int, int, int)>& sample);

/// A TIFF structure that gives an orientation, and a resolution that differs between the axes.
std::string exif_with_orientation(int orientation);
std::string jpeg_with_exif(const std::string& jpeg, const std::string& exif);

struct Job {
    std::string input;
    clkit::PixelChain chain{};
    std::string extension = ".png";
    clkit::FilterFileOptions options{.strip_bytes = thinnest_strips};
    /// In codes of the result. Lossy formats magnify a difference of one.
    int tolerance = 1;
};

/// Checks that the two files have the same size, channels and metadata, and nearly the same samples. Returns
/// the number of channels.
std::size_t check_routes_agree(const Job& job, const clkit::Context& context = test::context());

}  // namespace test
