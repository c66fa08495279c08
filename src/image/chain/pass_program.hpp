// Turning a pass into a kernel and its arguments.
#pragma once

#include "image/chain/pass.hpp"

#include <array>
#include <string_view>

namespace clkit::detail {

/// A name that every expression can use.
struct ExpressionVariable {
    std::string_view type;
    std::string_view name;
    std::string_view value;
};

inline constexpr std::array<ExpressionVariable, 10> expression_variables{{
    {"float4", "rgba", "clkit_rgba"},
    {"float3", "rgb", "rgba.xyz"},
    {"float", "r", "rgba.x"},
    {"float", "g", "rgba.y"},
    {"float", "b", "rgba.z"},
    {"float", "a", "rgba.w"},
    {"int", "x", "clkit_coordinates.x"},
    {"int", "y", "clkit_coordinates.y"},
    {"int", "width", "clkit_coordinates.z"},
    {"int", "height", "clkit_coordinates.w"},
}};

/// Where the two frames lie in their images, of which they may be only some rows. The destination's are whole
/// rows of tiles, and the source has all that those load.
struct Band {
    std::size_t source_top = 0;
    std::size_t source_height = 0;
    std::size_t destination_top = 0;
};

/// Builds the pass's kernel if it is new, and enqueues it. The frames and the layers have been checked, and
/// are not empty. Any of them may overlap `destination`.
/// @throws BuildError in terms of the user's expressions.
void run_pass(const Pass& pass, const Frame& source, const Frame& destination, const Band& band);

}  // namespace clkit::detail
