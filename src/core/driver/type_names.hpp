// OpenCL C's names for its scalar and vector types.
#pragma once

#include <clkit/detail/element_type.hpp>

#include <span>
#include <string>
#include <string_view>

namespace clkit::detail {

struct NamedType {
    std::string name;
    ElementType type;
};

/// Every scalar and vector type, from "char" to "double16".
std::span<const NamedType> builtin_types();

/// The type with this name; its size is 0 for a struct or a typedef.
ElementType parse_type(std::string_view name);

/// The unsigned twin of a signed integer, and the other way round. Any other scalar stays as it is.
Scalar with_other_sign(Scalar scalar) noexcept;

/// Such as "float4" or "a struct of 84 bytes".
std::string type_name(const ElementType& type);

}  // namespace clkit::detail
