// A resize in one pass over memory. For each of its rows, a work-group filters up to LINE_LENGTH source
// columns into a line in local memory, and then that line into `tile_columns` new pixels. TAPS is the number
// of taps on both axes, or 0 to take them from the arguments.
#include "image/common/border.cl"
#include "image/common/quad.cl"
#include "image/common/tiling.cl"
#include "resize_axis.cl"

#define TAPS_OF(axis) (TAPS != 0 ? TAPS : (axis).taps)

#if GROUP_COLUMNS == 1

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

#else

CLKIT_INLINE void filter_down(global const float4* source, int2 size, global const float* tables, Axis down,
                              int y, int left, int length, local float4* line) {
    const int top = first_tap(tables, down, y);
    for (int n = get_local_id(0); n < length; n += GROUP_COLUMNS) {
        const int column = border_index(left + n, size.x);
        float4 sum = 0.0f;
        for (int tap = 0; tap < TAPS_OF(down); ++tap) {
            sum += tables[weight_at(down, y, tap)] * row_at(source, top + tap, size)[column];
        }
        line[n] = sum;
    }
}

#endif

CLKIT_INLINE float4 filter_across(local const float4* pixels, global const float* tables, Axis across,
                                  int x) {
    float4 sum = 0.0f;
    for (int tap = 0; tap < TAPS_OF(across); ++tap) {
        sum += tables[weight_at(across, x, tap)] * pixels[tap];
    }
    return sum;
}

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
        for (int x = begin + get_local_id(0); x < end && y < down.to; x += GROUP_COLUMNS) {
            destination[(size_t)y * across.to + x] =
                filter_across(line + (first_tap(tables, across, x) - left), tables, across, x);
        }
    }
}
