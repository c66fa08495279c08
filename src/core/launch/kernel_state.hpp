// What the copies of a Kernel share, and the steps of a launch.
#pragma once

#include <clkit/core/kernel.hpp>

#include "core/driver/cl_api.hpp"
#include "core/driver/signature.hpp"
#include "core/launch/grid.hpp"
#include "core/launch/overlap_guard.hpp"
#include "core/launch/stored_arguments.hpp"

#include <mutex>

namespace clkit::detail {

/// What a launch must still know once its arguments are checked and given to the driver.
struct Binding {
    const ContextState* context = nullptr;
    bool needs_stand_ins = false;
};

struct KernelState {
    KernelState(cl_program built, const Device& device, Signature declared);

    Signature signature;
    /// For clone(). Intel's runtime refuses a program that only its kernels still hold.
    cl::Program program;
    cl::Kernel kernel;
    Sizes required_local{};
    std::size_t max_work_group_size = 0;
    std::size_t preferred_work_group_multiple = 0;
    /// The local memory that the kernel's own variables take.
    std::uint64_t own_local_bytes = 0;
    /// Null unless the driver needs it.
    std::shared_ptr<OverlapGuard> overlap_guard;

    /// Held from the first `clSetKernelArg` to the enqueue, and for the members below.
    std::mutex mutex;
    StoredArguments stored;
    /// Has a context while the driver holds the stored arguments, so that launch() need not bind them again.
    Binding stored_binding;
    /// Most kernels are launched with the same range again and again.
    RangeSpec last_range;
    Grid last_grid;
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
