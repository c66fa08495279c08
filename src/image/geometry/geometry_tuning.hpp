// The measured choices behind resizing, rearranging and warping.
#pragma once

#include "core/builtin/tuning.hpp"
#include "image/common/tiling.hpp"

namespace clkit::detail {

/// The numbers are the members of a Tiling.
inline Tiling tuned_tiling(const Context& context, std::string_view name, const Numbers& standard,
                           std::initializer_list<Numbers> candidates) {
    const auto [columns, rows, group_columns, group_rows] =
        tuned(context, name, standard, candidates, [&](const Numbers& other) {
            return can_run_group(context.device(), {other[2], other[3]});
        });
    return {columns, rows, group_columns, group_rows};
}

/// For kernels that read along rows.
inline Tiling row_tiling(const Context& context) {
    const KernelPath path = kernel_path(context);
    if (path == KernelPath::cpu) {
        return {4096, 8};
    }
    return tuned_tiling(context, "geometry.rows",
                        path == KernelPath::nvidia ? Numbers{256, 1, 256, 1} : Numbers{64, 1, 64, 1},
                        {{64, 4, 64, 1}, {128, 1, 128, 1}, {128, 4, 128, 1}, {32, 4, 32, 4}});
}

/// For quarter turns, which read down columns.
inline Tiling turn_tiling(const Context& context) {
    constexpr std::string_view name = "geometry.turns";
    const KernelPath path = kernel_path(context);
    if (path == KernelPath::cpu) {
        return tuned_tiling(context, name, {32, 128, 1, 1}, {{8, 256, 1, 1}, {16, 64, 1, 1}, {64, 64, 1, 1}});
    }
    return tuned_tiling(context, name,
                        path == KernelPath::nvidia ? Numbers{8, 32, 8, 32} : Numbers{8, 8, 8, 8},
                        {{4, 16, 4, 16}, {8, 16, 8, 16}, {16, 16, 16, 8}, {16, 16, 8, 8}});
}

inline Tiling warp_tiling(const Context& context) {
    constexpr std::string_view name = "geometry.warp";
    const KernelPath path = kernel_path(context);
    if (path == KernelPath::cpu) {
        return tuned_tiling(context, name, {128, 32, 1, 1},
                            {{32, 32, 1, 1}, {64, 64, 1, 1}, {512, 16, 1, 1}});
    }
    return tuned_tiling(context, name,
                        path == KernelPath::nvidia ? Numbers{16, 16, 16, 8} : Numbers{8, 8, 8, 8},
                        {{16, 4, 16, 4}, {16, 8, 16, 8}, {16, 16, 16, 8}, {16, 16, 8, 8}});
}

/// For a resize that is done as a warp.
inline Tiling stretch_tiling(const Context& context, bool enlarges) {
    return kernel_path(context) == KernelPath::nvidia && enlarges ? Tiling{128, 4, 128, 1}
                                                                  : row_tiling(context);
}

/// A CPU reads a weight from a table faster than it works one out.
inline bool stretches_bilinearly(KernelPath path) {
    return path != KernelPath::cpu;
}

struct ResizeTuning {
    /// For kernels/image/geometry/resize_lines.cl. A tile is narrower where its line would not fit.
    Tiling lines;
    int line_length;
    /// Up to this many taps get a kernel of their own, with unrolled loops.
    int max_unrolled_taps;
};

/// `shrinkage` is the number of source columns for each new one.
inline ResizeTuning resize_tuning(KernelPath path, double shrinkage) {
    switch (path) {
        case KernelPath::nvidia:
            return shrinkage < 1   ? ResizeTuning{{128, 16, 32, 8}, 80, 12}
                   : shrinkage < 4 ? ResizeTuning{{128, 4, 32, 4}, 160, 12}
                                   : ResizeTuning{{128, 4, 64, 4}, 288, 0};
        case KernelPath::cpu: return {{2048, 16}, 1024, 6};
        default: return {{64, 4, 16, 4}, 160, 0};
    }
}

/// Narrower tiles spend more on their margins than two passes would cost.
constexpr std::size_t min_resize_tile_columns = 8;

/// The most taps that a work-item adds up at once, which bounds its rounding error and its time.
constexpr int max_resize_taps = 1024;

constexpr std::size_t resize_table_group_size = 64;

}  // namespace clkit::detail
