// Writing a file so that it is at all times either the old one or the whole new one.
#pragma once

#include <filesystem>
#include <string_view>

namespace clkit::detail {

/// Follows symbolic links and keeps the permissions of an existing file.
/// @throws Error whose message is only the cause. Nothing has changed then.
void replace_file(const std::filesystem::path& file, std::string_view contents);

/// Whether `file` is named as replace_file() names what it is writing. One remains if the process ends
/// midway.
bool is_unfinished_file(const std::filesystem::path& file);

}  // namespace clkit::detail
