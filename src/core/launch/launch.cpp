// Enqueueing one launch whose arguments are checked.
#include "core/driver/status.hpp"
#include "core/launch/argument_check.hpp"
#include "core/launch/binding.hpp"
#include "core/launch/image_arguments.hpp"
#include "core/launch/kernel_state.hpp"
#include "core/launch/launch_parts.hpp"
#include "core/launch/pointers.hpp"
#include "core/runtime/allocation.hpp"
#include "core/runtime/context_state.hpp"
#include "core/runtime/memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace clkit::detail {
namespace {

/// Unlike the other checks, this one can turn out differently for each launch with the same arguments.
void check_unmapped(const Signature& signature, std::span<const Argument> arguments) {
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Region* region = arguments[index].region;
        const Use use = may_write(signature.parameters[index], arguments[index]) ? Use::write : Use::read;
        if (region != nullptr && region->memory && region->memory->blocked_by_mapping(use)) [[unlikely]] {
            Slot{signature, index}.refuse("was given memory that is mapped: destroy its Mapping first");
        }
    }
}

/// An ImageBuffer that is bound as an image has its own way.
void prepare_buffers(const Context& context, const Signature& signature,
                     std::span<const Argument> arguments) {
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Parameter& parameter = signature.parameters[index];
        const Region* region = arguments[index].region;
        if (region != nullptr && region->memory && parameter.kind != Parameter::Kind::image) {
            region->memory->prepare(context, may_write(parameter, arguments[index]) ? Use::write : Use::read);
        }
    }
}

/// PoCL does not keep a sampler alive for the launches that use it.
QueueWatch::Handles samplers_in(std::span<const Argument> arguments) {
    QueueWatch::Handles samplers;
    for (const Argument& argument : arguments) {
        if (argument.kind == Argument::Kind::sampler) {
            samplers.push_back(argument.object->handle);
        }
    }
    return samplers;
}

/// The launch's own event if the context times its work, else nothing.
std::optional<Event> enqueue_grid(const Context& context, const KernelState& state,
                                  const DriverKernel& driver, const Grid& grid,
                                  std::span<const Argument> arguments) {
    const bool has_offset = grid.offset != Sizes{};
    const bool timing = context.options().timing;
    const ContextState& owner = state_of(context);
    OverlapGuard::Lock turn;
    if (state.overlap_guard) {
        turn = state.overlap_guard->before_launch(owner.watch, grid, driver.required_local != Sizes{});
    }
    cl::Event event;
    cl_command_queue queue = state_of(context).admit_command();
    const cl_int status = enqueue_with_room(owner, [&] {
        return clEnqueueNDRangeKernel(queue, driver.kernel(), grid.dimensions,
                                      has_offset ? grid.offset.data() : nullptr, grid.global.data(),
                                      grid.group_size() != 0 ? grid.local.data() : nullptr, 0, nullptr,
                                      timing || owner.watches_every_command ? &event() : nullptr);
    });
    // Only after a failure, because NVIDIA runs larger groups than it reports for a kernel.
    if ((status == CL_INVALID_WORK_GROUP_SIZE || status == CL_OUT_OF_RESOURCES) &&
        grid.group_size() > driver.max_work_group_size) {
        throw ArgumentError{
            fmt::format("Kernel '{}': a group of {} work-items exceeds this kernel's limit of {}",
                        state.signature.name, grid.group_size(), driver.max_work_group_size),
            status};
    }
    check(status, "launch kernel '{}'", state.signature.name);
    if (event() != nullptr) {
        owner.watch->add(event, "kernel", state.signature.name, samplers_in(arguments));
    }
    if (!timing) {
        return std::nullopt;
    }
    if (owner.recorder) {
        owner.recorder->add_launch(state.signature.name, event());
    }
    return adopt_event(context, std::exchange(event(), nullptr));
}

/// None if the launch runs as one.
std::vector<Grid> parts_of(const Context& context, const KernelState& state, const Grid& grid,
                           std::span<const Argument> arguments) {
    if (!state.builtin.runs_in_parts) {
        return is_too_wide(context.device(), grid) ? narrow_parts(grid) : std::vector<Grid>{};
    }
    double taps = grid.taps;
    for (const Argument& argument : arguments) {
        taps = std::max(taps, argument.region != nullptr ? static_cast<double>(argument.region->bytes) : 0);
    }
    return builtin_parts(context, grid, taps);
}

