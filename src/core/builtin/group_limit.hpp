// A driver may allow a kernel smaller groups than the device has, as those of Mali and Apple do when it takes
// many registers. That shows only after the build, so a built-in kernel that does not fit is built again.
#pragma once

#include <clkit/core/kernel.hpp>

#include <bit>
#include <cstddef>

namespace clkit::detail {

/// The most work-items that every kernel of this built-in kernel's program can have in a group.
std::size_t group_limit(const Kernel& kernel) noexcept;

/// For a kernel that runs in groups of any size.
inline std::size_t fitting_group(const Kernel& kernel, std::size_t wanted) noexcept {
    return wanted <= group_limit(kernel) ? wanted : std::bit_floor(group_limit(kernel));
}

/// At least `items` work-items for such a kernel.
inline Range in_fitting_groups(const Kernel& kernel, std::size_t items, std::size_t wanted) {
    return Range{items}.local(fitting_group(kernel, wanted)).rounded_up();
}

/// Shrinks `shape` until the kernel that `build` makes for it can run, and returns that.
template <class Shape, class Build>
Kernel fitted_kernel(Shape& shape, const Build& build) {
    for (;;) {
        Kernel kernel = build(shape);
        if (shape.group().items() <= group_limit(kernel)) {
            return kernel;
        }
        shape.shrink_to(std::bit_floor(group_limit(kernel)));
    }
}

}  // namespace clkit::detail
