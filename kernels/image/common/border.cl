// Reading beyond an image's edge. BORDER is one of the modes below.
#pragma once

#include <clkit/detail/common.cl>

#define BORDER_CLAMP 0
#define BORDER_MIRROR 1
#define BORDER_WRAP 2
#define BORDER_ZERO 3

int floored_remainder(int value, int period) {
    const int remainder = value % period;
    return remainder < 0 ? remainder + period : remainder;
}

/// The index in [0, length) that stands for `index`. It is safe to read even where is_blank().
int border_index(int index, int length) {
#if BORDER == BORDER_CLAMP || BORDER == BORDER_ZERO
    return clamp(index, 0, length - 1);
#else
    if ((uint)index < (uint)length) {
        return index;
    }
    const int phase = floored_remainder(index, BORDER == BORDER_WRAP ? length : 2 * length);
    return phase < length ? phase : 2 * length - 1 - phase;
#endif
}

bool is_blank(int index, int length) {
    return BORDER == BORDER_ZERO && (uint)index >= (uint)length;
}

global const float4* row_at(global const float4* image, int y, int2 size) {
    return image + (size_t)border_index(y, size.y) * size.x;
}

float4 pixel_at(global const float4* image, int x, int y, int2 size) {
    const float4 pixel = row_at(image, y, size)[border_index(x, size.x)];
    return is_blank(x, size.x) || is_blank(y, size.y) ? 0.0f : pixel;
}
