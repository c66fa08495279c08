// How a GPU filter reads its source. A work-group owns a strip, COLUMNS pixels wide, and walks down it ROWS
// rows at a step. Each step's rows are staged in local memory, with RADIUS_X more pixels on either side,
// while the next step's are on their way from global memory.
#pragma once

#include "image/common/part.cl"

#define PARTS (4 / CHANNELS)
#define GROUP_SIZE (COLUMNS * PARTS)

// A row pitch one past a multiple of the banks lets neighbouring work-items use different rows without
// conflict.
#define PIXELS_ACROSS_BANKS 8
#define PADDED(pixels) (((pixels) + PIXELS_ACROSS_BANKS - 2) / PIXELS_ACROSS_BANKS * PIXELS_ACROSS_BANKS + 1)

#define STAGED_COLUMNS (COLUMNS + 2 * RADIUS_X)
#define STAGED_PITCH PADDED(STAGED_COLUMNS)
#define FETCHERS_PER_ROW (GROUP_SIZE / ROWS)
#define FETCHES ((STAGED_COLUMNS + FETCHERS_PER_ROW - 1) / FETCHERS_PER_ROW)

typedef struct {
    int left;
    int top;
    int bottom;  // One past the last row.
} Strip;

Strip own_strip(int2 size, int strip_height) {
    const int strips_across = (size.x + COLUMNS - 1) / COLUMNS;
    const int group = get_group_id(0);
    const int top = group / strips_across * strip_height;
    const Strip strip = {group % strips_across * COLUMNS, top, min(top + strip_height, size.y)};
    return strip;
}

/// The staged column of a work-item's `n`th fetch.
int fetched_column(int n) {
    return (uint)get_local_id(0) % FETCHERS_PER_ROW + n * FETCHERS_PER_ROW;
}

int fetched_row(void) {
    return (uint)get_local_id(0) / FETCHERS_PER_ROW;
}

/// Starts loading this work-item's share of the ROWS rows from `top` on.
CLKIT_INLINE void fetch_rows(global const float4* source, int2 size, int left, int top, float4* fetched) {
#pragma unroll
    for (int n = 0; n < FETCHES; ++n) {
        if (fetched_column(n) < STAGED_COLUMNS) {
            fetched[n] = pixel_at(source, left - RADIUS_X + fetched_column(n), top + fetched_row(), size);
        }
    }
}

CLKIT_INLINE void stage_rows(const float4* fetched, local float4* staged) {
#pragma unroll
    for (int n = 0; n < FETCHES; ++n) {
        if (fetched_column(n) < STAGED_COLUMNS) {
            staged[fetched_row() * STAGED_PITCH + fetched_column(n)] = fetched[n];
        }
    }
}
