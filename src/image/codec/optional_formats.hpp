// The formats that a build may leave out, in which case their functions are null. They follow the rules of
// formats.hpp, but a *_size function gives the upright size unless the format has an *_orientation function.
#pragma once

#include "image/codec/decode_limits.hpp"
#include "image/codec/formats.hpp"
#include "image/codec/host_image.hpp"

#include <filesystem>
#include <string>
#include <string_view>

namespace clkit::detail {

struct DecodeRequest {
    DecodeLimits limits;  ///< The image has passed them, but the file may code more pixels than it shows.
    std::string_view exr_layer;
    ScanOffer offer_jpeg_scan;
};

#ifdef CLKIT_HAS_EXR
ImageSize exr_size(std::string_view file);
HostImage decode_exr(std::string_view file, const DecodeRequest& request);
std::string encode_exr(const HostImage& image, const Storage& storage);
#else
inline constexpr std::nullptr_t exr_size{}, decode_exr{}, encode_exr{};
#endif

#ifdef CLKIT_HAS_TIFF
/// This one needs the whole file, because the directory may be anywhere in it.
ImageSize tiff_size(std::string_view file);
ImageSize tiff_size_on_disk(const std::filesystem::path& file);
HostImage decode_tiff(std::string_view file, const DecodeRequest& request);
std::string encode_tiff(const HostImage& image, const Storage& storage);
#else
inline constexpr std::nullptr_t tiff_size{}, tiff_size_on_disk{}, decode_tiff{}, encode_tiff{};
#endif

#ifdef CLKIT_HAS_WEBP
ImageSize webp_size(std::string_view file);
Orientation webp_orientation(std::string_view file);
HostImage decode_webp(std::string_view file, const DecodeRequest& request);
std::string encode_webp(const HostImage& image, const Storage& storage);
#else
inline constexpr std::nullptr_t webp_size{}, webp_orientation{}, decode_webp{}, encode_webp{};
#endif

#ifdef CLKIT_HAS_AVIF
ImageSize avif_size(std::string_view file);
HostImage decode_avif(std::string_view file, const DecodeRequest& request);
#else
inline constexpr std::nullptr_t avif_size{}, decode_avif{};
#endif

#ifdef CLKIT_HAS_JPEG_XL
ImageSize jpeg_xl_size(std::string_view file);
HostImage decode_jpeg_xl(std::string_view file, const DecodeRequest& request);
#else
inline constexpr std::nullptr_t jpeg_xl_size{}, decode_jpeg_xl{};
#endif

#ifdef CLKIT_HAS_HEIC
ImageSize heic_size(std::string_view file);
HostImage decode_heic(std::string_view file, const DecodeRequest& request);
#else
inline constexpr std::nullptr_t heic_size{}, decode_heic{};
#endif

inline constexpr std::size_t webp_max_side = 16383;
/// OpenEXR counts the bytes of a chunk of rows in `int`.
inline constexpr std::size_t exr_max_side = std::size_t{1} << 21;

}  // namespace clkit::detail
