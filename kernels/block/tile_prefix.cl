// How a tile learns the SUM of all tiles before it, so that one kernel serves every device.
//
// With LOOKS_BACK, the kernel runs once. Otherwise it runs twice: while `is_counting`, each tile posts its
// total, and the host scans those totals for the second launch. See src/algorithm/tile_prefix.hpp.
//
// PoCL 7.1 miscompiles these kernels if a group may return before a barrier. Without a look-back, a tile past
// the end therefore goes on as an empty one, and so does a tile that has only had to post its total.
#pragma once

#include "group_sum.cl"

#define PREFIX_PARAMETERS global uchar *tile_sums, uint stamp, uint is_counting
#define PREFIX_ARGUMENTS tile_sums, stamp, is_counting

#if LOOKS_BACK
#include "look_back.cl"

typedef LookBack TilePrefix;

CLKIT_INLINE uint take_tile(PREFIX_PARAMETERS, local TilePrefix* shared) {
    return draw_tile(tile_sums, shared);
}

CLKIT_INLINE bool post_total(uint tile, SUM total, PREFIX_PARAMETERS) {
    publish_tile_total(tile_status_at(tile_sums, stamp), tile, total);
    return true;
}

CLKIT_INLINE SUM sum_before_tile(uint tile, SUM total, PREFIX_PARAMETERS, local TilePrefix* shared) {
    look_back(tile_status_at(tile_sums, stamp), tile, total, shared);
    finish_look_back(tile_status_at(tile_sums, stamp), tile, total, shared);
    return SUM_OF(shared->before_block, shared->in_block);
}

#else

typedef uint TilePrefix;

/// The second launch starts with the tiles that the first has left in the cache.
CLKIT_INLINE uint take_tile(PREFIX_PARAMETERS, local TilePrefix* shared) {
    return (uint)(is_counting ? get_num_groups(0) - 1 - get_group_id(0) : get_group_id(0));
}

/// Returns whether this launch stores the results.
CLKIT_INLINE bool post_total(uint tile, SUM total, PREFIX_PARAMETERS) {
    if (is_counting && item_id() == 0) {
        VIEW(SUM, tile_sums, 0)[tile] = total;
    }
    return !is_counting;
}

/// Also a barrier. A launch of one tile has no sums.
CLKIT_INLINE SUM sum_before_tile(uint tile, SUM total, PREFIX_PARAMETERS, local TilePrefix* shared) {
#if GROUP_SIZE > 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    return tile == 0 || is_counting ? SUM_ZERO : VIEW(const SUM, tile_sums, 0)[tile];
}

/// Which a look-back cannot know.
CLKIT_INLINE SUM sum_of_all_tiles(SUM own_total, PREFIX_PARAMETERS) {
    return get_num_groups(0) == 1 || is_counting ? own_total
                                                 : VIEW(const SUM, tile_sums, 0)[get_num_groups(0)];
}

#endif
