// Four neighbouring pixels in one wide vector, which is how CPU filters work.
#pragma once

#include "border.cl"

#define QUAD 4

// vload16 and vstore16 are split into narrow accesses by some compilers. This type is not.
typedef float16 __attribute__((aligned(16))) Quad;

#define QUAD_AT(space, pixels) (*(space Quad*)(pixels))

CLKIT_DETAIL_OUT_OF_LINE void gather_quad(global const float4* image, int x, int y, int2 size,
                                          float4* pixels) {
    for (int n = 0; n < QUAD; ++n) {
        pixels[n] = pixel_at(image, x + n, y, size);
    }
}

/// The four pixels from (x, y) on, which may lie beyond the edge.
CLKIT_INLINE float16 quad_at(global const float4* image, int x, int y, int2 size) {
    if (x >= 0 && x + QUAD <= size.x && !is_blank(y, size.y)) {
        return QUAD_AT(global const, row_at(image, y, size) + x);
    }
    float4 pixels[QUAD];
    gather_quad(image, x, y, size, pixels);
    return QUAD_AT(private const, pixels);
}

/// Stores the first `count` pixels, or all four.
CLKIT_INLINE void store_quad(float16 pixels, global float4* output, int count) {
    if (count >= QUAD) {
        QUAD_AT(global, output) = pixels;
    } else {
        output[0] = pixels.lo.lo;
        if (count > 1) {
            output[1] = pixels.lo.hi;
        }
        if (count > 2) {
            output[2] = pixels.hi.lo;
        }
    }
}
