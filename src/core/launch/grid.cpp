#include "core/launch/grid.hpp"

#include <clkit/core/error.hpp>

#include "core/driver/device_facts.hpp"
#include "core/support/internals.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <limits>
#include <span>

namespace clkit::detail {
namespace {

template <class... Values>
[[noreturn]] void refuse(const std::string& kernel, fmt::format_string<const Values&...> reason,
                         const Values&... values) {
    throw ArgumentError{fmt::format("Kernel '{}': {}", kernel, fmt::format(reason, values...))};
}

std::string spell(const Sizes& sizes, std::size_t dimensions = 3) {
    return fmt::to_string(fmt::join(std::span{sizes}.first(dimensions), "x"));
}

void check_dimensions(const Extent& extent, const RangeSpec& spec, const std::string& kernel,
                      const char* what) {
    if (extent.dimensions != 0 && extent.dimensions != spec.global.dimensions) {
        refuse(kernel, "the range has {} dimensions, but its {} has {}", spec.global.dimensions, what,
               extent.dimensions);
    }
}

Sizes choose_local(const RangeSpec& spec, const std::string& kernel, const Sizes& required,
                   const DeviceLimits& limits) {
    const bool is_required = required[0] != 0;
    if (spec.local.dimensions == 0 && !is_required) {
        if (spec.counts_groups || spec.rounds_up) {
            refuse(kernel, "{} needs a work-group size: add local() to the range",
                   spec.counts_groups ? "Range::groups()" : "rounded_up()");
        }
        return {};
    }
    const Sizes& local = spec.local.dimensions != 0 ? spec.local.sizes : required;
    const unsigned dimensions = spec.global.dimensions;
    if (is_required && local != required) {
        refuse(kernel, "the local size is {}, but its reqd_work_group_size is {}", spell(local, dimensions),
               spell(required));
    }
    for (unsigned axis = 0; axis < local.size(); ++axis) {
        if (axis >= dimensions && local[axis] != 1) {
            refuse(kernel, "the range has {} dimensions, but its reqd_work_group_size is {}", dimensions,
                   spell(required));
        }
        if (local[axis] == 0 || local[axis] > limits.max_work_item_sizes[axis]) {
            refuse(kernel, "the local size {} must lie between 1 and the device's limit of {}",
                   spell(local, dimensions), spell(limits.max_work_item_sizes, dimensions));
        }
    }
    if (local[0] * local[1] * local[2] > limits.max_work_group_size) {
        refuse(kernel, "the local size {} exceeds the device's limit of {} work-items in a group",
               spell(local, dimensions), limits.max_work_group_size);
    }
    return local;
}

}  // namespace

Grid resolve_grid(const Range& range, const std::string& kernel, const Sizes& required_local,
                  const Device& device) {
    const RangeSpec& spec = Internals::spec(range);
    const DeviceFacts& facts = Internals::facts(device);
    check_dimensions(spec.local, spec, kernel, "local size");
    check_dimensions(spec.offset, spec, kernel, "offset");
    Grid grid{spec.global.dimensions, spec.global.sizes,
              choose_local(spec, kernel, required_local, facts.limits), spec.offset.sizes, spec.taps};
    if (grid.empty()) {
        return grid;
    }

    const std::size_t max_id = facts.address_bits == 32 ? std::numeric_limits<std::uint32_t>::max()
                                                        : std::numeric_limits<std::size_t>::max();
    std::size_t items_so_far = 1;
    for (unsigned axis = 0; axis < grid.dimensions; ++axis) {
        const std::size_t count = grid.global[axis];
        const std::size_t step = std::max<std::size_t>(grid.local[axis], 1);
        const bool is_ragged = !spec.counts_groups && count % step != 0;
        if (is_ragged && !spec.rounds_up) {
            refuse(kernel,
                   "the global size {} is not a multiple of the local size {}. Use rounded_up() and let the "
                   "kernel ignore the extra work-items, or another local size",
                   spell(spec.global.sizes, grid.dimensions), spell(grid.local, grid.dimensions));
        }
        const std::size_t steps = spec.counts_groups ? count : count / step + (is_ragged ? 1 : 0);
        if (steps > Range::max_items / step / items_so_far) {
            refuse(kernel,
                   "the range of {}{} exceeds the limit of {} work-items. Did a subtraction wrap around?",
                   spell(spec.global.sizes, grid.dimensions), spec.counts_groups ? " groups" : "",
                   Range::max_items);
        }
        if (grid.offset[axis] > max_id || steps > (max_id - grid.offset[axis]) / step ||
            steps * step > max_id / items_so_far) {
            refuse(kernel, "the range and its offset exceed the device's limit of {} work-items", max_id);
        }
        grid.global[axis] = steps * step;
        items_so_far *= grid.global[axis];
    }
    // Drivers count groups in 32 bits.
    constexpr std::size_t max_groups = std::numeric_limits<std::uint32_t>::max();
    if (grid.group_size() != 0 && items_so_far / grid.group_size() > max_groups) {
        refuse(kernel, "the range has {} work-groups, but the limit is {}", items_so_far / grid.group_size(),
               max_groups);
    }
    return grid;
}

}  // namespace clkit::detail
