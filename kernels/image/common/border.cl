// Reading beyond an image's edge. BORDER is one of the modes in <clkit/image.cl>.
#pragma once

#include <clkit/image.cl>

#include "launch/parts.cl"

int border_index(int index, int length) {
    return clkit_border_index(index, length, BORDER);
}

bool is_blank(int index, int length) {
    return clkit_is_blank(index, length, BORDER);
}

global const float4* row_at(global const float4* image, int y, int2 size) {
    return image + (size_t)border_index(y, size.y) * size.x;
}

float4 pixel_at(global const float4* image, int x, int y, int2 size) {
    return clkit_pixel_at(image, x, y, size.x, size.y, BORDER);
}
