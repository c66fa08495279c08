// A kernel's parameters, as the driver reports them.
#pragma once

#include <clkit/core/kernel_parameter.hpp>
#include <clkit/detail/element_type.hpp>
#include <clkit/detail/object.hpp>

#include <bitset>
#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

/// Part of the disk cache's key. Change it whenever the same source would get other signatures.
constexpr std::string_view signature_revision = "2";

/// A set of TexelKind. Stored programs hold these bits.
using TexelKinds = std::bitset<3>;

constexpr std::size_t bit_of(TexelKind kind) noexcept {
    return static_cast<std::size_t>(kind);
}

struct Parameter {
    using Kind = ParameterKind;

    std::string name;
    /// As the source spells it once macros are expanded, without qualifiers and `*`.
    std::string type_name;
    Kind kind = Kind::value;
    /// Of the value, or of what the pointer points to. Its size is 0 for `void` and when it is unknown.
    ElementType type;
    /// The kernel cannot write through this parameter.
    bool read_only = false;
    /// The integers of SPIR-V have no sign, whatever the driver calls them, so either sign fits `type`.
    bool ignores_sign = false;
    /// Of the image type behind a typedef, or 0.
    unsigned typedef_dimensions = 0;
    /// For an image, the textures that the kernel is known to read or write with the wrong function.
    TexelKinds unfit_texels{};

    /// 1, 2 or 3 for a plain image type or its typedef, else 0.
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
