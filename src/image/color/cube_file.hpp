// The .cube format, as Adobe's specification and DaVinci Resolve have it.
#pragma once

#include <clkit/image/color_lut.hpp>

#include <string_view>
#include <vector>

namespace clkit::detail {

/// The curves of a table, or its cube.
struct LutGrid {
    /// On each axis. It is 0 if the table has no such part.
    std::size_t size = 0;
    /// The colours that the first and the last entry stand for.
    ColorLut::Color low{0, 0, 0};
    ColorLut::Color high{1, 1, 1};
};

struct LutData {
    LutGrid curves;
    LutGrid cube;
    /// Those of the curves come first.
    std::vector<ColorLut::Color> entries;
};

/// @throws Error whose message is only the cause, with its line.
LutData parse_cube(std::string_view text);

}  // namespace clkit::detail
