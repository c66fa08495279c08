// Turning the steps of a PixelChain into one kernel.
#pragma once

#include <clkit/image/pixel_chain.hpp>

#include <array>
#include <span>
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

void apply_steps(std::span<const PixelStep> steps, const ImageBuffer& source, ImageBuffer& destination);

}  // namespace clkit::detail
