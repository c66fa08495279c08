// A picture like a camera's, and the files that libjpeg and libpng make of it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace bench::camera {

constexpr int width = 6000;
constexpr int height = 4000;
constexpr int channels = 3;
constexpr std::size_t row_bytes = std::size_t{width} * channels;

/// In RGB. The scene has shapes and texture at every scale, or is tiled from the photo that CLKIT_BENCH_PHOTO
/// names. Either gets a sensor's noise.
const std::vector<std::uint8_t>& samples();

struct JpegSettings {
    int quality;
    /// 4:2:0 as on phones, or else 4:4:4.
    bool subsamples;
    /// After each row of MCUs.
    bool has_restart_markers = false;
};

std::string jpeg_by_libjpeg(std::span<const std::uint8_t> rgb, const JpegSettings& settings);

/// At zlib's fastest level, with the filters Sub and Up.
std::string png_by_libpng(std::span<const std::uint8_t> rgb);

}  // namespace bench::camera
