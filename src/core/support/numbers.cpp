#include "core/support/numbers.hpp"

#include "core/support/text.hpp"

#include <fast_float/fast_float.h>

#include <charconv>

namespace clkit::detail {
namespace {

template <class T, class FromChars>
std::optional<T> read_all(std::string_view text, FromChars from_chars) {
    text = trimmed(text);
    text.remove_prefix(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
    T value{};
    const auto read = from_chars(text.data(), text.data() + text.size(), value);
    return read.ec == std::errc{} && read.ptr == text.data() + text.size() ? std::optional{value}
                                                                           : std::nullopt;
}

}  // namespace

std::optional<std::size_t> count_in(std::string_view text) {
    return read_all<std::size_t>(text, [](auto&&... arguments) { return std::from_chars(arguments...); });
}

// libc++ has no std::from_chars for floating point.
std::optional<double> real_in(std::string_view text) {
    return read_all<double>(text, [](auto&&... arguments) { return fast_float::from_chars(arguments...); });
}

}  // namespace clkit::detail
