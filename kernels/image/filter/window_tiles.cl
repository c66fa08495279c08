// The form of window.cl for CPUs. A work-item owns a tile, COLUMNS pixels wide, and walks down it ROWS rows
// at a step, which keeps the rows that it reads again in the cache.
#pragma once

#define LINES (ROWS + 2 * RADIUS_Y)

/// Makes ROWS rows of a quad whose windows lie inside the image, from their top left pixel on. It starts
/// afresh, and the compiler drops the work for the rows above and below.
CLKIT_INLINE void filter_inner_quad(global const float4* corner, size_t width, const Parameters parameters,
                                    global float4* output) {
    State state = {0};
#pragma unroll
    for (int line = 0; line < LINES; ++line) {
        float16 values[2 * RADIUS_X + 1];
#pragma unroll
        for (int tap = 0; tap <= 2 * RADIUS_X; ++tap) {
            values[tap] = QUAD_AT(global const, corner + line * width + tap);
        }
        const float16 result = advance(&state, values, line % 2, parameters);
        if (line >= 2 * RADIUS_Y) {
            store_quad(result, output + (line - 2 * RADIUS_Y) * width, QUAD);
        }
    }
}

/// The same anywhere, and slower.
CLKIT_INLINE void filter_edge_quad(global const float4* source, global float4* destination, int2 size, int x,
                                   int top, const Parameters parameters) {
    State state = {0};
    for (int line = 0; line < min(ROWS, size.y - top) + 2 * RADIUS_Y; ++line) {
        float16 values[2 * RADIUS_X + 1];
        for (int tap = 0; tap <= 2 * RADIUS_X; ++tap) {
            values[tap] = quad_at(source, x - RADIUS_X + tap, top - RADIUS_Y + line, size);
        }
        const float16 result = advance(&state, values, line % 2, parameters);
        if (line >= 2 * RADIUS_Y) {
            store_quad(result, destination + (size_t)(top + line - 2 * RADIUS_Y) * size.x + x, size.x - x);
        }
    }
}

kernel void filter_window(global const float4* restrict source, global float4* restrict destination,
                          int2 size, int tile_height, Parameters parameters) {
    const int left = get_global_id(0) * COLUMNS;
    const int right = min(left + COLUMNS, size.x);
    const int tile_top = get_global_id(1) * tile_height;
    const int bottom = min(tile_top + tile_height, size.y);
    for (int top = tile_top; top < bottom; top += ROWS) {
        const bool has_inner_rows = top >= RADIUS_Y && top + ROWS + RADIUS_Y <= size.y;
        for (int x = left; x < right; x += QUAD) {
            if (has_inner_rows && x >= RADIUS_X && x + QUAD + RADIUS_X <= size.x) {
                filter_inner_quad(source + (size_t)(top - RADIUS_Y) * size.x + (x - RADIUS_X), size.x,
                                  parameters, destination + (size_t)top * size.x + x);
            } else {
                filter_edge_quad(source, destination, size, x, top, parameters);
            }
        }
    }
}
