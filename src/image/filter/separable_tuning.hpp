// The measured choices behind separable filters.
#pragma once

#include "image/filter/shape_tuning.hpp"

#include <cstddef>
#include <optional>

namespace clkit::detail {

/// For kernels/image/filter/separable_tiles.cl.
inline CpuTileShape separable_tile_shape(const Context& context) {
    return tuned_cpu_tile(context, "blur.tile", {512, 8, 128},
                          {{256, 4, 128}, {256, 8, 128}, {512, 4, 128}, {1024, 4, 64}, {1024, 8, 64}});
}

constexpr int max_tile_radius = 128;

/// For kernels/image/filter/separable_passes.cl.
inline RunShape separable_run_shape(const Context& context) {
    return tuned_runs(context, "blur.passes", {8, 32, 2},
                      {{4, 32, 2}, {4, 16, 16}, {8, 8, 8}, {8, 64, 1}, {8, 32, 8}});
}

/// For kernels/image/filter/finish_pass.cl.
constexpr std::size_t finish_group_size = 64;

/// Up to this radius, one pass that visits every tap beats two passes of constant cost.
constexpr int max_tapped_box_radius(KernelPath path) {
    return path == KernelPath::cpu ? 20 : 24;
}

/// For kernels/image/filter/box_passes.cl, whose groups have one row.
constexpr RunShape box_run_shape(KernelPath path) {
    if (path == KernelPath::cpu) {
        return {.columns = 256, .run = 8, .group_columns = 1, .group_rows = 1};
    }
    return {.run = 8, .group_columns = 64, .group_rows = 1};
}

constexpr Numbers no_strips{0};

/// A filter that `finishes` its sums saves a pass if each work-item has all four channels.
constexpr Numbers standard_separable_strips(KernelPath path, std::size_t radius, bool finishes) {
    if (path == KernelPath::nvidia) {
        if (radius <= 1) {
            return {128, 4, 4, 64};
        }
        if (radius <= (finishes ? 12 : 8)) {
            return {128, 4, 4, 256};
        }
        if (radius <= 24) {
            return {64, 8, 2, 336};
        }
        return radius <= 48 ? Numbers{64, 8, 1, 1080} : no_strips;
    }
    // These fit a group of 64 and 16 KiB of local memory.
    if (radius <= 6) {
        return {64, 4, 4, 128};
    }
    return radius <= 12 ? Numbers{32, 8, 2, 256} : no_strips;
}

/// Nothing when the radius is too large for one pass.
inline std::optional<StripShape> separable_strip_shape(const Context& context, std::size_t radius,
                                                       bool finishes) {
    Numbers shape = standard_separable_strips(kernel_path(context), radius, finishes);
    const bool finishes_in_pass = finishes && strip_shape(shape).channels == pixel_channels;
    const auto can_run = [&](const Numbers& other) {
        return (!finishes_in_pass || strip_shape(other).channels == pixel_channels) &&
               (other == no_strips || can_run_strips(context.device(), other, radius, 2));
    };
    if (radius <= 6) {
        shape = tuned(context, radius <= 3 ? "blur.radius3" : "blur.radius6", shape,
                      {{32, 4, 4, 128}, {64, 8, 4, 128}, {128, 2, 4, 128}, {128, 4, 4, 128}, {64, 4, 2, 128}},
                      can_run);
    } else if (radius <= 12) {
        shape = tuned(context, "blur.radius12", shape,
                      {no_strips, {64, 4, 4, 256}, {64, 8, 2, 256}, {32, 8, 1, 256}}, can_run);
    } else if (radius <= 24) {
        shape =
            tuned(context, "blur.radius24", shape, {no_strips, {64, 8, 2, 336}, {32, 8, 1, 336}}, can_run);
    }
    return shape == no_strips ? std::nullopt : std::optional{strip_shape(shape)};
}

}  // namespace clkit::detail
