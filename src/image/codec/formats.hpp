// Each file format's own code. Everything here throws an Error whose message is only the cause.
//
// A *_size function needs only the start of a file and allocates little. A decode_* function is called once
// that size has passed the limits. An encode_* function takes the samples that encode.cpp lists for it.
#pragma once

#include "image/codec/exif.hpp"
#include "image/codec/host_image.hpp"

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace clkit::detail {

struct BaselineFrame;

/// Offers a JPEG scan to another decoder, with the arguments of decode_baseline_scan(). If that takes it, it
/// keeps the samples and returns what follows the image, and the HostImage gets no memory.
using ScanOffer =
    std::function<std::optional<std::string_view>(const BaselineFrame&, std::string_view coded)>;

ImageSize bmp_size(std::string_view file);
ImageSize gif_size(std::string_view file);
ImageSize hdr_size(std::string_view file);
ImageSize jpeg_size(std::string_view file);
ImageSize png_size(std::string_view file);
ImageSize pnm_size(std::string_view file);
ImageSize tga_size(std::string_view file);

// For read_image_info(), of the formats whose orientation can swap the axes. PNG's gets the whole file. The
// others may get only its start, and throw if that is too short to tell.
Orientation hdr_orientation(std::string_view file);
Orientation jpeg_orientation(std::string_view file);
Orientation png_orientation(std::string_view file);

HostImage decode_bmp(std::string_view file);
HostImage decode_gif(std::string_view file);
HostImage decode_hdr(std::string_view file);
HostImage decode_jpeg(std::string_view file, const ScanOffer& offer = {});
HostImage decode_png(std::string_view file);
HostImage decode_pnm(std::string_view file);
HostImage decode_tga(std::string_view file);

std::string encode_bmp(const HostImage& image, const Storage& storage);
std::string encode_hdr(const HostImage& image, const Storage& storage);
std::string encode_jpeg(const HostImage& image, const Storage& storage);
std::string encode_png(const HostImage& image, const Storage& storage);
std::string encode_tga(const HostImage& image, const Storage& storage);

/// The frame that encode_jpeg() would write, if kernels can encode it. The image needs no memory.
std::optional<BaselineFrame> baseline_frame_to_encode(const HostImage& image, const Storage& storage);

/// TGA has no signature, so this asks whether the header makes sense.
bool looks_like_tga(std::string_view file);

/// BMP or TGA. stb_image trusts a file to be whole and sound, so the caller must have checked that.
HostImage decode_with_stb(std::string_view file);
/// The rows of a run-length TGA file, bottom row first, and those of an HDR file, top row first.
std::string tga_runs_with_stb(const HostImage& image);
std::string hdr_rows_with_stb(const HostImage& image);

/// Of a file, and of its samples. stb_image counts in `int`.
inline constexpr std::uint64_t stb_max_bytes = INT32_MAX - (1 << 25);

/// JPEG itself allows 65535.
inline constexpr std::size_t libjpeg_max_side = 65500;

}  // namespace clkit::detail
