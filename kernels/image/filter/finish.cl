// The last step of a weighted sum, which also sees the pixel at the centre. `mode` is one of those below.
#pragma once

#include "image/common/alpha.cl"

#define FINISH_NONE 0
#define FINISH_KEEP_ALPHA 1  // The parameter is the sum of the weights.
// The parameters of these two are the amount and the threshold.
#define FINISH_SHARPEN_DIFFERENCE 2
#define FINISH_SHARPEN_RATIO 3

#ifdef ALPHAS
/// For operands from FLT_MIN up, which need none of the scaling that doubles the cost of NVIDIA's division.
CLKIT_INLINE Part normal_quotient(Part dividend, Part divisor) {
#if CLKIT_PTX_CAPABILITY
    float* const parts = (float*)&dividend;
#pragma unroll
    for (int n = 0; n < CHANNELS; ++n) {
        __asm__("div.approx.ftz.f32 %0, %0, %1;" : "+f"(parts[n]) : "f"(((const float*)&divisor)[n]));
    }
    return dividend;
#else
    return dividend / divisor;
#endif
}

/// The eye sees ratios, so the colour is multiplied or divided by 1 + amount * contrast. The contrast is its
/// difference from the blur over the level that lies a quarter of the way from the darker to the brighter.
CLKIT_INLINE Part sharpened_by_ratio(Part centre, Part detail, float amount) {
    const Part own = fabs(centre);
    const Part around = fabs(centre - detail);
    const Part rise = own - around;
    // Only their ratio counts, and at this scale the reciprocal of any level is a normal float.
    const float scale = 0.25f;
    const Part level = scale * 0.25f * fabs(rise) + (scale * LESSER(own, around) + FLT_MIN);
    const Part raised = level + scale * amount * fabs(rise);
    return centre * normal_quotient(rise > 0.0f ? raised : level, rise > 0.0f ? level : raised);
}

CLKIT_INLINE Part sharpened_by_difference(Part centre, Part detail, float amount) {
    const Part darkest = LESSER((Part)(0.0f), centre);
    return GREATER(darkest, centre + amount * detail);
}
#endif

CLKIT_INLINE Part finished(int mode, Part sum, Part centre, float2 parameters) {
#ifdef ALPHAS
    if (mode == FINISH_KEEP_ALPHA) {
        return with_alpha_of(centre, over_centre(sum, centre, parameters.x));
    }
    if (mode != FINISH_NONE) {
        const Part detail = above_blur(sum, centre);
        const Part colour = mode == FINISH_SHARPEN_RATIO
                                ? sharpened_by_ratio(centre, detail, parameters.x)
                                : sharpened_by_difference(centre, detail, parameters.x);
        return with_alpha_of(centre, fabs(detail) >= parameters.y * ALPHAS(centre) ? colour : centre);
    }
#endif
    return sum;
}

#if defined(FINISH) && CHANNELS >= 4
CLKIT_INLINE void store_finished(Part sum, global const float4* source, global float4* destination, int x,
                                 int y, int2 size, float2 parameters) {
    const Part centre = FINISH == FINISH_NONE ? 0.0f : part_at(source, x, y, size);
    store_part(finished(FINISH, sum, centre, parameters), destination + (size_t)y * size.x + x, size.x - x);
}
#endif
