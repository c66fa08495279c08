// A resize in one pass over memory. For each of its rows, a work-group filters up to LINE_LENGTH source
// columns into a line in local memory, and then that line into `tile_columns` new pixels. TAPS is the number
// of taps on both axes, or 0 to take them from the arguments.
#if GROUP_COLUMNS == 1
#define CHANNELS 16
#else
#define CHANNELS 4
#endif

#include "image/common/tiling.cl"
#include "resize_axis.cl"
#include "resize_sum.cl"

#define TAPS_OF(axis) (TAPS != 0 ? TAPS : (axis).taps)

#if CHANNELS == 16 && !ANTI_RINGING

/// The source rows that a CPU reads side by side. More would outrun its prefetcher.
#define ROWS_AT_ONCE (TAPS != 0 ? TAPS : 4)

/// Adds `count` taps to the line, which the first ones overwrite.
CLKIT_INLINE void add_rows(global const float4* source, int2 size, global const float* tables, Axis down,
                           int y, int first, int count, int left, int length, local float4* line) {
    global const float4* rows[ROWS_AT_ONCE];
    float weights[ROWS_AT_ONCE];
    for (int tap = 0; tap < count; ++tap) {
        rows[tap] = row_at(source, first_tap(tables, down, y) + first + tap, size);
        weights[tap] = tables[weight_at(down, y, first + tap)];
    }
    const int inside_begin = clamp(-left, 0, length);
    const int inside = max(min(size.x - left, length) - inside_begin, 0) / QUAD * QUAD;
    for (int n = inside_begin; n < inside_begin + inside; n += QUAD) {
        float16 sum = first == 0 ? 0.0f : QUAD_AT(local, line + n);
        for (int tap = 0; tap < count; ++tap) {
            sum += weights[tap] * QUAD_AT(global const, rows[tap] + left + n);
        }
        QUAD_AT(local, line + n) = sum;
    }
    for (int outside = 0; outside < length - inside; ++outside) {
        const int n = outside < inside_begin ? outside : outside + inside;
        float4 sum = first == 0 ? 0.0f : line[n];
        for (int tap = 0; tap < count; ++tap) {
            sum += weights[tap] * rows[tap][border_index(left + n, size.x)];
        }
        line[n] = sum;
    }
}

CLKIT_INLINE void filter_down(global const float4* source, int2 size, global const float* tables, Axis down,
                              int y, int left, int length, local float4* line) {
    int tap = 0;
    for (; tap + ROWS_AT_ONCE <= TAPS_OF(down); tap += ROWS_AT_ONCE) {
        add_rows(source, size, tables, down, y, tap, ROWS_AT_ONCE, left, length, line);
    }
    for (; tap < TAPS_OF(down); ++tap) {
        add_rows(source, size, tables, down, y, tap, 1, left, length, line);
    }
}

#elif CHANNELS == 16

/// A bounded sum needs all its rows at once.
CLKIT_INLINE void filter_down(global const float4* source, int2 size, global const float* tables, Axis down,
                              int y, int left, int length, local float4* line) {
    const int top = first_tap(tables, down, y);
    const bool has_all_rows = top >= 0 && top + TAPS_OF(down) <= size.y;
    global const float* const weights = tables + weight_at(down, y, 0);
    for (int n = 0; n < length; n += QUAD) {
        const int x = left + n;
        Part sum = 0.0f;
        if (has_all_rows && x >= 0 && x + QUAD <= size.x) {
            global const float4* const column = source + (size_t)top * size.x + x;
            WEIGH_TAPS(sum, TAPS_OF(down), weights[(long)tap * down.to],
                       QUAD_AT(global const, column + (long)tap * size.x))
        } else {
            // The loops stay rolled here, which keeps the build short.
            WEIGH_TAPS(sum, down.taps, weights[(long)tap * down.to], quad_at(source, x, top + tap, size))
        }
        QUAD_AT(local, line + n) = sum;
    }
}

#else

CLKIT_INLINE void filter_down(global const float4* source, int2 size, global const float* tables, Axis down,
                              int y, int left, int length, local float4* line) {
    const int top = first_tap(tables, down, y);
    for (int n = get_local_id(0); n < length; n += GROUP_COLUMNS) {
        float4 sum = 0.0f;
#if ANTI_RINGING && TAPS != 0
        // All loads start before the first branch on the bounds.
        float4 column[TAPS];
        FOR_TAPS(0, TAPS) {
            column[tap] = pixel_at(source, left + n, top + tap, size);
        }
        WEIGH_HELD_TAPS(sum, TAPS, tables[weight_at(down, y, tap)], column[tap])
#else
        WEIGH_TAPS(sum, TAPS_OF(down), tables[weight_at(down, y, tap)],
                   pixel_at(source, left + n, top + tap, size))
#endif
        line[n] = sum;
    }
}

#endif

#if CHANNELS == 16

/// Makes four pixels, of which those from `end` on are junk. The line starts at column `left`.
CLKIT_INLINE Part filter_across(local const float4* line, int left, global const float* tables, Axis across,
                                int x, int end) {
    local const float4* from[QUAD];
#pragma unroll
    for (int n = 0; n < QUAD; ++n) {
        from[n] = line + (first_tap(tables, across, x + n < end ? x + n : x) - left);
    }
    Part sum = 0.0f;
    WEIGH_TAPS(sum, TAPS_OF(across),
               (*(global const FourWeights*)(tables + weight_at(across, x, tap))).s0000111122223333,
               (Part)(from[0][tap], from[1][tap], from[2][tap], from[3][tap]))
    return sum;
}

#else

CLKIT_INLINE Part filter_across(local const float4* line, int left, global const float* tables, Axis across,
                                int x, int end) {
    local const float4* const from = line + (first_tap(tables, across, x) - left);
    Part sum = 0.0f;
    WEIGH_TAPS(sum, TAPS_OF(across), tables[weight_at(across, x, tap)], from[tap])
    return sum;
}

#endif

CLKIT_INLINE void share_lines(void) {
#if GROUP_COLUMNS > 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

kernel void resize(global const float4* restrict source, global float4* restrict destination,
                   global const float* restrict tables, Axis across, Axis down, int tile_columns) {
    local float4 lines[GROUP_ROWS][LINE_LENGTH] __attribute__((aligned(64)));
    local float4* const line = lines[get_local_id(1)];
    const int begin = get_group_id(0) * tile_columns;
    const int end = min(begin + tile_columns, across.to);
    const int left = first_tap(tables, across, begin);
    const int length = first_tap(tables, across, end - 1) + across.taps - left;

    for (int step = 0; step < TILE_ROWS; step += GROUP_ROWS) {
        const int y = tile_top() + step + get_local_id(1);
        if (step != 0) {
            share_lines();
        }
        if (y < down.to) {
            filter_down(source, (int2)(across.from, down.from), tables, down, y, left, length, line);
        }
        share_lines();
        for (int x = begin + get_local_id(0) * PART_PIXELS; x < end && y < down.to;
             x += GROUP_COLUMNS * PART_PIXELS) {
            store_part(filter_across(line, left, tables, across, x, end),
                       destination + (size_t)y * across.to + x, end - x);
        }
    }
}
