// Environment variables, and the folders that each system gives a user's programs.
#pragma once

#include <filesystem>
#include <string_view>

namespace clkit::detail {

/// Empty if it is not set.
std::string_view environment_variable(const char* name);

/// The same for a file or folder, whose name may not fit a `char` on Windows.
std::filesystem::path environment_path(const char* name);

// Both are empty for a user without a home.
std::filesystem::path user_cache_folder();
std::filesystem::path user_settings_folder();

}  // namespace clkit::detail
