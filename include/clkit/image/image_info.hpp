/// @file
/// Reading an image file's format and size without decoding it.
#pragma once

#include <clkit/image/image_format.hpp>

#include <cstddef>
#include <filesystem>
#include <ranges>
#include <span>

namespace clkit {

/// Later releases may add members.
struct ImageInfo {
    ImageFormat format{};    ///< Known from the contents.
    std::size_t width = 0;   ///< Of the upright image, which is what load_image() returns.
    std::size_t height = 0;  ///< The same.
};

/// Needs no device and applies no limit on size. A file whose pixels are damaged may still pass.
/// @throws ImageError that names the file and the cause.
[[nodiscard]] ImageInfo read_image_info(const std::filesystem::path& file);

/// The same from a file's contents.
[[nodiscard]] ImageInfo read_image_info_from_memory(std::span<const std::byte> contents);

/// The same from any other range of bytes, such as a `std::string` or a `std::vector<std::uint8_t>`.
template <std::ranges::contiguous_range Contents>
requires(sizeof(std::ranges::range_value_t<Contents>) == 1) [[nodiscard]] ImageInfo
    read_image_info_from_memory(const Contents& contents) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span{contents});
    return read_image_info_from_memory(bytes);
}

}  // namespace clkit
