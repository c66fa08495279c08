// Reading the values of a command line. Nothing here depends on the locale.
#pragma once

#include <clkit/core/argument.hpp>

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

namespace clkit::tool {

/// Empty parts are kept, so there is always at least one.
std::vector<std::string_view> split(std::string_view text, char separator);

/// `NAME=VALUE`, or `NAME` alone.
struct Assignment {
    std::string_view name;
    std::optional<std::string_view> value;
};

Assignment parse_assignment(std::string_view text);

/// A whole number keeps all its 64 bits.
std::optional<Number> parse_number(std::string_view text);

struct Size {
    std::size_t width = 0;
    std::size_t height = 0;

    friend bool operator==(const Size&, const Size&) = default;
};

/// `640x480`, with sides from 1 to ImageBuffer::max_side.
std::optional<Size> parse_size(std::string_view text);

}  // namespace clkit::tool
