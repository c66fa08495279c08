// What a work-item measures at once: PIXELS neighbouring pixels in one vector. That is 1, or 4 to fill a
// CPU's registers.
#pragma once

// quad.cl needs one, though nothing here reads beyond an edge.
#define BORDER CLKIT_BORDER_CLAMP
#include "image/common/quad.cl"

// ALPHAS copies the alpha of each pixel to all four channels. EACH_PIXEL repeats one pixel.
#if PIXELS == 1
typedef float4 Pixels;
typedef int4 Ints;
#define CONVERT_INTS convert_int4
#define ALPHAS(pixels) (pixels).wwww
#define EACH_PIXEL(r, g, b, a) (Pixels)(r, g, b, a)
#else
typedef float16 Pixels;
typedef int16 Ints;
#define CONVERT_INTS convert_int16
#define ALPHAS(pixels) (pixels).s33337777bbbbffff
#define EACH_PIXEL(r, g, b, a) (Pixels)(r, g, b, a, r, g, b, a, r, g, b, a, r, g, b, a)
#endif

/// Those beyond the first `count` are NaN.
CLKIT_INLINE Pixels load_pixels(global const float4* input, size_t count) {
#if PIXELS == 1
    return *input;
#else
    if (count >= QUAD) {
        return QUAD_AT(global const, input);
    }
    const float4 nothing = NAN;
    return (Pixels)(input[0], count > 1 ? input[1] : nothing, count > 2 ? input[2] : nothing, nothing);
#endif
}

/// The colours of one, and the alphas of the other.
CLKIT_INLINE Pixels with_alphas(Pixels colors, Pixels alphas) {
    return EACH_PIXEL(0.0f, 0.0f, 0.0f, 1.0f) > 0.0f ? alphas : colors;
}
