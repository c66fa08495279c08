// JFIF's conversion between RGB and YCbCr, with libjpeg's fixed point and rounding.
#pragma once

#include "layout.cl"

#define WEIGHT_BITS 16
#define WEIGHT(value) ((int)((value) * (1 << WEIGHT_BITS) + 0.5f))

CLKIT_INLINE uchar3 rgb_of(int luma, int2 chroma) {
    const int blue = chroma.x - MID_SAMPLE;
    const int red = chroma.y - MID_SAMPLE;
    const int3 offset = (int3)(WEIGHT(1.402f) * red, -WEIGHT(0.34414f) * blue - WEIGHT(0.71414f) * red,
                               WEIGHT(1.772f) * blue);
    return convert_uchar3_sat(luma + ((offset + WEIGHT(0.5f)) >> WEIGHT_BITS));
}

CLKIT_INLINE int luma_of(int3 rgb) {
    return (WEIGHT(0.299f) * rgb.x + WEIGHT(0.587f) * rgb.y + WEIGHT(0.114f) * rgb.z + WEIGHT(0.5f)) >>
           WEIGHT_BITS;
}

CLKIT_INLINE int2 chroma_of(int3 rgb) {
    const int2 chroma = (int2)(WEIGHT(0.5f) * rgb.z - WEIGHT(0.16874f) * rgb.x - WEIGHT(0.33126f) * rgb.y,
                               WEIGHT(0.5f) * rgb.x - WEIGHT(0.41869f) * rgb.y - WEIGHT(0.08131f) * rgb.z);
    // Just under a half, so that no result rounds up to 256.
    return (chroma + ((MID_SAMPLE << WEIGHT_BITS) + WEIGHT(0.5f) - 1)) >> WEIGHT_BITS;
}
