#include "common/values.hpp"

#include <clkit/image/image_buffer.hpp>

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <concepts>

namespace clkit::tool {
namespace {

template <std::integral T>
bool read_all(std::string_view text, T& value) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc{} && end == text.data() + text.size();
}

/// libc++ has no std::from_chars for floating point.
bool read_all(std::string_view text, double& value) {
    const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
    const bool overflowed = std::isinf(value) && text.find_first_of("0123456789") != std::string_view::npos;
    return error == std::errc{} && end == text.data() + text.size() && !overflowed;
}

template <class T>
std::optional<T> parse_all(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n\f\v";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    text = text.substr(0, text.find_last_not_of(blanks) + 1);
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    T value{};
    return read_all(text, value) ? std::optional{value} : std::nullopt;
}

std::optional<std::size_t> parse_side(std::string_view text) {
    const auto side = parse_all<std::size_t>(text);
    return side && *side >= 1 && *side <= ImageBuffer::max_side ? side : std::nullopt;
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

Assignment parse_assignment(std::string_view text) {
    const std::size_t equals = text.find('=');
    return {text.substr(0, equals),
            equals == std::string_view::npos ? std::nullopt : std::optional{text.substr(equals + 1)}};
}

std::optional<Number> parse_number(std::string_view text) {
    if (const auto integer = parse_all<std::int64_t>(text)) {
        return *integer;
    }
    if (const auto large = parse_all<std::uint64_t>(text)) {
        return *large;
    }
    return parse_all<double>(text);
}

std::optional<Size> parse_size(std::string_view text) {
    const std::vector<std::string_view> sides = split(text, 'x');
    const auto width = parse_side(sides.front());
    const auto height = parse_side(sides.back());
    return sides.size() == 2 && width && height ? std::optional{Size{*width, *height}} : std::nullopt;
}

}  // namespace clkit::tool
