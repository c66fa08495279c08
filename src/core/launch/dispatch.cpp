#include <clkit/core/dispatch.hpp>

#include "core/launch/kernel_state.hpp"
#include "core/support/internals.hpp"

namespace clkit {
namespace {

void check_range(const Kernel& kernel, const Range& range) {
    const detail::KernelState& state = *detail::Internals::state(kernel);
    detail::resolve_grid(range, kernel.name(), state.driver.required_local, kernel.context().device());
}

/// Takes a kernel that nobody else has.
void store_all(const Kernel& kernel, std::span<const detail::Argument> arguments) {
    detail::KernelState& state = *detail::Internals::state(kernel);
    const auto commands = detail::hold_stored_memory(kernel.context(), state.signature, arguments);
    state.stored_binding = detail::bind_arguments(kernel.context(), state, arguments);
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        state.stored.set(index, arguments[index]);
    }
}

}  // namespace

void Dispatch::bind(std::span<const detail::Argument> arguments) {
    check_range(kernel_, range_);
    store_all(kernel_, arguments);
}

Dispatch& Dispatch::set_range(const Range& range) {
    check_range(kernel_, range);
    range_ = range;
    return *this;
}

Dispatch& Dispatch::set_kernel(const Kernel& kernel) {
    const Kernel replacement = kernel.clone();
    check_range(replacement, range_);
    store_all(replacement, detail::Internals::state(kernel_)->stored.all());
    kernel_ = replacement;
    return *this;
}

}  // namespace clkit
