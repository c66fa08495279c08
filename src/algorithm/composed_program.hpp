// A built-in program with the inputs and the operator that one call gives it.
#pragma once

#include <clkit/algorithm/input.hpp>
#include <clkit/algorithm/operator.hpp>

#include "algorithm/launch_arguments.hpp"
#include "core/builtin/defines.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

/// The host's side of kernels/algorithm/input.cl.
/// Whatever it is given must outlive it.
class ComposedProgram {
public:
    /// `file` is relative to kernels/.
    ComposedProgram(const Context& context, std::string_view file, Defines defines)
        : context_{context}, file_{file}, defines_{std::move(defines)} {}

    /// Declares the input that the kernels call `name`. They read a buffer as elements of `buffer_type`.
    /// Their parameters start with the inputs, in this order.
    ComposedProgram& read(std::string_view name, const Input& input, std::string_view buffer_type);

    /// Defines `clkit_operand`, `clkit_operator` and `clkit_identity`.
    ComposedProgram& combine_with(const Monoid& monoid);

    /// Shrinks the tile until the driver can run all the program's kernels, and returns one of them.
    /// @throws BuildError that points into the user's text.
    [[nodiscard]] Kernel fit(std::string_view name);

    /// These two are for after fit().
    [[nodiscard]] const TileShape& tile() const noexcept { return defines_.tile(); }
    [[nodiscard]] Kernel kernel(std::string_view name) const;

    /// `others` are the arguments after the inputs.
    template <class... Others>
    void launch(const Kernel& kernel, const Range& range, const Others&... others) const {
        LaunchArguments arguments;
        add_inputs(arguments);
        arguments.add_all(others...);
        arguments.launch(kernel, range);
    }

private:
    struct Slot {
        std::string_view name;
        const Input* input;
        std::string buffer_type;
    };

    /// Equal only for equal programs.
    [[nodiscard]] std::string identity() const;
    [[nodiscard]] Kernel generate(std::string_view name) const;
    void add_inputs(LaunchArguments& arguments) const;

    const Context& context_;
    std::string_view file_;
    Defines defines_;
    std::vector<Slot> inputs_;
    const Monoid* monoid_ = nullptr;
};

}  // namespace clkit::detail
