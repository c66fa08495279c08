// From a file to samples in host memory. Nothing here uses a device, and any number of threads may run it.
#pragma once

#include "image/codec/decode_limits.hpp"
#include "image/codec/formats.hpp"
#include "image/codec/host_image.hpp"
#include "image/codec/row_coders.hpp"

#include <filesystem>
#include <string_view>

namespace clkit::detail {

/// Both throw an ImageError that names the source and the cause.
HostImage decode_file(const std::filesystem::path& file, const DecodeLimits& limits,
                      std::string_view exr_layer = {}, const ScanOffer& offer = {});
HostImage decode_memory(std::string_view contents, const DecodeLimits& limits,
                        std::string_view exr_layer = {}, const ScanOffer& offer = {});

/// Like decode_file(), but it leaves the rows to a decoder where it can. The file is read into `contents`.
OpenedImage open_file(const std::filesystem::path& file, const DecodeLimits& limits,
                      std::string_view exr_layer, std::string& contents);

/// How the message of a failed load starts.
std::string load_summary(const std::filesystem::path& file);

}  // namespace clkit::detail
