// The last step of a weighted sum, which also sees the pixel at the centre. FINISH is one of the modes below.
#pragma once

#include "image/common/alpha.cl"

#define FINISH_NONE 0
#define FINISH_KEEP_ALPHA 1  // The parameter is the sum of the weights.
#define FINISH_SHARPEN 2     // The parameters are the amount and the threshold.

CLKIT_INLINE Part finished(Part sum, Part centre, float2 parameters) {
#if FINISH == FINISH_KEEP_ALPHA
    return with_alpha_of(centre, over_centre(sum, centre, parameters.x));
#elif FINISH == FINISH_SHARPEN
    const Part detail = -over_centre(sum, centre, 0.0f);
    const Part darkest = LESSER((Part)(0.0f), centre);
    const Part sharpened = GREATER(darkest, centre + parameters.x * detail);
    return with_alpha_of(centre, fabs(detail) >= parameters.y * ALPHAS(centre) ? sharpened : centre);
#else
    return sum;
#endif
}

#if CHANNELS >= 4
CLKIT_INLINE void store_finished(Part sum, global const float4* source, global float4* destination, int x,
                                 int y, int2 size, float2 parameters) {
    const Part centre = FINISH == FINISH_NONE ? 0.0f : part_at(source, x, y, size);
    store_part(finished(sum, centre, parameters), destination + (size_t)y * size.x + x, size.x - x);
}
#endif
