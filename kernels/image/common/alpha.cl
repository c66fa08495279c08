// Filters that change a pixel's colour and keep its alpha.
#pragma once

#include "part.cl"

#if CHANNELS >= 4
/// `sum` is a weighted sum of premultiplied pixels, whose weights add up to `total`. This gives that sum as
/// if the centre's colour showed through every pixel that is not opaque, premultiplied by the centre's alpha.
/// So an outline in alpha is no edge in colour, and nothing is divided by a small alpha.
CLKIT_INLINE Part over_centre(Part sum, Part centre, float total) {
    return ALPHAS(centre) * sum + centre * (total - ALPHAS(sum));
}

CLKIT_INLINE Part with_alpha_of(Part centre, Part colour) {
    return IS_ALPHA ? centre : colour;
}
#endif
