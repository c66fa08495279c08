// A kernel's parameters, as the driver reports them.
#pragma once

#include <clkit/core/kernel_parameter.hpp>
#include <clkit/detail/element_type.hpp>

#include <string>
#include <vector>

namespace clkit::detail {

struct Parameter {
    using Kind = ParameterKind;

    std::string name;
    /// As the source spells it, without qualifiers and `*`.
    std::string type_name;
    Kind kind = Kind::value;
    /// Of the value, or of what the pointer points to. Its size is 0 for `void` and when it is unknown.
    ElementType type;
    /// The kernel cannot write through this parameter.
    bool read_only = false;

    /// 1, 2 or 3 for a plain image type, else 0.
    [[nodiscard]] unsigned image_dimensions() const noexcept;
    /// Such as "global const float* x".
    [[nodiscard]] std::string declaration() const;
};

struct Signature {
    std::string name;
    std::vector<Parameter> parameters;

    /// Such as "scale(global float* x, float by)".
    [[nodiscard]] std::string declaration() const;
};

/// The kernels of a built program, in alphabetical order. Without argument info, their parameters are
/// unknown.
std::vector<Signature> query_signatures(cl_program program);

}  // namespace clkit::detail
