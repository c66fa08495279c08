#include <clkit/core/build_options.hpp>

#include <clkit/core/error.hpp>

#include "core/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace clkit {
namespace detail {
namespace {

/// Every call of a built-in function makes its options anew, so they should allocate only once.
constexpr std::size_t usual_define_count = 10;

std::string parenthesized_if(bool negative, std::string text) {
    return negative ? fmt::format("({})", text) : std::move(text);
}

template <std::signed_integral T>
std::string signed_literal(T value, const char* suffix) {
    // The most negative value has no literal: its magnitude belongs to a wider type.
    if (value == std::numeric_limits<T>::min()) {
        return fmt::format("({}{} - 1)", value + 1, suffix);
    }
    return parenthesized_if(value < 0, std::to_string(value) + suffix);
}

/// Hexadecimal, so that no compiler's decimal conversion can change the value.
template <std::floating_point T>
std::string real_literal(T value, const char* type, const char* suffix) {
    const std::string sign = std::signbit(value) ? "-" : "";
    if (!std::isfinite(value)) {
        return fmt::format("(({}){}{})", type, sign, std::isnan(value) ? "NAN" : "INFINITY");
    }
    std::array<char, 32> digits{};
    std::to_chars(digits.data(), digits.data() + digits.size(), std::abs(value), std::chars_format::hex);
    return parenthesized_if(std::signbit(value), sign + "0x" + digits.data() + suffix);
}

bool is_line_break(char character) {
    return character == '\r' || character == '\n';
}

/// An identifier, or one followed by a parameter list.
bool is_macro_name(std::string_view name) {
    const std::string_view identifier = name.substr(0, name.find('('));
    const std::string_view parameters = name.substr(identifier.size());
    return is_identifier(identifier) &&
           (parameters.empty() ||
            (parameters.ends_with(')') && std::ranges::none_of(parameters, is_line_break)));
}

}  // namespace

std::string literal(std::int32_t value) {
    return signed_literal(value, "");
}

std::string literal(std::uint32_t value) {
    return std::to_string(value) + 'u';
}

std::string literal(std::int64_t value) {
    return signed_literal(value, "L");
}

std::string literal(std::uint64_t value) {
    return std::to_string(value) + "UL";
}

std::string literal(float value) {
    return real_literal(value, "float", "f");
}

std::string literal(double value) {
    return real_literal(value, "double", "");
}

}  // namespace detail

BuildOptions& BuildOptions::define(std::string_view name, std::string_view text) {
    if (!detail::is_macro_name(name)) {
        throw ArgumentError{fmt::format("Cannot define '{}': that is not a macro name", name)};
    }
    if (std::ranges::any_of(text, detail::is_line_break) || text.ends_with('\\')) {
        throw ArgumentError{fmt::format("Cannot define '{}': its text must be one line", name)};
    }
    std::erase_if(spec_.defines, [&](const detail::Define& earlier) { return earlier.name == name; });
    spec_.defines.reserve(detail::usual_define_count);
    spec_.defines.push_back({std::string{name}, std::string{text}});
    return *this;
}

BuildOptions& BuildOptions::include_folder(const std::filesystem::path& folder) {
    spec_.include_folders.push_back(folder);
    return *this;
}

BuildOptions& BuildOptions::flag(std::string_view flags) {
    spec_.flags.append(" ").append(flags);
    return *this;
}

}  // namespace clkit
