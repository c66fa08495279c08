// The formats that clkit knows, and how each is recognised and read.
#pragma once

#include <clkit/image/image_format.hpp>

#include "image/codec/optional_formats.hpp"
#include "image/codec/row_coders.hpp"

namespace clkit::detail {

struct FileFormat {
    ImageFormat format;
    std::string_view name;
    bool (*recognizes)(std::string_view file);
    ImageSize (*size)(std::string_view file);
    /// Null if the format was left out of this build.
    HostImage (*decode)(std::string_view file, const DecodeRequest& request);
    /// Null unless rows can be decoded a few at a time.
    std::optional<OpenedImage> (*open)(std::string_view file) = nullptr;
    /// Null if `size` is the upright one.
    Orientation (*orientation)(std::string_view file) = nullptr;
    /// Whether the orientation may come after the pixels.
    bool orientation_may_trail = false;
    /// No long header can precede the size, so the start of a file settles whether it has one.
    bool size_comes_first = false;
    /// For a format whose size is not at the start of the file.
    ImageSize (*size_on_disk)(const std::filesystem::path& file) = nullptr;
    std::uint64_t max_file_bytes = UINT64_MAX;
    /// What brings an optional format: a Debian package, and the end of a CLKIT_WITH_ option.
    std::string_view package, option;
};

/// From the start of a file. @throws Error that names the format, if this build cannot read it.
const FileFormat& recognize_format(std::string_view file);

std::string_view name_of(ImageFormat format);

/// @throws Error that names the package which brings the format, if it was left out of this build.
void require_built(ImageFormat format);
[[noreturn]] void throw_left_out(ImageFormat format);

}  // namespace clkit::detail
