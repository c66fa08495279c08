// How filter kernels share an image among their work-items, other than in strips.
#pragma once

#include "image/common/filter.hpp"

#include <cstddef>

namespace clkit::detail {

constexpr int pixel_channels = 4;
constexpr int quad_channels = 16;

/// For kernels in which each work-item makes a few rows of a few columns by itself.
struct RunShape {
    int channels = pixel_channels;
    int columns = 1;
    int run;  ///< The rows that it holds in registers.
    std::size_t group_columns;
    std::size_t group_rows;

    [[nodiscard]] BuildOptions options(Border border) const {
        return border_options(border)
            .define("CHANNELS", channels)
            .define("COLUMNS", columns)
            .define("RUN", run);
    }

    /// Covers the image with work-items that make `rows` rows each.
    [[nodiscard]] Range range(const FilterImages& images, int rows) const {
        const Range items{divide_rounding_up(images.width(), static_cast<std::size_t>(columns)),
                          divide_rounding_up(images.height(), static_cast<std::size_t>(rows))};
        return items.local(group_columns, group_rows).rounded_up();
    }
};

/// For the CPU kernels in which each work-item walks down a tile.
struct CpuTileShape {
    int columns;
    int rows;  ///< At each step.
    std::size_t height;

    [[nodiscard]] BuildOptions options(Border border) const {
        return border_options(border)
            .define("CHANNELS", quad_channels)
            .define("COLUMNS", columns)
            .define("ROWS", rows);
    }

    [[nodiscard]] Range range(const FilterImages& images) const {
        const Range tiles{divide_rounding_up(images.width(), static_cast<std::size_t>(columns)),
                          divide_rounding_up(images.height(), height)};
        return tiles.local(1, 1);
    }
};

}  // namespace clkit::detail
