// A separable filter in one pass over memory, for CPUs. A work-item owns a tile, COLUMNS pixels wide, and
// walks down it ROWS rows at a step: it filters their columns into lines that stay in the cache, then those
// into the result.
#include "combine.cl"
#include "finish.cl"

#define LINE_PITCH (COLUMNS + 2 * MAX_RADIUS + QUAD)

CLKIT_INLINE float16 quad_of(global const float4* row, int x) {
    return BORDER == CLKIT_BORDER_ZERO && !row ? 0.0f : QUAD_AT(global const, row + x);
}

/// Filters four columns. `rows` starts at the first tap of the first line, and is null for blank rows.
CLKIT_INLINE void filter_quad_down(global const float4* const* rows, int x, global const float* weights,
                                   int taps, float4* lines) {
    float16 window[ROWS];
    float16 sums[ROWS];
#pragma unroll
    for (int n = 0; n < ROWS; ++n) {
        window[n] = n == 0 ? 0.0f : quad_of(rows[n - 1], x);
        sums[n] = NEUTRAL(COMBINE);
    }
    for (int tap = 0; tap < taps; ++tap) {
        const float16 next = quad_of(rows[tap + ROWS - 1], x);
#pragma unroll
        for (int n = 0; n < ROWS; ++n) {
            window[n] = n + 1 < ROWS ? window[n + 1] : next;
            sums[n] = WITH_TAP(COMBINE, sums[n], weights[tap], window[n]);
        }
    }
#pragma unroll
    for (int n = 0; n < ROWS; ++n) {
        QUAD_AT(private, lines + n * LINE_PITCH) = sums[n];
    }
}

/// The same for one column, which may lie beyond the edge.
void filter_pixel_down(global const float4* const* rows, int x, int width, global const float* weights,
                       int taps, float4* lines) {
    const int column = border_index(x, width);
    float4 sums[ROWS];
#pragma unroll
    for (int n = 0; n < ROWS; ++n) {
        sums[n] = is_blank(x, width) ? 0.0f : NEUTRAL(COMBINE);
    }
    for (int tap = 0; tap < taps && !is_blank(x, width); ++tap) {
#pragma unroll
        for (int n = 0; n < ROWS; ++n) {
            const float4 pixel = BORDER == CLKIT_BORDER_ZERO && !rows[tap + n] ? 0.0f : rows[tap + n][column];
            sums[n] = WITH_TAP(COMBINE, sums[n], weights[tap], pixel);
        }
    }
#pragma unroll
    for (int n = 0; n < ROWS; ++n) {
        lines[n * LINE_PITCH] = sums[n];
    }
}

/// Filters four pixels of every line.
CLKIT_INLINE void filter_quad_across(const float4* lines, global const float* weights, int taps,
                                     float16* sums) {
#pragma unroll
    for (int n = 0; n < ROWS; ++n) {
        sums[n] = NEUTRAL(COMBINE);
    }
    for (int tap = 0; tap < taps; ++tap) {
#pragma unroll
        for (int n = 0; n < ROWS; ++n) {
            sums[n] = WITH_TAP(COMBINE, sums[n], weights[tap],
                               QUAD_AT(private const, lines + n * LINE_PITCH + tap));
        }
    }
}

/// Apart from the kernel, whose own code PoCL 3 compiles three times.
CLKIT_DETAIL_OUT_OF_LINE void filter_tile(global const float4* restrict source,
                                          global float4* restrict destination, int2 size, int left,
                                          int tile_top, int tile_height, global const float* restrict weights,
                                          int2 radius, float2 finish_parameters) {
    const int right = min(left + COLUMNS, size.x);
    const int bottom = min(tile_top + tile_height, size.y);
    const int2 taps = 2 * radius + 1;
    float4 lines[ROWS * LINE_PITCH] __attribute__((aligned(64)));
    global const float4* rows[ROWS + 2 * MAX_RADIUS];

    // Lines start at a whole quad, which keeps the loads from the source aligned.
    const int margin = (radius.x + QUAD - 1) / QUAD * QUAD;
    for (int top = tile_top; top < bottom; top += ROWS) {
        for (int n = 0; n < ROWS + 2 * radius.y; ++n) {
            const int y = top - radius.y + n;
            rows[n] = is_blank(y, size.y) ? 0 : row_at(source, y, size);
        }
        for (int x = left - margin; x < right + margin; x += QUAD) {
            float4* const line = lines + (x - left + margin);
            if (x >= 0 && x + QUAD <= size.x) {
                filter_quad_down(rows, x, weights + taps.x, taps.y, line);
            } else {
                for (int n = 0; n < QUAD; ++n) {
                    filter_pixel_down(rows, x + n, size.x, weights + taps.x, taps.y, line + n);
                }
            }
        }
        for (int x = left; x < right; x += QUAD) {
            float16 sums[ROWS];
            filter_quad_across(lines + (x - left + margin - radius.x), weights, taps.x, sums);
#pragma unroll
            for (int n = 0; n < ROWS; ++n) {
                if (top + n < bottom) {
                    store_finished(sums[n], source, destination, x, top + n, size, finish_parameters);
                }
            }
        }
    }
}

/// `weights` holds those along x, then those along y.
kernel void filter_tiles(global const float4* restrict source, global float4* restrict destination, int2 size,
                         int tile_height, global const float* restrict weights, int2 radius,
                         float2 finish_parameters) {
    filter_tile(source, destination, size, get_global_id(0) * COLUMNS, get_global_id(1) * tile_height,
                tile_height, weights, radius, finish_parameters);
}
