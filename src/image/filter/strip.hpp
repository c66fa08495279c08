// The host's side of kernels/image/filter/strip.cl.
#pragma once

#include "image/common/filter.hpp"

#include <cstddef>

namespace clkit::detail {

struct StripShape {
    int columns;
    int rows;      ///< At each step.
    int channels;  ///< For each work-item.
    /// The most rows in a strip. Taller ones read less twice; shorter ones share the work more evenly.
    std::size_t height;
};

struct StripLaunch {
    BuildOptions options;
    Range range;
    std::size_t strip_height;
};

StripLaunch plan_strips(const FilterImages& images, const StripShape& shape, std::size_t radius_x,
                        std::size_t radius_y, Border border);

}  // namespace clkit::detail
