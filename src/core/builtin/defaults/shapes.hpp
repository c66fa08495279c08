// The ways in which built-in kernels share their work among groups and work-items.
//
// stored() gives the numbers by which a tuning file names a shape. Files that users have keep working only
// while those stay the same, so a shape whose numbers change their meaning needs a new setting.
//
// shrink_to() takes a power of two below the group's size, and leaves a group with at most that many
// work-items.
#pragma once

#include <clkit/core/build_options.hpp>
#include <clkit/core/range.hpp>

#include "core/format/tuning_format.hpp"
#include "core/support/arithmetic.hpp"

#include <algorithm>
#include <cstddef>
#include <string>

namespace clkit::detail {

/// What a device must offer to run one group.
struct GroupNeeds {
    std::size_t columns;
    std::size_t rows = 1;
    std::size_t local_bytes = 0;

    [[nodiscard]] constexpr std::size_t items() const noexcept { return columns * rows; }
};

/// For kernels/block/tile.cl: a group takes a tile of `items` elements for each of its work-items.
struct TileShape {
    std::size_t group_size = 1;
    std::size_t items = 1;
    /// For NVIDIA's compiler, which otherwise takes so many that few groups fit a compute unit. 0 is no
    /// limit.
    int max_registers = 0;

    [[nodiscard]] constexpr std::size_t size() const noexcept { return group_size * items; }
    [[nodiscard]] std::size_t tiles_in(std::size_t count) const noexcept {
        return divide_rounding_up(count, size());
    }
    [[nodiscard]] Range groups(std::size_t count) const { return Range::groups(count).local(group_size); }
    [[nodiscard]] Range covering(std::size_t elements) const { return groups(tiles_in(elements)); }
    [[nodiscard]] BuildOptions defines(BuildOptions options = {}) const {
        options.define("GROUP_SIZE", static_cast<int>(group_size)).define("ITEMS", static_cast<int>(items));
        if (max_registers != 0) {
            options.define("LIMITS_REGISTERS").flag("-cl-nv-maxrregcount=" + std::to_string(max_registers));
        }
        return options;
    }
    [[nodiscard]] GroupNeeds group() const noexcept { return {group_size}; }
    void shrink_to(std::size_t limit) noexcept { group_size = limit; }
    [[nodiscard]] Numbers stored() const noexcept { return {group_size, items}; }
};

/// For the portable sort, whose groups each take a chunk of several tiles.
struct ChunkShape {
    std::size_t chunks_per_unit = 0;

    [[nodiscard]] static GroupNeeds group() noexcept { return {1}; }
    [[nodiscard]] Numbers stored() const noexcept { return {chunks_per_unit}; }
};

/// For kernels/algorithm/histogram/histogram.cl.
struct HistogramShape {
    std::size_t group_size = 1;
    /// Those that a work-item loads at a time.
    std::size_t items = 1;
    std::size_t groups_per_unit = 1;
    /// The local memory that a group's copies of the bins may fill.
    std::size_t copies_kib = 0;

    [[nodiscard]] GroupNeeds group() const noexcept { return {group_size}; }
    void shrink_to(std::size_t limit) noexcept { group_size = limit; }
    [[nodiscard]] Numbers stored() const noexcept { return {group_size, items, groups_per_unit, copies_kib}; }
};

/// For kernels/image/color/run.cl, and for the passes of a chain that need no tile.
struct PixelRunShape {
    std::size_t group_size = 1;  ///< A power of two.
    std::size_t run = 1;
    std::size_t pixels_per_vector = 1;  ///< 1 or 4.

