// How a separable filter joins the pixels of its window. COMBINE is one of the modes below.
#pragma once

#include "image/common/part.cl"

#define COMBINE_SUM 0
#define COMBINE_MINIMUM 1
#define COMBINE_MAXIMUM 2

/// What combining no pixels gives. Adding -0 changes no float, so compilers can drop it.
#define NEUTRAL (COMBINE == COMBINE_SUM ? -0.0f : COMBINE == COMBINE_MINIMUM ? INFINITY : -INFINITY)

// These are macros so that they take pixels as well as Parts.
#if COMBINE == COMBINE_SUM
#define COMBINED(so_far, value) ((so_far) + (value))
#define WITH_TAP(so_far, weight, value) ((weight) * (value) + (so_far))
#else
#define COMBINED(so_far, value) (COMBINE == COMBINE_MINIMUM ? LESSER(so_far, value) : GREATER(so_far, value))
#define WITH_TAP(so_far, weight, value) COMBINED(so_far, value)
#endif
