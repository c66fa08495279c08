// What a work-item holds at once: PIXELS neighbouring pixels in one vector. That is 1, or 4 to fill a CPU's
// registers.
#pragma once

// quad.cl needs one, though nothing here reads beyond an edge.
#define BORDER BORDER_CLAMP
#include "image/common/quad.cl"

// REDS and the like copy one channel of each pixel to all four. EACH_PIXEL repeats one pixel.
#if PIXELS == 1
typedef float4 Pixels;
typedef int4 Ints;
#define CONVERT_INTS convert_int4
#define REDS(pixels) (pixels).xxxx
#define GREENS(pixels) (pixels).yyyy
#define BLUES(pixels) (pixels).zzzz
#define ALPHAS(pixels) (pixels).wwww
#define EACH_PIXEL(r, g, b, a) (Pixels)(r, g, b, a)
#else
typedef float16 Pixels;
typedef int16 Ints;
#define CONVERT_INTS convert_int16
#define REDS(pixels) (pixels).s000044448888cccc
#define GREENS(pixels) (pixels).s111155559999dddd
#define BLUES(pixels) (pixels).s22226666aaaaeeee
#define ALPHAS(pixels) (pixels).s33337777bbbbffff
#define EACH_PIXEL(r, g, b, a) (Pixels)(r, g, b, a, r, g, b, a, r, g, b, a, r, g, b, a)
#endif

typedef union {
    Pixels all;
    float4 pixel[PIXELS];
} PixelArray;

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

CLKIT_INLINE void store_pixels(Pixels pixels, global float4* output, size_t count) {
#if PIXELS == 1
    *output = pixels;
#else
    store_quad(pixels, output, count < QUAD ? count : QUAD);
#endif
}

/// The colours of one, and the alphas of the other.
CLKIT_INLINE Pixels with_alphas(Pixels colors, Pixels alphas) {
    return EACH_PIXEL(0.0f, 0.0f, 0.0f, 1.0f) > 0.0f ? alphas : colors;
}

/// Black where nothing is visible.
CLKIT_INLINE Pixels straight(Pixels pixels) {
    return with_alphas(ALPHAS(pixels) > 0.0f ? pixels / ALPHAS(pixels) : (Pixels)(0.0f), pixels);
}

/// An alpha of 0 hides any colour, even one that is not finite.
CLKIT_INLINE Pixels premultiplied(Pixels colors, Pixels alphas) {
    return with_alphas(ALPHAS(alphas) > 0.0f ? colors * ALPHAS(alphas) : (Pixels)(0.0f), alphas);
}

/// Unlike clamp(), this is one instruction a bound on a CPU, and turns NaN into `low`.
CLKIT_INLINE Pixels limited(Pixels values, float low, float high) {
    const Pixels raised = values > low ? values : (Pixels)(low);
    return raised < high ? raised : (Pixels)(high);
}
