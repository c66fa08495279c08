/// @file
/// Launching a kernel, with every argument checked.
#pragma once

#include <clkit/core/argument.hpp>
#include <clkit/core/context.hpp>
#include <clkit/core/event.hpp>
#include <clkit/core/kernel_parameter.hpp>
#include <clkit/core/range.hpp>

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clkit {

namespace detail {
struct KernelState;
}

/// One kernel of a Program. Copies are the same kernel and share the arguments given to set().
/// Threads may share a Kernel.
class Kernel {
public:
    /// Checks the arguments against the kernel's signature and enqueues it. Does not wait, and does not
    /// change the arguments given to set(). @throws ArgumentError that names the parameter or the limit.
    template <class... Arguments>
    Event operator()(const Range& range, const Arguments&... arguments) const {
        const std::array<detail::Argument, sizeof...(Arguments)> erased{detail::make_argument(arguments)...};
        return launch_with(range, erased);
    }

    /// Checks one argument and keeps it for launch(). A buffer stays alive until it is replaced, unless it
    /// came from Buffer::wrap().
    template <std::integral Index, class T>
    Kernel& set(Index index, const T& argument) {
        return store(detail::Count{index}, detail::make_argument(argument));
    }

    template <class T>
    Kernel& set(std::string_view parameter, const T& argument) {
        return store(index_of(parameter), detail::make_argument(argument));
    }

    /// Like set(), for a parameter whose type is known only at run time. A number takes one of `numbers`, and
    /// a vector takes one for each lane or one for all. A `global` or `constant` pointer gets a new buffer of
    /// them, which waits for queued work, and a `local` pointer takes the count of its elements.
    /// @throws ArgumentError if the parameter cannot hold them.
    Kernel& set_numbers(std::string_view parameter, std::span<const Number> numbers);

    /// Enqueues the kernel with the arguments given to set(). @throws ArgumentError if one is missing.
    Event launch(const Range& range) const;

    /// An independent kernel, which starts with the arguments given to set().
    [[nodiscard]] Kernel clone() const;
    /// The same kernel, launched on another queue. See Context::with_new_queue().
    [[nodiscard]] Kernel on(const Context& queue) const;

    [[nodiscard]] const std::string& name() const noexcept;
    [[nodiscard]] std::vector<std::string> parameter_names() const;
    /// The parameters, in the order of their declaration.
    [[nodiscard]] std::vector<KernelParameter> parameters() const;
    /// Such as `scale(global float* x, float by)`.
    [[nodiscard]] std::string declaration() const;
    /// The most work-items in one group of this kernel, which may be fewer than the device allows.
    [[nodiscard]] std::size_t max_work_group_size() const noexcept;
    /// Work-group sizes that are a multiple of this run best.
    [[nodiscard]] std::size_t preferred_work_group_multiple() const noexcept;

    [[nodiscard]] const Context& context() const noexcept { return context_; }
    /// Ask for it again before each `clSetKernelArg`, so that launch() knows to bind its own arguments again.
    [[nodiscard]] cl_kernel handle() const noexcept;

private:
    friend detail::Internals;
    Kernel(const Context& context, const detail::Shared<detail::KernelState>& state)
        : context_{context}, state_{state} {}

    Event launch_with(const Range& range, std::span<const detail::Argument> arguments) const;
    Kernel& store(std::size_t index, const detail::Argument& argument);
    [[nodiscard]] std::size_t index_of(std::string_view parameter) const;

    Context context_;
    detail::Shared<detail::KernelState> state_;
};

}  // namespace clkit
