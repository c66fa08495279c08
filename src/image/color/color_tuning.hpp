// The measured choices behind per-pixel steps and statistics.
#pragma once

#include "core/builtin/builtin.hpp"
#include "core/builtin/tuning.hpp"

#include <cstddef>

namespace clkit::detail {

/// For the kernels that include kernels/image/color/run.cl.
struct PixelRunShape {
    std::size_t group_size;  ///< A power of two.
    std::size_t run;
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
};

/// The numbers are the group size and the run.
inline PixelRunShape tuned_pixel_run(const Context& context, std::string_view name, const Numbers& standard,
                                     std::initializer_list<Numbers> candidates) {
    const Numbers shape = tuned(context, name, standard, candidates, [&](const Numbers& other) {
        return can_run_group(context.device(), {other[0]});
    });
    return {shape[0], shape[1]};
}

inline PixelRunShape chain_shape(const Context& context) {
    const KernelPath path = kernel_path(context);
    if (path == KernelPath::cpu) {
        return {1, 4096, 4};
    }
    // A user's expression may need so many registers that a larger group could not start.
    return tuned_pixel_run(context, "color.steps",
                           path == KernelPath::nvidia ? Numbers{128, 2} : Numbers{64, 1},
                           {{64, 2}, {64, 4}, {128, 1}, {128, 2}});
}

/// A longer run adds up more rounding error. It is not tuned, since that would change the results' bits.
inline PixelRunShape moments_shape(KernelPath path) {
    switch (path) {
        case KernelPath::nvidia: return {256, 128};
        case KernelPath::cpu: return {1, 2048, 4};
        default: return {64, 128};
    }
}

inline PixelRunShape histogram_shape(const Context& context) {
    const KernelPath path = kernel_path(context);
    if (path == KernelPath::cpu) {
        return {1, 65536, 4};
    }
    return tuned_pixel_run(context, "color.histogram",
                           path == KernelPath::nvidia ? Numbers{512, 128} : Numbers{64, 256},
                           {{128, 64}, {128, 256}, {256, 32}, {256, 128}});
}

}  // namespace clkit::detail
