/// @file
/// Loading and saving image files.
#pragma once

#include <clkit/image/image_buffer.hpp>
#include <clkit/image/image_format.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace clkit {

namespace detail {
struct Provenance;
}

/// Later releases may add members.
struct LoadOptions {
    /// Keeps the file's values, with integers scaled to [0, 1]: no colour conversion and no premultiplying.
    bool raw = false;
    /// A file with more pixels is refused from its header.
    std::uint64_t max_pixels = std::uint64_t{1} << 28;
    /// The layer, part or channel of an OpenEXR file to load in place of its main colour layer.
    std::string exr_layer{};
};

/// The colour space of a saved file. Later releases may add spaces.
enum class ColorSpace {
    source,  ///< That of the file that the image came from, or else sRGB.
    srgb,
    display_p3,
    adobe_rgb,
    rec2020,  ///< ITU-R BT.2020, with its curve for standard dynamic range.
};

/// Later releases may add members.
struct SaveOptions {
    /// Stores the image's values as they are: the reverse of LoadOptions::raw.
    bool raw = false;
    int png_bits = 8;       ///< For each sample: 8 or 16.
    int jpeg_quality = 90;  ///< From 1 to 100. Above 90, colour keeps its full resolution.
    /// A format that cannot declare a space gets sRGB. With `raw`, this only labels the values.
    ColorSpace color_space = ColorSpace::source;
    /// The red, green and blue, in linear light, that show through the image in a format without alpha.
    std::array<float, 3> background{0, 0, 0};
    /// Lets an image whose pixels are all gray be stored with one channel for them.
    bool allow_gray = true;
    int tiff_bits = 8;      ///< For each sample: 8 or 16 for integers, or 32 for linear floats.
    int exr_bits = 32;      ///< For each float: 16 or 32.
    int webp_quality = 90;  ///< From 1 to 100, which is lossless.
    /// Keeps the EXIF and XMP data of the file that the image came from, which may say where it was taken.
    bool keep_metadata = false;
    /// Set by DecodedImage::in_place_options(): the file to be like, in place of the extension's format.
    std::shared_ptr<const detail::Provenance> original{};
};

/// Loads a file of any ImageFormat that this build has, upright, and of several frames or pages the first.
/// The format is known from the contents. @throws ImageError that names the file and the cause.
[[nodiscard]] ImageBuffer load_image(const Context& context, const std::filesystem::path& file,
                                     const LoadOptions& options = {});

/// The same from a file's contents.
[[nodiscard]] ImageBuffer load_image_from_memory(const Context& context, std::span<const std::byte> contents,
                                                 const LoadOptions& options = {});

/// The same from any other range of bytes, such as a `std::string` or a `std::vector<std::uint8_t>`.
template <std::ranges::contiguous_range Contents>
requires(sizeof(std::ranges::range_value_t<Contents>) == 1) [[nodiscard]] ImageBuffer
    load_image_from_memory(const Context& context, const Contents& contents,
                           const LoadOptions& options = {}) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span{contents});
    return load_image_from_memory(context, bytes, options);
}

/// Saves in the format of the extension, in any letter case: .png, .jpg, .jpeg, .bmp, .tga, .hdr, .exr,
/// .tif, .tiff or .webp. An existing file is replaced only once the new one is complete.
/// @throws ImageError that names the file and the cause, or ArgumentError for an option out of range.
void save_image(const ImageBuffer& image, const std::filesystem::path& file, const SaveOptions& options = {});

/// The contents of the file that save_image() would write in `format`.
[[nodiscard]] std::vector<std::byte> save_image_to_memory(const ImageBuffer& image, ImageFormat format,
                                                          const SaveOptions& options = {});

/// Replaces the pixels of an existing file, which keeps its real format, depth, chroma sampling, quality and
/// all its metadata. `options` are those that the image was loaded with.
/// @throws ImageError, and leaves the file alone, if it holds something that cannot be written back.
void save_image_in_place(const ImageBuffer& image, const std::filesystem::path& file,
                         const LoadOptions& options = {});

/// Lets a program refuse an output's name before it does the work. It does not touch the file system.
/// @throws ImageError if no format has the extension or a file cannot be saved in place, or ArgumentError for
/// an option out of range.
void check_save_format(const std::filesystem::path& file, const SaveOptions& options = {});

}  // namespace clkit
