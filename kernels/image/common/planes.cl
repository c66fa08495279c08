// LANES neighbouring pixels with a vector for each channel, so that no lane of a CPU is spent on alpha or on
// shuffles. LANES is 16 there, and 1 on a GPU.
#pragma once

#include <clkit/detail/common.cl>

#if LANES == 1
typedef float Lanes;
typedef int LaneInts;
#define LANE_NUMBERS 0
#define AS_LANES as_float
#define AS_LANE_INTS as_int
#define CONVERT_LANES convert_float
#define CONVERT_LANE_INTS convert_int
#else
typedef float16 Lanes;
typedef int16 LaneInts;
#define LANE_NUMBERS (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define AS_LANES as_float16
#define AS_LANE_INTS as_int16
#define CONVERT_LANES convert_float16
#define CONVERT_LANE_INTS convert_int16
#endif

/// Adding it leaves the nearest integer in a float's low bits.
#define ROUNDER 0x1.8p23f

#define COLORS 3
#define FOR_COLORS(c) _Pragma("unroll") for (int c = 0; c < COLORS; ++c)

typedef struct {
    Lanes color[COLORS];
    Lanes alpha;
} Planes;

typedef union {
    LaneInts all;
    int lane[LANES];
} IntArray;

typedef union {
    Lanes all;
    float lane[LANES];
} FloatArray;

/// The same pixels as they lie in an image.
typedef union {
    float4 pixel[LANES];
#if LANES > 1
    float16 quad[LANES / 4];
#endif
} PixelArray;

CLKIT_INLINE Planes make_planes(Lanes red, Lanes green, Lanes blue, Lanes alpha) {
    const Planes planes = {{red, green, blue}, alpha};
    return planes;
}

#if LANES == 1

CLKIT_INLINE Planes deinterleaved(PixelArray pixels) {
    return make_planes(pixels.pixel[0].x, pixels.pixel[0].y, pixels.pixel[0].z, pixels.pixel[0].w);
}

CLKIT_INLINE PixelArray interleaved(Planes planes) {
    PixelArray pixels;
    pixels.pixel[0] = (float4)(planes.color[0], planes.color[1], planes.color[2], planes.alpha);
    return pixels;
}

#else

// Each of these is one instruction, where compilers make two or three of the same swizzles.
#define EVENS(a, b) __builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30)
#define ODDS(a, b) __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31)
#define ZIPPED_LOW(a, b) __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23)
#define ZIPPED_HIGH(a, b) \
    __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)

CLKIT_INLINE Planes deinterleaved(PixelArray pixels) {
    const float16 red_blue[] = {EVENS(pixels.quad[0], pixels.quad[1]), EVENS(pixels.quad[2], pixels.quad[3])};
    const float16 green_alpha[] = {ODDS(pixels.quad[0], pixels.quad[1]),
                                   ODDS(pixels.quad[2], pixels.quad[3])};
    return make_planes(EVENS(red_blue[0], red_blue[1]), EVENS(green_alpha[0], green_alpha[1]),
                       ODDS(red_blue[0], red_blue[1]), ODDS(green_alpha[0], green_alpha[1]));
}

CLKIT_INLINE PixelArray interleaved(Planes planes) {
    const float16 red_blue[] = {ZIPPED_LOW(planes.color[0], planes.color[2]),
                                ZIPPED_HIGH(planes.color[0], planes.color[2])};
    const float16 green_alpha[] = {ZIPPED_LOW(planes.color[1], planes.alpha),
                                   ZIPPED_HIGH(planes.color[1], planes.alpha)};
    PixelArray pixels;
    pixels.quad[0] = ZIPPED_LOW(red_blue[0], green_alpha[0]);
    pixels.quad[1] = ZIPPED_HIGH(red_blue[0], green_alpha[0]);
    pixels.quad[2] = ZIPPED_LOW(red_blue[1], green_alpha[1]);
    pixels.quad[3] = ZIPPED_HIGH(red_blue[1], green_alpha[1]);
    return pixels;
}

#endif

/// Unlike clamp(), this is one instruction a bound on a CPU, and turns NaN into `low`.
CLKIT_INLINE Lanes limited(Lanes values, float low, float high) {
    const Lanes raised = values > low ? values : (Lanes)(low);
    return raised < high ? raised : (Lanes)(high);
}

CLKIT_INLINE Lanes saturated(Lanes values) {
#if CLKIT_PTX_CAPABILITY
    // The assembler folds this into the instruction that made the value.
    __asm__("cvt.sat.f32.f32 %0, %0;" : "+f"(values));
    return values;
#else
    return limited(values, 0.0f, 1.0f);
#endif
}

/// Of an alpha from FLT_MIN up. It may be off by the last bit.
CLKIT_INLINE Lanes reciprocal(Lanes alpha) {
#if CLKIT_PTX_CAPABILITY && !IS_OPAQUE
    __asm__("rcp.approx.ftz.f32 %0, %0;" : "+f"(alpha));
    return alpha;
#else
    return 1.0f / alpha;
#endif
}

/// Black where nothing is visible.
CLKIT_INLINE Planes straight(Planes pixels) {
    FOR_COLORS(c) {
        pixels.color[c] = pixels.alpha > 0.0f ? pixels.color[c] / pixels.alpha : (Lanes)(0.0f);
    }
    return pixels;
}

/// An alpha of 0 hides any colour, even one that is not finite.
CLKIT_INLINE Planes premultiplied(Planes colors) {
    FOR_COLORS(c) {
        colors.color[c] = colors.alpha > 0.0f ? colors.color[c] * colors.alpha : (Lanes)(0.0f);
    }
    return colors;
}
