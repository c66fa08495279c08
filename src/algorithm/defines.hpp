// The defines of a built-in program as one text. It is far quicker to make and to look up than BuildOptions,
// which shows in calls that take a few microseconds.
#pragma once

#include "core/builtin/defaults/shapes.hpp"

#include <fmt/format.h>

#include <concepts>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace clkit::detail {

class Defines {
public:
    explicit Defines(const TileShape& tile) : tile_{tile} { lines_.reserve(usual_length); }

    Defines& define(std::string_view name, std::string_view text = "1") {
        lines_.append(name).push_back(' ');
        lines_.append(text).push_back('\n');
        return *this;
    }

    /// As an `int`.
    template <std::integral T>
    Defines& define(std::string_view name, T value) {
        const fmt::format_int digits{static_cast<int>(value)};
        return define(name, {digits.data(), digits.size()});
    }

    [[nodiscard]] const TileShape& tile() const noexcept { return tile_; }
    [[nodiscard]] TileShape& tile() noexcept { return tile_; }
    /// Without those of the tile.
    [[nodiscard]] const std::string& lines() const noexcept { return lines_; }

    /// The names and texts in those lines.
    [[nodiscard]] std::vector<std::pair<std::string_view, std::string_view>> each() const {
        std::vector<std::pair<std::string_view, std::string_view>> all;
        for (std::string_view rest = lines_; !rest.empty(); rest.remove_prefix(rest.find('\n') + 1)) {
            const std::size_t space = rest.find(' ');
            all.emplace_back(rest.substr(0, space), rest.substr(space + 1, rest.find('\n') - space - 1));
        }
        return all;
    }

private:
    static constexpr std::size_t usual_length = 512;

    TileShape tile_;
    std::string lines_;
};

}  // namespace clkit::detail