    [[nodiscard]] BuildOptions options() const {
        return BuildOptions{}
            .define("GROUP_SIZE", static_cast<int>(group_size))
            .define("RUN", static_cast<int>(run))
            .define("PIXELS", static_cast<int>(pixels_per_vector));
    }
    [[nodiscard]] std::size_t groups(std::size_t pixels) const {
        return divide_rounding_up(pixels, group_size * run * pixels_per_vector);
    }
    [[nodiscard]] Range covering(std::size_t pixels) const {
        return Range::groups(groups(pixels)).local(group_size);
    }
    [[nodiscard]] GroupNeeds group() const noexcept { return {group_size}; }
    void shrink_to(std::size_t limit) noexcept { group_size = limit; }
    [[nodiscard]] Numbers stored() const noexcept { return {group_size, run}; }
};

/// For kernels/image/common/tiling.cl: the pixels of a group's tile, and its work-items, which divide them
/// evenly.
struct Tiling {
    std::size_t columns = 1;
    std::size_t rows = 1;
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
    [[nodiscard]] GroupNeeds group() const noexcept { return {group_columns, group_rows}; }
    void shrink_to(std::size_t limit) noexcept {
        group_columns = std::min(group_columns, limit);
        group_rows = limit / group_columns;
    }
    [[nodiscard]] Numbers stored() const noexcept { return {columns, rows, group_columns, group_rows}; }
};

/// The floats that a work-item of a filter holds in one vector: a pixel's, or those of four.
constexpr std::size_t pixel_channels = 4;
constexpr std::size_t quad_channels = 16;

/// For filters in which each work-item makes a few rows of a few columns by itself.
struct RunShape {
    std::size_t channels = pixel_channels;
    std::size_t columns = 1;
    std::size_t run = 1;  ///< The rows that it holds in registers.
    std::size_t group_columns = 1;
    std::size_t group_rows = 1;

    [[nodiscard]] BuildOptions options(BuildOptions others) const {
        return others.define("CHANNELS", static_cast<int>(channels))
            .define("COLUMNS", static_cast<int>(columns))
            .define("RUN", static_cast<int>(run));
    }
    /// With work-items that make `rows` rows each.
    [[nodiscard]] Range covering(std::size_t width, std::size_t height, std::size_t rows) const {
        const Range items{divide_rounding_up(width, columns), divide_rounding_up(height, rows)};
        return items.local(group_columns, group_rows).rounded_up();
    }
    [[nodiscard]] Range covering(std::size_t width, std::size_t height) const {
        return covering(width, height, run);
    }
    [[nodiscard]] GroupNeeds group() const noexcept { return {group_columns, group_rows}; }
    void shrink_to(std::size_t limit) noexcept {
        group_columns = std::min(group_columns, limit);
        group_rows = limit / group_columns;
        // A group that transposes its runs through local memory is at least as wide as they are long.
        run = columns == 1 ? std::min(run, group_columns) : run;
    }
    [[nodiscard]] Numbers stored() const noexcept { return {run, group_columns, group_rows}; }
};

/// For the filters of a CPU, in which each work-item walks down a tile.
struct CpuTileShape {
    std::size_t columns = 1;
    std::size_t rows = 1;  ///< At each step.
    std::size_t height = 1;

    [[nodiscard]] BuildOptions options(BuildOptions others) const {
        return others.define("CHANNELS", static_cast<int>(quad_channels))
            .define("COLUMNS", static_cast<int>(columns))
            .define("ROWS", static_cast<int>(rows));
    }
    [[nodiscard]] Range covering(std::size_t image_width, std::size_t image_height) const {
        const Range tiles{divide_rounding_up(image_width, columns), divide_rounding_up(image_height, height)};
        return tiles.local(1, 1);
    }
    [[nodiscard]] static GroupNeeds group() noexcept { return {1}; }
    [[nodiscard]] Numbers stored() const noexcept { return {columns, rows, height}; }
};

/// For kernels/image/filter/strip.cl, whose groups walk down a strip of the image.
struct StripShape {
    std::size_t columns = 0;
    std::size_t rows = 0;      ///< At each step.
    std::size_t channels = 0;  ///< For each work-item.
    /// The most rows in a strip. Taller ones read less twice; shorter ones share the work more evenly.
    std::size_t height = 0;

    [[nodiscard]] bool is_none() const noexcept { return columns == 0; }
    [[nodiscard]] GroupNeeds group() const noexcept { return {columns * pixel_channels / channels}; }
    void shrink_to(std::size_t limit) noexcept {
        channels = std::max(channels, pixel_channels / limit);
        columns = limit * channels / pixel_channels;
        rows = std::min(rows, columns);
    }
    [[nodiscard]] Numbers stored() const noexcept { return {columns, rows, channels, height}; }
};

/// With this shape, a separable filter takes two passes instead, and a convolution the kernel for any size.
constexpr StripShape no_strips{};

/// A copy with this shape is left to the driver.
constexpr TileShape by_driver{.group_size = 0, .items = 0};

}  // namespace clkit::detail
