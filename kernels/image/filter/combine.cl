// How a separable filter joins the pixels of its window. `mode` is one of the constants below.
#pragma once

#include "image/common/part.cl"

#define COMBINE_SUM 0
#define COMBINE_MINIMUM 1
#define COMBINE_MAXIMUM 2

/// What combining no pixels gives. Adding -0 changes no float, so compilers can drop it.
#define NEUTRAL(mode) ((mode) == COMBINE_SUM ? -0.0f : (mode) == COMBINE_MINIMUM ? INFINITY : -INFINITY)

// These are macros so that they take pixels as well as Parts.
#define EXTREME(mode, so_far, value) \
    ((mode) == COMBINE_MINIMUM ? LESSER(so_far, value) : GREATER(so_far, value))
#define COMBINED(mode, so_far, value) \
    ((mode) == COMBINE_SUM ? (so_far) + (value) : EXTREME(mode, so_far, value))
#define WITH_TAP(mode, so_far, weight, value) \
    ((mode) == COMBINE_SUM ? (weight) * (value) + (so_far) : EXTREME(mode, so_far, value))
