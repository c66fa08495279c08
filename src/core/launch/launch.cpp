// One launch: checking and binding its arguments, then enqueueing it.
#include "core/driver/status.hpp"
#include "core/launch/argument_check.hpp"
#include "core/launch/kernel_state.hpp"
#include "core/launch/stand_ins.hpp"
#include "core/runtime/allocation.hpp"
#include "core/runtime/context_state.hpp"
#include "core/runtime/memory.hpp"

#include <fmt/format.h>

#include <utility>

namespace clkit::detail {
namespace {

void check_count(const Signature& signature, std::size_t given) {
    const std::size_t wanted = signature.parameters.size();
    if (given != wanted) [[unlikely]] {
        throw ArgumentError{fmt::format(
            "Kernel '{}' takes {}{}, but was given {}{}: {}", signature.name, wanted,
            wanted == 1 ? " argument" : " arguments", given,
            given < wanted ? fmt::format(", so '{}' is missing", signature.parameters[given].name) : "",
            signature.declaration())};
    }
}

void set_argument(const KernelState& state, std::size_t index, std::size_t size, const void* value) {
    const cl_int status = clSetKernelArg(state.kernel(), static_cast<cl_uint>(index), size, value);
    if (status != CL_SUCCESS) [[unlikely]] {
        check_not_exhausted(status, fmt::format("pass an argument to kernel '{}'", state.signature.name));
        Slot{state.signature, index}.refuse("was refused by the driver, given {} bytes: {}", size,
                                            status_name(status));
    }
}

void set_memory(const KernelState& state, std::size_t index, cl_mem memory) {
    set_argument(state, index, sizeof(cl_mem), &memory);
}

/// Returns the bytes of local memory that the argument takes.
std::size_t set_directly(const KernelState& state, std::size_t index, const Argument& argument,
                         const ScalarBytes& number) {
    const Parameter& parameter = state.signature.parameters[index];
    if (const Region* region = argument.region) {
        set_memory(state, index, region->bytes != 0 ? region->memory->handle() : nullptr);
    } else if (argument.object != nullptr) {
        const void* handle = argument.object->handle.get();
        set_argument(state, index, sizeof handle, &handle);
    } else if (argument.kind == Argument::Kind::number) {
        const bool keeps_own_type = parameter.kind == Parameter::Kind::unknown;
        set_argument(state, index, (keeps_own_type ? argument.type : parameter.type).size,
                     number.bytes.data());
    } else if (argument.kind == Argument::Kind::local) {
        // OpenCL has no empty local memory.
        const std::size_t bytes = std::max<std::size_t>(argument.count, 1) * argument.type.size;
        set_argument(state, index, bytes, nullptr);
        return bytes;
    } else {
        set_argument(state, index, argument.type.size, argument.data);
    }
    return 0;
}

/// OpenCL leaves the result undefined when a kernel gets one image both to write and for anything else.
void check_texture_is_alone(const Signature& signature, std::span<const Argument> arguments,
                            std::size_t index) {
    for (std::size_t earlier = 0; earlier < index; ++earlier) {
        const Object* other = arguments[earlier].object;
        if (other != nullptr && other->handle == arguments[index].object->handle &&
            !(signature.parameters[earlier].read_only && signature.parameters[index].read_only)) {
            Slot{signature, index}.refuse(
                "is the same Texture as parameter '{}', and one of them is written. Write into a second "
                "Texture",
                signature.parameters[earlier].name);
        }
    }
}

/// Unlike the other checks, this one can turn out differently for each launch with the same arguments.
void check_unmapped(const Signature& signature, std::span<const Argument> arguments) {
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Region* region = arguments[index].region;
        const Use use = signature.parameters[index].read_only ? Use::read : Use::write;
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
            region->memory->prepare(context, parameter.read_only ? Use::read : Use::write);
        }
    }
}

