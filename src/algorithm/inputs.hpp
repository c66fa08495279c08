// The checks on inputs that may be expressions, and on operators.
#pragma once

#include <clkit/algorithm/expression.hpp>
#include <clkit/algorithm/operator.hpp>

#include "core/builtin/operands.hpp"

#include <cstddef>
#include <string>
#include <string_view>

namespace clkit::detail {

/// What OpenCL C calls the type, or nothing for a struct that was given no name.
std::string spelling_of(const DeclaredType& type);

/// An input under its parameter's name.
struct NamedInput {
    std::string_view name;
    const Input& input;
};

/// OperandChecks that look through an expression at its buffers.
class InputChecks : public OperandChecks {
public:
    using OperandChecks::OperandChecks;

    void usable(const NamedInput& input) const;
    void usable(const Combination& combination) const;
    void equal_sizes(const NamedInput& a, const NamedInput& b) const;
    /// That a `uint32_t` can count the elements.
    void countable(const NamedInput& input) const;
    void separate(const NamedInput& input, const Operand& output) const;
    /// For kernels that read element i before they write it, and read it only for that.
    void separate_or_in_place(const NamedInput& input, const Operand& output) const;
};

}  // namespace clkit::detail
