// What the copies of a Kernel share, and the steps of a launch.
#pragma once

#include <clkit/core/kernel.hpp>

#include "core/driver/signature.hpp"
#include "core/launch/launch_plan.hpp"
#include "core/launch/overlap_guard.hpp"
#include "core/launch/stored_arguments.hpp"

#include <cstdint>
#include <mutex>

namespace clkit::detail {

/// What a launch must still know once its arguments are checked and given to the driver.
struct Binding {
    const ContextState* context = nullptr;
    /// Each launch must still find some arguments their memory.
    bool is_partial = false;
};

/// What the kernels of one built-in program have in common.
struct BuiltinTraits {
    /// The lowest of their limits.
    std::size_t group_limit = SIZE_MAX;
    /// They have kernels/launch/parts.cl at work.
    bool runs_in_parts = false;
};

struct KernelState {
    /// `source` is null for a built-in kernel.
    KernelState(const cl::Program& built, const Device& device, Signature declared,
                std::shared_ptr<UserProgram> source);

    Signature signature;
    DriverKernel driver;
    /// Null unless the driver needs it.
    std::shared_ptr<OverlapGuard> overlap_guard;
    /// Set before a built-in kernel is shared.
    BuiltinTraits builtin;

    /// Held from the first `clSetKernelArg` to the enqueue, and for the members below.
    std::mutex mutex;
    StoredArguments stored;
    /// Has a context while the driver holds the stored arguments, so that launch() need not bind them again.
    Binding stored_binding;
    LaunchPlanner planner;
};

/// Locks the queue, which keeps wrapped memory from going back to its owner.
/// @throws ArgumentError if some already has.
[[nodiscard]] std::unique_lock<std::recursive_mutex> hold_stored_memory(const Context& context,
                                                                        const Signature& signature,
                                                                        std::span<const Argument> arguments);

/// Checks the arguments and gives them to the driver. The caller holds the kernel's mutex until enqueue().
Binding bind_arguments(const Context& context, KernelState& state, std::span<const Argument> arguments);

Event enqueue(const Context& context, KernelState& state, const Range& range,
              std::span<const Argument> arguments, const Binding& binding);

}  // namespace clkit::detail
