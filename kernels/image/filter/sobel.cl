// The length of the Sobel gradient.
#pragma once

#include "image/common/alpha.cl"

/// So that a step from 0 to 1 gives 1.
#define SOBEL_SCALE 0.25f

typedef struct {
    Part slope;   // Weighed -1 0 1.
    Part smooth;  // Weighed 1 2 1.
    Part centre;
} SobelRow;

typedef struct {
    SobelRow above;
    SobelRow middle;
} Sobel;

CLKIT_INLINE Part advance_sobel(Sobel* state, const Part* row) {
    const SobelRow above = state->above;
    const SobelRow middle = state->middle;
    const SobelRow below = {row[2] - row[0], row[0] + 2.0f * row[1] + row[2], row[1]};
    state->above = middle;
    state->middle = below;

    const Part along_x = over_centre(above.slope + 2.0f * middle.slope + below.slope, middle.centre, 0.0f);
    const Part along_y = over_centre(below.smooth - above.smooth, middle.centre, 0.0f);
    return with_alpha_of(middle.centre, SOBEL_SCALE * sqrt(along_x * along_x + along_y * along_y));
}
