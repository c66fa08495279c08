/// @file
/// Colour look-up tables, as grading programs save them.
#pragma once

#include <clkit/detail/count.hpp>

#include <array>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

namespace clkit {

namespace detail {
class DeviceTable;
struct Internals;
}  // namespace detail

/// A cube of colours, a curve for each channel, or curves that lead into a cube. It never changes, and copies
/// share their entries. It keeps them on the device of its last use, and so keeps that Context alive.
class ColorLut {
public:
    using Color = std::array<float, 3>;

    static constexpr std::size_t max_cube_side = 256;
    static constexpr std::size_t max_curve_length = 65536;

    /// A cube over [0, 1]. Red changes fastest in `entries`, and blue slowest.
    /// @throws ArgumentError unless `side` is from 2 to max_cube_side, and there are `side` cubed finite
    /// entries.
    ColorLut(detail::Count side, std::span<const Color> entries);

    /// Reads a .cube file. @throws Error that names the file, the line and the cause.
    [[nodiscard]] static ColorLut from_file(const std::filesystem::path& file);
    /// The same for the text of one.
    [[nodiscard]] static ColorLut from_text(std::string_view text);

    // There is no move, so no table is ever empty.
    ColorLut(const ColorLut&) = default;
    ColorLut& operator=(const ColorLut&) = default;

private:
    friend detail::Internals;
    explicit ColorLut(std::shared_ptr<const detail::DeviceTable> state) : state_{std::move(state)} {}

    std::shared_ptr<const detail::DeviceTable> state_;
};

}  // namespace clkit
