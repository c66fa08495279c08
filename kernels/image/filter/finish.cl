// The last step of a weighted sum, which also sees the pixel at the centre. FINISH is one of the modes below.
#pragma once

#include "image/common/alpha.cl"

#define FINISH_NONE 0
#define FINISH_KEEP_ALPHA 1  // The parameter is the sum of the weights.
// The parameters of these two are the amount and the threshold.
#define FINISH_SHARPEN_DIFFERENCE 2
#define FINISH_SHARPEN_RATIO 3

#if FINISH == FINISH_SHARPEN_RATIO
/// The eye sees ratios, so the colour is multiplied or divided by 1 + amount * contrast. The contrast is its
/// difference from the blur over the level that lies a quarter of the way from the darker to the brighter.
CLKIT_INLINE Part sharpened(Part centre, Part detail, float amount) {
    const Part own = fabs(centre);
    const Part around = fabs(centre - detail);
    const Part rise = own - around;
    const Part level = 0.25f * fabs(rise) + LESSER(own, around) + FLT_MIN;
    const Part raised = level + amount * fabs(rise);
    return centre * ((rise > 0.0f ? raised : level) / (rise > 0.0f ? level : raised));
}
#else
CLKIT_INLINE Part sharpened(Part centre, Part detail, float amount) {
    const Part darkest = LESSER((Part)(0.0f), centre);
    return GREATER(darkest, centre + amount * detail);
}
#endif

CLKIT_INLINE Part finished(Part sum, Part centre, float2 parameters) {
#if FINISH == FINISH_KEEP_ALPHA
    return with_alpha_of(centre, over_centre(sum, centre, parameters.x));
#elif FINISH == FINISH_SHARPEN_DIFFERENCE || FINISH == FINISH_SHARPEN_RATIO
    const Part detail = -over_centre(sum, centre, 0.0f);
    const Part colour = sharpened(centre, detail, parameters.x);
    return with_alpha_of(centre, fabs(detail) >= parameters.y * ALPHAS(centre) ? colour : centre);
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
