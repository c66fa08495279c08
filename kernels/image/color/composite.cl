// One image over another.
#include "image/common/tiling.cl"

/// `destination` may be `background`, and `foreground` too if `corner` is 0.
kernel void composite_over(global const float4* foreground, int2 foreground_size, int2 corner, float opacity,
                           global const float4* background, global float4* destination, int2 size) {
    FOR_TILE_ROWS(y, size.y) {
        FOR_TILE_COLUMNS(x, size.x) {
            const uint column = (uint)x - (uint)corner.x;
            const uint row = (uint)y - (uint)corner.y;
            float4 pixel = background[(size_t)y * size.x + x];
            if (column < (uint)foreground_size.x && row < (uint)foreground_size.y) {
                const float4 front = opacity * foreground[(size_t)row * foreground_size.x + column];
                pixel = front + (1.0f - front.w) * pixel;
            }
            destination[(size_t)y * size.x + x] = pixel;
        }
    }
}
