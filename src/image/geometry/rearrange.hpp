// Crops, flips and quarter turns, which all move whole pixels.
#pragma once

#include <clkit/image/geometry.hpp>

#include "image/common/filter.hpp"

namespace clkit::detail {

/// Mirrors the struct in kernels/image/chain/resampling.cl.
struct Arrangement {
    cl_int2 origin;
    cl_int2 column_step;
    cl_int2 row_step;

    [[nodiscard]] bool transposes() const noexcept { return column_step.s[0] == 0; }
};

struct Rearranging {
    std::string_view function;
    Dimensions size;
    Arrangement arrangement;
};

/// @throws ArgumentError if `rect` reaches outside the source.
Rearranging cropping(const Dimensions& source, const Rect& rect);
Rearranging flipping(const Dimensions& source, Flip direction);
Rearranging turning(const Dimensions& source, int turns);

void rearrange(const ImageBuffer& source, ImageBuffer& destination, const Rearranging& how);

}  // namespace clkit::detail
