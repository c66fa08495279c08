// From samples in host memory to a file. Nothing here uses a device, and any number of threads may run it.
#pragma once

#include <clkit/image/image_file.hpp>

#include "image/codec/host_image.hpp"

#include <filesystem>

namespace clkit::detail {

/// The samples that encode_file() needs. @throws what save_image() does, if the name, size or options rule
/// the save out.
SampleFormat format_for_file(const std::filesystem::path& file, ImageSize size, const SaveOptions& options);
/// The same for encode_memory().
SampleFormat format_for_memory(ImageFormat format, ImageSize size, const SaveOptions& options);

/// For a save that format_for_file() has accepted.
ImageFormat format_named_by(const std::filesystem::path& file, const SaveOptions& options);

/// How such a save stores its samples.
Storage storage_for(ImageFormat format, const SaveOptions& options);

/// The options that store an image as `original` is stored.
SaveOptions options_to_rewrite(const Provenance& original);

/// An opaque image makes a smaller file without alpha, and one that more programs read.
void drop_opaque_alpha(HostImage& image);

/// @throws ImageError that names the file and the cause.
void encode_file(const HostImage& image, const std::filesystem::path& file, const SaveOptions& options);
std::string encode_memory(const HostImage& image, ImageFormat format, const SaveOptions& options);

}  // namespace clkit::detail
