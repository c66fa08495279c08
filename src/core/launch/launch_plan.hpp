// How one kernel runs a range: in which groups, and whether through an entry kernel.
#pragma once

#include <clkit/core/context.hpp>
#include <clkit/core/range.hpp>

#include "core/launch/user_program.hpp"
#include "core/support/internals.hpp"

#include <array>
#include <memory>
#include <optional>

namespace clkit::detail {

struct LaunchPlan {
    /// For the kernel itself, and for its shifted entry.
    Grid grid;
    /// Null unless padding pays.
    const DriverKernel* padded_entry = nullptr;
    Grid padded_grid;
};

/// Its caller holds the kernel's mutex.
class LaunchPlanner {
public:
    /// `program` is null for a built-in kernel, which runs as it is told to.
    LaunchPlanner(const Signature& signature, const DriverKernel& kernel,
                  std::shared_ptr<UserProgram> program)
        : signature_{signature}, kernel_{kernel}, program_{std::move(program)} {}
    LaunchPlanner(const LaunchPlanner&) = delete;
    LaunchPlanner& operator=(const LaunchPlanner&) = delete;

    /// @throws ArgumentError that names the kernel and the limit.
    const LaunchPlan& plan(const Context& context, const Range& range) {
        // Most kernels are launched with the same range again and again.
        if (Internals::spec(range) != last_range_) {
            last_plan_ = make_plan(context, range);
            last_range_ = Internals::spec(range);
        }
        return last_plan_;
    }

    /// Null if there is none. It may have to be built.
    const DriverKernel* entry(const Context& context, EntryKind kind);
    const KernelSurvey& survey();

    [[nodiscard]] const std::shared_ptr<UserProgram>& program() const noexcept { return program_; }

private:
    struct Entry {
        bool was_sought = false;
        std::optional<DriverKernel> kernel;
    };

    LaunchPlan make_plan(const Context& context, const Range& range);
    std::size_t private_limit(const Device& device);

    const Signature& signature_;
    const DriverKernel& kernel_;
    std::shared_ptr<UserProgram> program_;
    std::optional<KernelSurvey> survey_;
    std::size_t private_limit_ = 0;  ///< 0 until it is needed.
    std::array<Entry, entry_kind_count> entries_;
    RangeSpec last_range_;
    LaunchPlan last_plan_;
};

}  // namespace clkit::detail
