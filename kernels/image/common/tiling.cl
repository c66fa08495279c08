// A work-group of GROUP_COLUMNS by GROUP_ROWS work-items covers a tile of TILE_COLUMNS by TILE_ROWS pixels.
#pragma once

#include "launch/parts.cl"

CLKIT_INLINE int tile_left(void) {
    return (int)get_group_id(0) * TILE_COLUMNS;
}

CLKIT_INLINE int tile_top(void) {
    return (int)get_group_id(1) * TILE_ROWS;
}

/// Loops over this work-item's pixels along one axis. Counting steps lets a short loop unroll.
#define FOR_TILE_STEPS(at, start, end, length, stride)                                   \
    for (int at##_step = 0, at = (start); at##_step < (length) / (stride) && at < (end); \
         ++at##_step, at += (stride))

#define FOR_TILE_COLUMNS(x, width) \
    FOR_TILE_STEPS(x, tile_left() + (int)get_local_id(0), width, TILE_COLUMNS, GROUP_COLUMNS)
#define FOR_TILE_ROWS(y, height) \
    FOR_TILE_STEPS(y, tile_top() + (int)get_local_id(1), height, TILE_ROWS, GROUP_ROWS)
