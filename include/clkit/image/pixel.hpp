/// @file
/// The pixel of an ImageBuffer.
#pragma once

#include <clkit/detail/element_type.hpp>

namespace clkit {

/// Linear-light RGBA with premultiplied alpha. It is a `float4` to kernels.
struct Pixel {
    float r, g, b, a;

    friend bool operator==(const Pixel&, const Pixel&) = default;
};

template <>
struct detail::Lane<Pixel> {
    using type = float;
};

}  // namespace clkit
