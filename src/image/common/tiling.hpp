// Launching the kernels that include kernels/image/common/tiling.cl.
#pragma once

#include "core/builtin/builtin.hpp"

#include <cstddef>

namespace clkit::detail {

/// The pixels of a work-group's tile, and its work-items, which divide them evenly.
struct Tiling {
    std::size_t columns;
    std::size_t rows;
    std::size_t group_columns = 1;
    std::size_t group_rows = 1;

    [[nodiscard]] BuildOptions options(BuildOptions others = {}) const {
        return others.define("TILE_COLUMNS", static_cast<int>(columns))
            .define("TILE_ROWS", static_cast<int>(rows))
            .define("GROUP_COLUMNS", static_cast<int>(group_columns))
            .define("GROUP_ROWS", static_cast<int>(group_rows));
    }

    [[nodiscard]] Range covering(std::size_t width, std::size_t height) const {
        return Range::groups(divide_rounding_up(width, columns), divide_rounding_up(height, rows))
            .local(group_columns, group_rows);
    }
};

}  // namespace clkit::detail
