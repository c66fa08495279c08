// A resize along one axis, for any number of taps.
#include "image/common/border.cl"
#include "image/common/tiling.cl"
#include "resize_axis.cl"

/// Adds the taps in [begin, end) to a destination of `size`, which the first taps overwrite.
kernel void resize_axis(global const float4* restrict source, global float4* restrict destination, int2 size,
                        global const float* restrict tables, Axis axis, int is_down, int begin, int end) {
    const size_t stride = is_down ? size.x : 1;
    FOR_TILE_ROWS(y, size.y) {
        FOR_TILE_COLUMNS(x, size.x) {
            const int index = is_down ? y : x;
            const int first = first_tap(tables, axis, index);
            global const float4* const line = source + (is_down ? x : (size_t)y * axis.from);
            float4 sum = 0.0f;
            for (int tap = begin; tap < end; ++tap) {
                sum +=
                    tables[weight_at(axis, index, tap)] * line[border_index(first + tap, axis.from) * stride];
            }
            global float4* const output = destination + (size_t)y * size.x + x;
            *output = begin == 0 ? sum : *output + sum;
        }
    }
}
