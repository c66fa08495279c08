// Paths as UTF-8, which unlike `string()` cannot fail on Windows.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clkit::tool {

inline std::string to_text(const std::filesystem::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

inline std::filesystem::path to_path(std::string_view utf8) {
    return std::u8string{utf8.begin(), utf8.end()};
}

}  // namespace clkit::tool
