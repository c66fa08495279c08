// Asking for the shapes of filter kernels as settings.
#pragma once

#include "core/builtin/tuning.hpp"
#include "core/driver/quirks.hpp"
#include "image/filter/shapes.hpp"
#include "image/filter/strip.hpp"

#include <cstddef>
#include <initializer_list>
#include <string_view>

namespace clkit::detail {

/// The numbers are the run, and the group's columns and rows.
inline RunShape tuned_runs(const Context& context, std::string_view name, const Numbers& standard,
                           std::initializer_list<Numbers> candidates) {
    const Numbers shape = tuned(context, name, standard, candidates, [&](const Numbers& other) {
        return can_run_group(context.device(), {other[1], other[2]});
    });
    return {.run = static_cast<int>(shape[0]), .group_columns = shape[1], .group_rows = shape[2]};
}

/// The numbers are the members of a CpuTileShape.
inline CpuTileShape tuned_cpu_tile(const Context& context, std::string_view name, const Numbers& standard,
                                   std::initializer_list<Numbers> candidates) {
    const Numbers shape = tuned(context, name, standard, candidates, [](const Numbers&) { return true; });
    return {.columns = static_cast<int>(shape[0]), .rows = static_cast<int>(shape[1]), .height = shape[2]};
}

/// The numbers are the members of a StripShape.
inline StripShape strip_shape(const Numbers& numbers) {
    const auto [columns, rows, channels, height] = numbers;
    return {static_cast<int>(columns), static_cast<int>(rows), static_cast<int>(channels), height};
}

/// For a kernel that keeps the rows of a step in local memory `stages` times, and the pixels beside them
/// once.
inline bool can_run_strips(const Device& device, const Numbers& numbers, std::size_t radius,
                           std::size_t stages) {
    constexpr std::size_t max_padding = 7;
    const auto [columns, rows, channels, height] = numbers;
    const std::size_t pixels = rows * (stages * (columns + max_padding) + 2 * radius);
    return !quirks::compiles_unrolled_code_slowly(device) &&
           can_run_group(device, {.columns = columns * pixel_channels / channels,
                                  .local_bytes = pixels * sizeof(Pixel)});
}

}  // namespace clkit::detail
