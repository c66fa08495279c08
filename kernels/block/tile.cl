// How scans and sorts divide their work: a group of GROUP_SIZE work-items takes a tile of ITEMS elements
// each.
#pragma once

#include <clkit/detail/common.cl>

#define TILE (GROUP_SIZE * ITEMS)
#define TILE_KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))

/// Kernels are given a buffer from its start, and the offset of a view in bytes.
#define VIEW(type, buffer, offset) ((global type*)((buffer) + (offset)))

CLKIT_INLINE uint item_id(void) {
    return (uint)get_local_id(0);
}

/// The position in a tile of a work-item's element `i`, when neighbouring work-items hold neighbouring
/// elements. Global memory is fastest this way.
CLKIT_INLINE uint striped(uint i) {
    return i * GROUP_SIZE + item_id();
}

/// The same when each work-item holds a run. With an odd ITEMS, local memory has no bank conflicts.
CLKIT_INLINE uint blocked(uint i) {
    return item_id() * ITEMS + i;
}

/// How many of `count` elements lie in the tile that starts at `first`.
CLKIT_INLINE uint tile_length(ulong first, ulong count) {
    return (uint)min((ulong)TILE, count - first);
}
