#include <clkit/image/color_lut.hpp>

#include <clkit/core/error.hpp>

#include "core/support/read_file.hpp"
#include "core/support/text.hpp"
#include "image/color/cube_file.hpp"
#include "image/common/device_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clkit {
namespace {

using namespace detail;

/// The largest cube takes half of this with six decimals.
constexpr std::size_t max_cube_file_bytes = std::size_t{1} << 30;

/// As kernels/image/color/lut.cl reads it.
std::shared_ptr<const DeviceTable> lut_table(const LutData& lut) {
    std::vector<float> table;
    const auto append = [&](const ColorLut::Color& color, float last = 0) {
        table.insert(table.end(), {color[0], color[1], color[2], last});
    };
    for (const LutGrid& grid : {lut.curves, lut.cube}) {
        ColorLut::Color scale{};
        ColorLut::Color offset{};
        for (std::size_t channel = 0; channel < scale.size(); ++channel) {
            scale[channel] = (static_cast<float>(grid.size) - 1) / (grid.high[channel] - grid.low[channel]);
            offset[channel] = -grid.low[channel] * scale[channel];
        }
        append(scale, static_cast<float>(grid.size));
        append(offset);
    }
    std::ranges::for_each(lut.entries, append);
    return std::make_shared<const DeviceTable>(std::move(table));
}

}  // namespace

ColorLut::ColorLut(Count side, std::span<const Color> entries) {
    const std::size_t length = side;
    if (length < 2 || length > max_cube_side || entries.size() != length * length * length) {
        throw ArgumentError{fmt::format(
            "ColorLut: 'side' must be from 2 to {}, with its cube of entries, but it is {} and there are {}",
            max_cube_side, length, entries.size())};
    }
    for (const Color& entry : entries) {
        if (!std::ranges::all_of(entry, [](float value) { return std::isfinite(value); })) {
            throw ArgumentError{fmt::format("ColorLut: entry {} is not finite", &entry - entries.data())};
        }
    }
    state_ = lut_table({.cube = {.size = length}, .entries = {entries.begin(), entries.end()}});
}

ColorLut ColorLut::from_file(const std::filesystem::path& file) {
    try {
        return ColorLut{lut_table(parse_cube(read_file(file, max_cube_file_bytes)))};
    } catch (const Error& cause) {
        throw Error{fmt::format("Cannot read the LUT '{}': {}", to_text(file), cause.what())};
    }
}

ColorLut ColorLut::from_text(std::string_view text) {
    try {
        return ColorLut{lut_table(parse_cube(text))};
    } catch (const Error& cause) {
        throw Error{fmt::format("Cannot read the LUT: {}", cause.what())};
    }
}

}  // namespace clkit
