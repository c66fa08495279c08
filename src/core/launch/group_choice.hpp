// The work-group size of a range that names none.
#pragma once

#include <clkit/core/device.hpp>

#include "core/launch/driver_kernel.hpp"
#include "core/launch/grid.hpp"

#include <optional>

namespace clkit::detail {

struct GroupChoice {
    /// Divides the range, or is zeros when the driver decides.
    Sizes exact{};
    /// Much faster, but along `padded_axis` it does not divide the range.
    std::optional<Sizes> padded;
    unsigned padded_axis = 0;
};

/// `private_limit` is the most work-items whose private memory fits one group. A kernel that `cooperates` may
/// depend on the size of its groups, which it therefore gets from the driver if it can.
GroupChoice choose_group(const Device& device, const DriverKernel& kernel, const Sizes& global,
                         std::size_t private_limit, bool cooperates);

}  // namespace clkit::detail
