// The defines of a built-in program as one text. It is far quicker to make and to look up than BuildOptions,
// which shows in calls that take a few microseconds.
#pragma once

#include "core/builtin/defaults/shapes.hpp"

#include <fmt/format.h>

#include <array>
#include <concepts>
#include <string>
#include <string_view>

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

    /// Appends bytes that are equal only for equal defines, and that show where they end.
    void identify(std::string& identity) const {
        const std::array numbers{tile_.group_size, tile_.items, static_cast<std::size_t>(tile_.max_registers),
                                 lines_.size()};
        identity.append(reinterpret_cast<const char*>(numbers.data()), sizeof numbers).append(lines_);
    }

    [[nodiscard]] BuildOptions options() const {
        BuildOptions all = tile_.defines();
        for (std::string_view rest = lines_; !rest.empty(); rest.remove_prefix(rest.find('\n') + 1)) {
            const std::size_t space = rest.find(' ');
            all.define(rest.substr(0, space), rest.substr(space + 1, rest.find('\n') - space - 1));
        }
        return all;
    }

private:
    static constexpr std::size_t usual_length = 512;

    TileShape tile_;
    std::string lines_;
};

}  // namespace clkit::detail
