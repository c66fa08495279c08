#include "core/launch/group_choice.hpp"

#include <algorithm>
#include <bit>

namespace clkit::detail {
namespace {

/// What makes a group size good on one kind of device.
struct GroupRule {
    std::size_t best_items;
    std::size_t least_items;  ///< Smaller groups take too long to start.
    std::size_t least_width;  ///< Narrower groups waste most of each cache line or vector.
    /// Up to this many groups take so little time that their size is not worth a second build.
    std::size_t few_groups_per_unit;
};

/// A GPU starts a small group no faster than a large one.
constexpr GroupRule parallel_rule{
    .best_items = 256, .least_items = 232, .least_width = 32, .few_groups_per_unit = 4};
constexpr GroupRule serial_rule{
    .best_items = 1024, .least_items = 64, .least_width = 16, .few_groups_per_unit = 4096};

std::size_t items_in(const Sizes& sizes) {
    return sizes[0] * sizes[1] * sizes[2];
}

std::size_t divide_up(std::size_t count, std::size_t step) {
    return (count + step - 1) / step;
}

std::size_t largest_divisor(std::size_t count, std::size_t limit) {
    std::size_t divisor = std::min(count, limit);
    while (count % divisor != 0) {
        --divisor;
    }
    return divisor;
}

class GroupSearch {
public:
    GroupSearch(const Sizes& global, const Sizes& max_sizes, const GroupRule& rule, std::size_t limit)
        : global_{global}, max_sizes_{max_sizes}, rule_{rule}, limit_{std::min(limit, rule.best_items)} {}

    [[nodiscard]] bool is_wide(const Sizes& local) const {
        return local[0] >= std::min({global_[0], rule_.least_width, limit_});
    }

    [[nodiscard]] bool is_good(const Sizes& local) const {
        // A kernel with a low limit cannot do better than half of it.
        return items_in(local) >= (limit_ >= rule_.least_items ? rule_.least_items : limit_ / 2) &&
               is_wide(local);
    }

    /// The widest good group that divides the range, or else the largest.
    [[nodiscard]] Sizes exact() const {
        Sizes best{1, 1, 1};
        for (std::size_t room = std::min(limit_, max_sizes_[0]); room > 0;) {
            Sizes local{largest_divisor(global_[0], room), 1, 1};
            for (const unsigned axis : {1U, 2U}) {
                local[axis] =
                    largest_divisor(global_[axis], std::min(limit_ / items_in(local), max_sizes_[axis]));
            }
            if (is_good(local)) {
                return local;
            }
            best = items_in(local) > items_in(best) ? local : best;
            room = local[0] - 1;
        }
        return best;
    }

    /// Takes whole axes while they fit `items`, and splits the first that does not evenly.
    [[nodiscard]] GroupChoice padded(std::size_t items, std::size_t lanes) const {
        Sizes local{1, 1, 1};
        for (unsigned axis = 0; axis < local.size(); ++axis) {
            const std::size_t room = std::min(std::min(items, limit_) / items_in(local), max_sizes_[axis]);
            const std::size_t parts = divide_up(global_[axis], room);
            const std::size_t step = axis == 0 && parts > 1 ? lanes : 1;
            local[axis] = std::min(divide_up(divide_up(global_[axis], parts), step) * step, room);
            if (global_[axis] % local[axis] != 0) {
                return {.padded = local, .padded_axis = axis};
            }
        }
        return {.exact = local, .padded = std::nullopt};
    }

private:
    Sizes global_;
    Sizes max_sizes_;
    GroupRule rule_;
    std::size_t limit_;
};

}  // namespace

GroupChoice choose_group(const Device& device, const DriverKernel& kernel, const Sizes& global,
                         std::size_t private_limit, bool cooperates) {
    const DeviceLimits& limits = device.limits();
    const bool is_serial = device.type() == DeviceType::cpu;
    const GroupRule& rule = is_serial ? serial_rule : parallel_rule;
    const std::size_t items = items_in(global);
    const std::size_t few_groups = rule.few_groups_per_unit * limits.compute_units;
    const bool driver_may_choose = private_limit >= std::min(kernel.max_work_group_size, items);
    if (driver_may_choose && (cooperates || items <= few_groups)) {
        return {};
    }

    // Small ranges get small groups, so that every compute unit has some.
    constexpr std::size_t groups_per_unit = 2;
    const std::size_t lanes = std::max<std::size_t>(kernel.preferred_work_group_multiple, 1);
    const std::size_t share =
        std::max(std::bit_floor(items / (groups_per_unit * limits.compute_units)), lanes);
    const GroupSearch search{
        global, limits.max_work_item_sizes, rule,
        std::min({kernel.max_work_group_size, private_limit, driver_may_choose ? items : share})};
    const Sizes exact = search.exact();
    const bool are_few = (search.is_wide(exact) ? items / items_in(exact) : items) <= few_groups;
    if (cooperates || are_few || search.is_good(exact)) {
        // A CPU's driver knows best how to share a range among its threads.
        return {.exact = driver_may_choose && (are_few || is_serial) ? Sizes{} : exact,
                .padded = std::nullopt};
    }
    GroupChoice choice = search.padded(share, lanes);
    if (choice.padded) {
        choice.exact = driver_may_choose ? Sizes{} : exact;
    }
    return choice;
}

}  // namespace clkit::detail
