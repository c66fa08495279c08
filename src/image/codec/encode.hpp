// From samples in host memory to a file. Nothing here uses a device, and any number of threads may run it.
#pragma once

#include <clkit/image/image_file.hpp>

#include "image/codec/host_image.hpp"
#include "image/codec/row_coders.hpp"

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

/// How the message of a failed save starts.
std::string save_summary(const std::filesystem::path& file, const SaveOptions& options);

/// @throws ImageError that names the file and the cause.
void encode_file(const HostImage& image, const std::filesystem::path& file, const SaveOptions& options);
/// The contents that encode_file() writes.
std::string encode_for_file(const HostImage& image, const std::filesystem::path& file,
                            const SaveOptions& options);
std::string encode_memory(const HostImage& image, ImageFormat format, const SaveOptions& options);

/// For any format, though most collect the rows first. `header` has no memory. The errors are only the cause.
std::unique_ptr<RowEncoder> start_encoding(HostImage header, ImageFormat format, const SaveOptions& options);

}  // namespace clkit::detail
