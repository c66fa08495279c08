#include <clkit/core/kernel.hpp>

#include "core/driver/quirks.hpp"
#include "core/launch/argument_check.hpp"
#include "core/launch/kernel_state.hpp"
#include "core/runtime/ownership.hpp"
#include "core/support/internals.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clkit {

detail::KernelState::KernelState(const cl::Program& built, const Device& device, Signature declared,
                                 std::shared_ptr<UserProgram> source)
    : signature{std::move(declared)},
      driver{built, signature.name, device},
      stored(signature.parameters.size()),
      planner{signature, driver, std::move(source)} {
    if (quirks::miscounts_loaded_kernels(device)) {
        overlap_guard = OverlapGuard::of(signature.name);
    }
}

Event Kernel::launch_with(const Range& range, std::span<const detail::Argument> arguments) const {
    const std::lock_guard lock{state_->mutex};
    return detail::enqueue(context_, *state_, range, arguments,
                           detail::bind_arguments(context_, *state_, arguments));
}

Event Kernel::launch(const Range& range) const {
    detail::KernelState& state = *state_;
    const std::lock_guard lock{state.mutex};
    const auto commands = detail::hold_stored_memory(context_, state.signature, state.stored.all());
    if (state.stored_binding.context != &*detail::Internals::state(context_)) {
        if (const std::optional<std::size_t> missing = state.stored.first_missing()) {
            detail::Slot{state.signature, *missing}.refuse("has no argument: call set() before launch()");
        }
        state.stored_binding = detail::bind_arguments(context_, state, state.stored.all());
    }
    return detail::enqueue(context_, state, range, state.stored.all(), state.stored_binding);
}

Kernel Kernel::clone() const {
    const auto copy = std::make_shared<detail::KernelState>(state_->driver.program, context_.device(),
                                                            state_->signature, state_->planner.program());
    const std::lock_guard lock{state_->mutex};
    copy->stored = state_->stored;
    return {context_, copy};
}

Kernel Kernel::on(const Context& queue) const {
    detail::require_same_context(context_.handle(), queue, "kernel");
    if (queue.device() != context_.device()) {
        throw ArgumentError{
            fmt::format("Kernel '{}' was built for another device than {}", name(), queue.device().name())};
    }
    return {queue, state_};
}

Kernel& Kernel::store(std::size_t index, const detail::Argument& argument) {
    const detail::Signature& signature = state_->signature;
    if (index >= signature.parameters.size()) {
        throw ArgumentError{
            fmt::format("Kernel '{}' has no parameter {}: {}", name(), index, signature.declaration())};
    }
    detail::check_argument(context_, {signature, index}, argument);
    const std::lock_guard lock{state_->mutex};
    state_->stored.set(index, argument);
    state_->stored_binding = {};
    return *this;
}

std::size_t Kernel::index_of(std::string_view parameter) const {
    const auto& parameters = state_->signature.parameters;
    const auto found = std::ranges::find(parameters, parameter, &detail::Parameter::name);
    if (found == parameters.end()) {
        throw ArgumentError{fmt::format("Kernel '{}' has no parameter '{}': {}", name(), parameter,
                                        state_->signature.declaration())};
    }
    return static_cast<std::size_t>(found - parameters.begin());
}

const std::string& Kernel::name() const noexcept {
    return state_->signature.name;
}

std::vector<std::string> Kernel::parameter_names() const {
    std::vector<std::string> names(state_->signature.parameters.size());
    std::ranges::transform(state_->signature.parameters, names.begin(), &detail::Parameter::name);
    return names;
}

std::size_t Kernel::max_work_group_size() const noexcept {
    return state_->driver.max_work_group_size;
}

std::size_t Kernel::preferred_work_group_multiple() const noexcept {
    return state_->driver.preferred_work_group_multiple;
}

cl_kernel Kernel::handle() const noexcept {
    // The caller may set other arguments through it.
    const std::lock_guard lock{state_->mutex};
    state_->stored_binding = {};
    return state_->driver.kernel();
}

}  // namespace clkit
