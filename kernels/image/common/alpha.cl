// Filters that change a pixel's colour and keep its alpha.
#pragma once

#include "part.cl"

#ifdef ALPHAS
/// `sum` is a weighted sum of premultiplied pixels, whose weights add up to `total`. This gives that sum as
/// if the centre's colour showed through every pixel that is not opaque, premultiplied by the centre's alpha.
/// So an outline in alpha is no edge in colour, and nothing is divided by a small alpha.
CLKIT_INLINE Part over_centre(Part sum, Part centre, float total) {
    return IS_OPAQUE ? sum : ALPHAS(centre) * sum + centre * (total - ALPHAS(sum));
}

/// How far the centre lies above over_centre() of a blur.
CLKIT_INLINE Part above_blur(Part blur, Part centre) {
    return IS_OPAQUE ? centre - blur : centre * ALPHAS(blur) - ALPHAS(centre) * blur;
}

CLKIT_INLINE Part with_alpha_of(Part centre, Part colour) {
    return IS_ALPHA ? centre : colour;
}
#endif
