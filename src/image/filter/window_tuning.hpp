// The measured choices behind filters that are not separable.
#pragma once

#include "image/filter/shape_tuning.hpp"
#include "image/filter/window.hpp"

#include <cstddef>

namespace clkit::detail {

inline StripShape window_strips(const Context& context, std::string_view name, std::size_t radius,
                                const Numbers& standard, std::initializer_list<Numbers> candidates) {
    return strip_shape(tuned(context, name, standard, candidates, [&](const Numbers& other) {
        return can_run_strips(context.device(), other, radius, 1);
    }));
}

/// For kernels/image/filter/window.cl. The portable shapes fit a group of 64.
inline WindowShape window_shape(const Context& context, std::size_t radius) {
    const KernelPath path = kernel_path(context);
    if (path == KernelPath::cpu) {
        return tuned_cpu_tile(context, "window.tile", {512, 4, 128},
                              {{256, 4, 128}, {512, 2, 128}, {2048, 4, 32}});
    }
    const bool is_nvidia = path == KernelPath::nvidia;
    if (radius == 1) {
        return tuned_runs(context, "window.radius1", {4, is_nvidia ? 64U : 32U, 2},
                          {{2, 64, 2}, {4, 16, 8}, {4, 64, 4}, {8, 64, 1}});
    }
    const std::size_t columns = is_nvidia ? 128 : 64;
    if (radius > 4) {
        return window_strips(context, "window.radius7", radius, {columns, 2, 4, 128},
                             {{32, 2, 4, 128}, {128, 2, 4, 128}});
    }
    // Memory is the limit at a radius of 2, and it is fastest when short strips sweep the image in order.
    return window_strips(context, radius == 2 ? "window.radius2" : "window.radius4", radius,
                         radius == 2 && is_nvidia ? Numbers{128, 8, 4, 12} : Numbers{columns, 4, 4, 128},
                         {{32, 4, 4, 128}, {64, 2, 4, 128}, {128, 4, 4, 128}, {128, 4, 4, 16}});
}

/// The 5x5 median remembers too much for a GPU to hold four channels of it.
inline WindowShape median_shape(const Context& context, std::size_t radius) {
    const KernelPath path = kernel_path(context);
    if (radius == 1 || path == KernelPath::cpu) {
        return window_shape(context, radius);
    }
    return window_strips(context, "window.median5", radius,
                         {path == KernelPath::nvidia ? 64U : 32U, 4, 2, 128},
                         {{32, 4, 1, 128}, {64, 2, 1, 128}, {64, 4, 2, 128}});
}

/// Up to this radius, a convolution is unrolled, and its weights fit every device's limit on arguments.
constexpr std::size_t max_unrolled_radius = 7;

/// For kernels/image/filter/convolve_runs.cl.
inline RunShape convolution_run_shape(const Context& context) {
    if (kernel_path(context) == KernelPath::cpu) {
        return {.channels = quad_channels, .columns = 4, .run = 8, .group_columns = 32, .group_rows = 1};
    }
    return tuned_runs(context, "window.large", {8, 32, 2}, {{4, 32, 2}, {4, 16, 8}, {8, 64, 1}, {8, 32, 8}});
}

/// For kernels/image/filter/bilateral.cl.
inline RunShape bilateral_run_shape(const Context& context) {
    if (kernel_path(context) == KernelPath::cpu) {
        return {.channels = quad_channels, .columns = 16, .run = 2, .group_columns = 16, .group_rows = 1};
    }
    return tuned_runs(context, "window.bilateral", {4, 32, 2},
                      {{1, 16, 8}, {2, 32, 2}, {2, 32, 8}, {4, 16, 8}});
}

}  // namespace clkit::detail
