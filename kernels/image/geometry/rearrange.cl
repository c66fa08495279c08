// Crops, flips and quarter turns, which all move whole pixels.
#include "image/common/tiling.cl"

/// The top left pixel comes from `origin`, and its neighbours from a step further.
kernel void rearrange(global const float4* restrict source, global float4* restrict destination, int2 size,
                      long origin, long column_step, long row_step) {
    FOR_TILE_ROWS(y, size.y) {
        FOR_TILE_COLUMNS(x, size.x) {
            destination[(size_t)y * size.x + x] = source[origin + x * column_step + y * row_step];
        }
    }
}