/// The same as enqueue_grid(), with the last part's event if there are several.
std::optional<Event> enqueue_bound(const Context& context, const KernelState& state,
                                   const DriverKernel& driver, const Grid& grid,
                                   std::span<const Argument> arguments) {
    const std::vector<Grid> parts = parts_of(context, state, grid, arguments);
    for (std::size_t index = 0; index + 1 < parts.size(); ++index) {
        enqueue_grid(context, state, driver, parts[index], arguments);
        // A watchdog times all that a driver submits at once.
        check(clFlush(state_of(context).queue()), "start kernel '{}'", state.signature.name);
    }
    return enqueue_grid(context, state, driver, parts.empty() ? grid : parts.back(), arguments);
}

bool needs_guard_zones(const Context& context, const KernelState& state) {
    return context.options().check && state.planner.program() != nullptr;
}

/// For arguments that are not simply their buffers. `entry` is null for the kernel itself.
std::optional<Event> enqueue_through(const PointerJob& job, const KernelState& state,
                                     const DriverKernel* entry, const Grid& grid) {
    const BindingTarget target{state.signature, entry != nullptr ? *entry : state.driver};
    if (entry != nullptr) {
        static_cast<void>(target.check_and_set(job.context, job.arguments));
    }
    std::unique_lock commands{state_of(job.context).command_mutex};
    prepare_buffers(job.context, state.signature, job.arguments);
    Pointers pointers{job, entry != nullptr};
    const ImageArguments images{state.signature, job.arguments};
    std::size_t shift_index = job.arguments.size();
    for (std::size_t index = 0; index < job.arguments.size(); ++index) {
        const Pointers::Pointer& pointer = pointers[index];
        if (cl_mem memory = pointer.memory() != nullptr ? pointer.memory() : images.handle(index)) {
            target.set(index, memory);
        }
        if (entry != nullptr && state.signature.parameters[index].kind == Parameter::Kind::global) {
            target.set(shift_index++, sizeof pointer.shift, &pointer.shift);
        }
    }
    std::optional<Event> timed = enqueue_bound(job.context, state, target.driver, grid, job.arguments);
    images.keep_writes();
    pointers.copy_back();
    commands.unlock();
    pointers.check_guard_zones();
    return timed;
}

std::optional<Event> enqueue_indirectly(const Context& context, KernelState& state, const LaunchPlan& plan,
                                        std::span<const Argument> arguments) {
    LaunchPlanner& planner = state.planner;
    const PointerJob job{context, state.signature, arguments, planner.survey().pointers,
                         needs_guard_zones(context, state)};
    const DriverKernel* entry = plan.padded_entry;
    if (entry == nullptr && job.gains_from_shifts()) {
        entry = planner.entry(context, EntryKind::shifted);
    }
    if (entry != nullptr) {
        try {
            return enqueue_through(job, state, entry,
                                   plan.padded_entry != nullptr ? plan.padded_grid : plan.grid);
        } catch (const ArgumentError&) {
            // Nothing has run. An entry may need more registers or local memory than its kernel does.
            return enqueue_through(job, state, nullptr, plan.grid);
        }
    }
    return enqueue_through(job, state, nullptr, plan.grid);
}

}  // namespace

std::unique_lock<std::recursive_mutex> hold_stored_memory(const Context& context, const Signature& signature,
                                                          std::span<const Argument> arguments) {
    require_not_forked();
    std::unique_lock commands{state_of(context).command_mutex};
    for (std::size_t index = 0; index < std::min(arguments.size(), signature.parameters.size()); ++index) {
        const Region* region = arguments[index].region;
        const Loan* loan = region != nullptr && region->memory ? region->memory->loan() : nullptr;
        if (loan != nullptr && loan->has_ended()) [[unlikely]] {
            Slot{signature, index}.refuse(
                "was set to wrapped memory whose buffer is gone. Keep the buffer or a view of it, or set "
                "another argument");
        }
    }
    return commands;
}

Binding bind_arguments(const Context& context, KernelState& state, std::span<const Argument> arguments) {
    require_not_forked();
    state.stored_binding = {};
    const bool some_are_left = BindingTarget{state.signature, state.driver}.check_and_set(context, arguments);
    return {&state_of(context), some_are_left || needs_guard_zones(context, state)};
}

Event enqueue(const Context& context, KernelState& state, const Range& range,
              std::span<const Argument> arguments, const Binding& binding) {
    check_unmapped(state.signature, arguments);
    const LaunchPlan& plan = state.planner.plan(context, range);
    if (plan.grid.empty()) {
        return {};
    }
    if (binding.is_partial || plan.padded_entry != nullptr) {
        std::optional<Event> timed = enqueue_indirectly(context, state, plan, arguments);
        return timed ? std::move(*timed) : deferred_event(context);
    }
    const std::lock_guard commands{state_of(context).command_mutex};
    prepare_buffers(context, state.signature, arguments);
    std::optional<Event> timed = enqueue_bound(context, state, state.driver, plan.grid, arguments);
    return timed ? std::move(*timed) : deferred_event(context);
}

}  // namespace clkit::detail
