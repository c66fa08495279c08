// Decoupled look-back: the tiles of a single-pass scan pass their sums on through a status array in global
// memory.
//
// Tiles form blocks of one per lane. A tile adds the totals before it in its own block to the sum of all
// earlier blocks. That sum is always formed block by block from the left, whichever prefix the look-back
// happens to find, so floats round the same way on every run.
#pragma once

#include "slot.cl"

// An includer may say which sums make all earlier ones irrelevant. Nobody then waits for those.
#ifdef SUM_RESTARTS
#define CAN_RESTART true
#else
#define CAN_RESTART false
#define SUM_RESTARTS(sum) false
#endif

/// What a group has learnt.
typedef struct {
    uint ticket;
    SUM in_block;
    SUM before_block;
} LookBack;

/// Each is an array of its own, so that a warp's lanes watch few cache lines.
typedef struct {
    global Slot* tile_totals;
    global Slot* block_totals;
    global Slot* block_prefixes;  // Of all blocks up to and including each.
    uint stamp;
} TileStatus;

CLKIT_INLINE TileStatus tile_status_at(global uchar* words, uint stamp) {
    const uint blocks = ((uint)get_num_groups(0) + WARP_SIZE - 1) / WARP_SIZE;
    global Slot* block_totals = slots_in(words) + blocks * WARP_SIZE;
    const TileStatus status = {slots_in(words), block_totals, block_totals + blocks, stamp};
    return status;
}

/// For the whole group, and for every group of the launch.
CLKIT_INLINE uint draw_tile(global uchar* words, local LookBack* shared) {
    if (item_id() == 0) {
        shared->ticket = take_ticket_up_to((global uint*)words, (uint)get_num_groups(0) - 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return shared->ticket;
}

/// Leaves the cache to the groups that are still at work.
CLKIT_INLINE void back_off(void) {
    __asm__ volatile("nanosleep.u32 100;");
}

CLKIT_INLINE bool closes_block(uint tile) {
    return tile % WARP_SIZE == WARP_SIZE - 1;
}

CLKIT_INLINE void publish_tile_total(TileStatus status, uint tile, SUM total) {
    if (item_id() == 0) {
        publish(status.tile_totals + tile, total, status.stamp);
    }
}

/// For one whole warp. Returns the sum of the earlier tiles in the tile's block.
CLKIT_INLINE SUM sum_in_block(TileStatus status, uint tile, SUM tile_total) {
    global const Slot* watched = status.tile_totals + (tile - tile % WARP_SIZE + lane_id());
    SUM total = SUM_ZERO;
    for (;; back_off()) {
        const bool is_missing = lane_id() < tile % WARP_SIZE && !try_read(watched, &total, status.stamp);
        const uint restarts = CAN_RESTART ? clkit_ballot(OWN_WARP, !is_missing && SUM_RESTARTS(total)) : 0;
        // As numbers, the greater of two such sets is the one with the later tile.
        if (clkit_ballot(OWN_WARP, is_missing) <= restarts) {
            total = is_missing ? SUM_ZERO : total;
            break;
        }
    }
    const SUM earlier = from_lane(warp_exclusive_sum(total), WARP_SIZE - 1);
    if (lane_id() == 0 && closes_block(tile)) {
        publish(status.block_totals + tile / WARP_SIZE, SUM_OF(earlier, tile_total), status.stamp);
    }
    return earlier;
}

/// For one whole warp. Lane 0 watches the block before `block`, lane 1 the one before that, and so on.
CLKIT_INLINE SUM sum_of_earlier_blocks(TileStatus status, uint block) {
    SUM total = SUM_ZERO;
    SUM prefix = SUM_ZERO;
    uint nearer;  // The lanes before the first that has a prefix.
    bool has_total = true;
    for (;; back_off()) {
        bool has_prefix = true;
        if (lane_id() < block) {
            has_total = try_read(status.block_totals + (block - 1 - lane_id()), &total, status.stamp);
            has_prefix = try_read(status.block_prefixes + (block - 1 - lane_id()), &prefix, status.stamp);
            if (has_total && SUM_RESTARTS(total)) {
                has_prefix = true;
                prefix = total;
            }
        }
        const uint with_prefix = clkit_ballot(OWN_WARP, has_prefix);
        nearer = ~with_prefix & (with_prefix - 1);
        if (with_prefix != 0 && (clkit_ballot(OWN_WARP, !has_total) & nearer) == 0) {
            break;
        }
    }

    uint lane = popcount(nearer);
    SUM sum = from_lane(prefix, lane);
    while (lane > 0) {
        sum = SUM_OF(sum, from_lane(total, --lane));
    }
    return sum;
}

/// After publish_tile_total(). Two warps look back at once, within the tile's block and before it, unless the
/// first look may save the second.
CLKIT_INLINE void look_back(TileStatus status, uint tile, SUM total, local LookBack* shared) {
    if (CAN_RESTART && warp_id() == 0) {
        const SUM in_block = sum_in_block(status, tile, total);
        const SUM before =
            SUM_RESTARTS(in_block) ? SUM_ZERO : sum_of_earlier_blocks(status, tile / WARP_SIZE);
        if (lane_id() == 0) {
            shared->in_block = in_block;
            shared->before_block = before;
        }
    } else if (!CAN_RESTART && warp_id() < 2) {
        const SUM sum = warp_id() == 0 ? sum_in_block(status, tile, total)
                                       : sum_of_earlier_blocks(status, tile / WARP_SIZE);
        if (lane_id() == 0) {
            *(warp_id() == 0 ? &shared->in_block : &shared->before_block) = sum;
        }
    }
}

/// A barrier, after which all work-items see the sums in `shared`.
CLKIT_INLINE void finish_look_back(TileStatus status, uint tile, SUM total, local const LookBack* shared) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item_id() == 0 && closes_block(tile)) {
        publish(status.block_prefixes + tile / WARP_SIZE,
                SUM_OF(shared->before_block, SUM_OF(shared->in_block, total)), status.stamp);
    }
}
