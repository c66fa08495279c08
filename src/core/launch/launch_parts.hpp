// Running one launch as several. A system resets a GPU that drives a display if one launch takes seconds, and
// one driver cannot count the work-items of a very wide launch.
#pragma once

#include <clkit/core/context.hpp>
#include <clkit/core/range.hpp>

#include "core/launch/grid.hpp"

#include <cstddef>
#include <vector>

namespace clkit::detail {

/// For a built-in launch that takes much longer than reading its buffers. A tap is the work of adding one
/// weighted pixel to a sum.
Range with_taps(const Range& range, double taps);

/// The parts of a launch whose program has kernels/launch/parts.cl, or none if it is short enough as it is.
/// Moving a byte counts as one of the `taps`.
std::vector<Grid> builtin_parts(const Context& context, const Grid& grid, double taps);

/// Whether the device's driver would lose work-items of this launch.
bool is_too_wide(const Device& device, const Grid& grid);

/// Parts that are not too wide. They keep the global and local ids, but not the groups' ids or any size.
std::vector<Grid> narrow_parts(const Grid& grid);

}  // namespace clkit::detail