void check_local_memory(const Context& context, const KernelState& state, std::uint64_t argument_bytes) {
    const std::uint64_t total = state.own_local_bytes + argument_bytes;
    const std::uint64_t limit = context.device().limits().local_memory_bytes;
    if (total > limit) [[unlikely]] {
        throw ArgumentError{
            fmt::format("Kernel '{}' needs {} bytes of local memory, but the device's limit is {}",
                        state.signature.name, total, limit)};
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
std::optional<Event> enqueue_bound(const Context& context, const KernelState& state, const Grid& grid,
                                   std::span<const Argument> arguments) {
    const bool has_offset = grid.offset != Sizes{};
    const bool timing = context.options().timing;
    const ContextState& owner = state_of(context);
    OverlapGuard::Lock turn;
    if (state.overlap_guard) {
        turn = state.overlap_guard->before_launch(owner.watch, grid, state.required_local != Sizes{});
    }
    cl::Event event;
    cl_command_queue queue = state_of(context).admit_command();
    const cl_int status = enqueue_with_room(owner, [&] {
        return clEnqueueNDRangeKernel(queue, state.kernel(), grid.dimensions,
                                      has_offset ? grid.offset.data() : nullptr, grid.global.data(),
                                      grid.group_size() != 0 ? grid.local.data() : nullptr, 0, nullptr,
                                      timing || owner.watches_every_command ? &event() : nullptr);
    });
    // Only after a failure, because NVIDIA runs larger groups than it reports for a kernel.
    if ((status == CL_INVALID_WORK_GROUP_SIZE || status == CL_OUT_OF_RESOURCES) &&
        grid.group_size() > state.max_work_group_size) {
        throw ArgumentError{
            fmt::format("Kernel '{}': a group of {} work-items exceeds this kernel's limit of {}",
                        state.signature.name, grid.group_size(), state.max_work_group_size),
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

std::optional<Event> enqueue_with_stand_ins(const Context& context, const KernelState& state,
                                            const Grid& grid, std::span<const Argument> arguments) {
    const StandIns stand_ins{context, state.signature, arguments};
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (stand_ins.handle(index) != nullptr) {
            set_memory(state, index, stand_ins.handle(index));
        }
    }
    std::optional<Event> timed = enqueue_bound(context, state, grid, arguments);
    stand_ins.copy_back();
    return timed;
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
    const Signature& signature = state.signature;
    check_count(signature, arguments.size());
    state.stored_binding = {};
    Binding binding{&state_of(context)};
    std::uint64_t local_bytes = 0;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Parameter& parameter = signature.parameters[index];
        const Argument& argument = arguments[index];
        const ScalarBytes number = check_argument(context, {signature, index}, argument);
        if (parameter.kind == Parameter::Kind::image && argument.object != nullptr) {
            check_texture_is_alone(signature, arguments, index);
        }
        if (needs_stand_in(parameter, argument)) {
            binding.needs_stand_ins = true;
        } else {
            local_bytes += set_directly(state, index, argument, number);
        }
    }
    check_local_memory(context, state, local_bytes);
    if (binding.needs_stand_ins) {
        check_stand_ins(signature, arguments);
    }
    return binding;
}

Event enqueue(const Context& context, KernelState& state, const Range& range,
              std::span<const Argument> arguments, const Binding& binding) {
    check_unmapped(state.signature, arguments);
    if (Internals::spec(range) != state.last_range) {
        state.last_grid = resolve_grid(range, state.signature.name, state.required_local, context.device());
        state.last_range = Internals::spec(range);
    }
    const Grid& grid = state.last_grid;
    if (grid.empty()) {
        return {};
    }
    const std::lock_guard commands{state_of(context).command_mutex};
    prepare_buffers(context, state.signature, arguments);
    std::optional<Event> timed = binding.needs_stand_ins
                                     ? enqueue_with_stand_ins(context, state, grid, arguments)
                                     : enqueue_bound(context, state, grid, arguments);
    return timed ? std::move(*timed) : deferred_event(context);
}

}  // namespace clkit::detail
