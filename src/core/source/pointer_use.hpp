// The alignment that a kernel may count on for its pointers, beyond that of their own types.
#pragma once

#include "core/source/definitions.hpp"

#include <cstddef>
#include <string_view>

namespace clkit::detail {

/// That of the widest type, `double16`.
constexpr std::size_t max_type_alignment = 128;

struct PointerUse {
    /// The strictest alignment of the types that a pointer may be cast or converted to.
    std::size_t alignment = max_type_alignment;
    /// The parameters that are only ever indexed, so that no other pointer comes from them.
    TokenList indexed_parameters;
};

PointerUse find_pointer_use(const Definitions& definitions, std::string_view kernel);

}  // namespace clkit::detail
