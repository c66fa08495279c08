// ASCII text, and paths as UTF-8.
#pragma once

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

/// Not by std::tolower(), which follows the application's locale, and on macOS then changes bytes of UTF-8.
inline std::string lower_case(std::string_view text) {
    std::string lowered{text};
    for (char& letter : lowered) {
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return lowered;
}

inline std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks{" \t\r\n\f\v\0", 7};
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// Empty parts are kept, so there is always at least one.
inline std::vector<std::string_view> split_at(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= text.size(); start += parts.back().size() + 1) {
        parts.push_back(text.substr(start, text.find(separator, start) - start));
    }
    return parts;
}

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
    return std::ranges::find(choices, word) != choices.end();
}

inline bool is_identifier_character(char character) {
    return (character >= 'A' && character <= 'Z') || (character >= 'a' && character <= 'z') ||
           (character >= '0' && character <= '9') || character == '_';
}

inline std::string_view leading_identifier(std::string_view text) {
    return {text.begin(), std::ranges::find_if_not(text, is_identifier_character)};
}

inline bool is_identifier(std::string_view text) {
    return !text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) == 0 &&
           std::ranges::all_of(text, is_identifier_character);
}

/// A path as UTF-8, which unlike `string()` cannot fail on Windows.
inline std::string to_text(const std::filesystem::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

inline std::filesystem::path to_path(std::string_view utf8) {
    return std::u8string{utf8.begin(), utf8.end()};
}

}  // namespace clkit::detail
