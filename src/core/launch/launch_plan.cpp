#include "core/launch/launch_plan.hpp"

#include <clkit/core/error.hpp>

#include "core/driver/quirks.hpp"
#include "core/launch/group_choice.hpp"
#include "core/launch/launch_parts.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clkit::detail {

const KernelSurvey& LaunchPlanner::survey() {
    return survey_ ? *survey_
                   : survey_.emplace(program_ ? program_->survey(signature_.name) : KernelSurvey{});
}

const DriverKernel* LaunchPlanner::entry(const Context& context, EntryKind kind) {
    Entry& entry = entries_.at(static_cast<std::size_t>(kind));
    if (program_ && !entry.was_sought) {
        entry.kernel = program_->entry(context, kind, signature_);
        entry.was_sought = true;
        // OpenCL lets a driver lose the local variables of a kernel that another calls, as Oclgrind does.
        if (entry.kernel && entry.kernel->own_local_bytes < kernel_.own_local_bytes) {
            entry.kernel.reset();
        }
    }
    return entry.kernel ? &*entry.kernel : nullptr;
}

std::size_t LaunchPlanner::private_limit(const Device& device) {
    // Half of the smallest stack that Linux usually gives a thread.
    constexpr double stack_bytes = 1 << 20;
    // Without a source: an eighth of the usual 8 MiB for each work-item, which still fills a vector.
    constexpr std::size_t blind_limit = 8;
    if (private_limit_ != 0) {
        return private_limit_;
    }
    private_limit_ = kernel_.max_work_group_size;
    if (quirks::keeps_groups_on_the_stack(device)) {
        const std::optional<double> bytes = program_->private_bytes(signature_.name);
        const double fitting = bytes ? stack_bytes / std::max(*bytes, 1.0) : blind_limit;
        private_limit_ =
            static_cast<std::size_t>(std::clamp(fitting, 1.0, static_cast<double>(private_limit_)));
    }
    return private_limit_;
}

LaunchPlan LaunchPlanner::make_plan(const Context& context, const Range& range) {
    LaunchPlan plan;
    plan.grid = resolve_grid(range, signature_.name, kernel_.required_local, context.device());
    const bool runs_in_parts = program_ && !plan.grid.empty() && is_too_wide(context.device(), plan.grid);
    if (runs_in_parts && survey().reads_extent) {
        throw ArgumentError{
            fmt::format("Kernel '{}': this driver runs fewer than 2^32 work-items along an axis. Spread the "
                        "range over two axes, or let the kernel's source use only get_global_id() and "
                        "get_local_id(), so that it can run in parts",
                        signature_.name)};
    }
    if (!program_ || runs_in_parts || plan.grid.empty() || plan.grid.group_size() != 0) {
        return plan;
    }
    const GroupChoice choice = choose_group(context.device(), kernel_, plan.grid.global,
                                            private_limit(context.device()), survey().cooperates);
    plan.grid.local = choice.exact;
    if (const std::optional<Grid> padded =
            choice.padded ? padded_grid(plan.grid, *choice.padded, choice.padded_axis) : std::nullopt;
        padded && !is_too_wide(context.device(), *padded)) {
        plan.padded_grid = *padded;
        plan.padded_entry = entry(context, padded_along(choice.padded_axis));
    }
    return plan;
}

}  // namespace clkit::detail
