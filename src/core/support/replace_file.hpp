// Writing a file so that it is at all times either the old one or the whole new one.
#pragma once

#include <filesystem>
#include <string_view>

namespace clkit::detail {

/// Follows symbolic links and keeps the permissions of an existing file.
/// @throws Error whose message is only the cause. Nothing has changed then.
void replace_file(const std::filesystem::path& file, std::string_view contents);

}  // namespace clkit::detail
