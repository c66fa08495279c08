// The host's side of kernels/image/filter/strip.cl.
#pragma once

#include "core/builtin/defaults/shapes.hpp"
#include "image/common/filter.hpp"

#include <cstddef>

namespace clkit::detail {

struct StripLaunch {
    Range range;
    std::size_t strip_height;
};

/// For a kernel that keeps the rows of a step in local memory `stages` times, and the pixels beside them
/// once.
bool can_run_strips(const Device& device, const StripShape& shape, std::size_t radius, std::size_t stages);

BuildOptions strip_options(const StripShape& shape, std::size_t radius_x, std::size_t radius_y,
                           Border border);

StripLaunch plan_strips(const FilterImages& images, const StripShape& shape, std::size_t radius_y);

}  // namespace clkit::detail
