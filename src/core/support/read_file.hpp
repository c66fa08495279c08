// Reading a whole file, with the system's own words for what went wrong.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace clkit::detail {

/// @throws Error whose message is only the cause, such as "No such file or directory".
std::string read_file(const std::filesystem::path& file, std::size_t max_bytes);

}  // namespace clkit::detail
