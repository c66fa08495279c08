// Giving a user's kernel its arguments from the command line.
#pragma once

#include <clkit/core/kernel.hpp>
#include <clkit/image/image_file.hpp>

#include "common/values.hpp"

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace clkit::tool {

/// The text for each parameter, by its name.
using Settings = std::map<std::string, std::string, std::less<>>;

/// @throws UsageError unless each is `NAME=VALUE`, with a name of its own.
Settings parse_settings(std::span<const std::string> assignments);

/// The further images that `settings` name.
std::vector<std::filesystem::path> image_files(const Kernel& kernel, const Settings& settings);

/// Sets every argument of `kernel`, and returns the image that it will write.
/// @throws UsageError that names what is missing or unknown, or ArgumentError for what does not fit its
/// parameter.
ImageBuffer bind_arguments(Kernel& kernel, Settings settings, std::optional<ImageBuffer> input,
                           Size output_size, const LoadOptions& options);

}  // namespace clkit::tool
