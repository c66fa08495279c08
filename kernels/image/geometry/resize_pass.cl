// A resize along one axis, for any number of taps.
#define CHANNELS 4

#include "image/common/tiling.cl"
#include "resize_axis.cl"
#include "resize_sum.cl"

CLKIT_INLINE float4 line_pixel(global const float4* line, size_t stride, int index, int length) {
    return is_blank(index, length) ? 0.0f : line[border_index(index, length) * stride];
}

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
            WEIGH_TAPS(sum, end - begin, tables[weight_at(axis, index, begin + tap)],
                       line_pixel(line, stride, first + begin + tap, axis.from))
            global float4* const output = destination + (size_t)y * size.x + x;
            *output = begin == 0 ? sum : *output + sum;
        }
    }
}
