// Ranking the keys of a tile among those with the same digit, for any GPU. The work-items form rows, each of
// which holds a stretch of the tile and has its own count of each digit.
//
//   uint own_row(void)
//   uint held_position(uint i)  The position in the tile of this work-item's record `i`.
//   void rank_in_order(uint tags[ITEMS], local uint counts[RADIX])
#pragma once

#include "algorithm/sort/pass.cl"
#include "block/lanes.cl"

/// A tag starts as a key's digit, and gets its rank above that.
CLKIT_INLINE void add_rank(private uint* tag, uint rank) {
    *tag += rank * RADIX;
}

#if HAS_FIXED_WARPS
#define ITEMS_PER_ROW WARP_SIZE
#else
#define ITEMS_PER_ROW 16
#endif
#define COUNT_ROWS ((GROUP_SIZE + ITEMS_PER_ROW - 1) / ITEMS_PER_ROW)

#if HAS_WARPS
#include "algorithm/sort/peers.cl"

/// A warp is a row. Where they are narrower, neighbours take turns on one.
#define TURNS ((WARP_COUNT + COUNT_ROWS - 1) / COUNT_ROWS)

CLKIT_INLINE uint own_row(void) {
    return warp_id() / TURNS;
}

CLKIT_INLINE uint held_position(uint i) {
    return warp_id() * WARP_SIZE * ITEMS + i * OWN_WARP_SIZE + lane_id();
}

CLKIT_INLINE void rank_in_order(uint tags[ITEMS], local uint* counts) {
    for (uint turn = 0; turn < TURNS; ++turn) {
        if (warp_id() % TURNS == turn) {
#pragma unroll
            for (uint i = 0; i < ITEMS; ++i) {
                add_rank(&tags[i], take_rank(tags[i], counts));
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

#else

#define ROW_WIDTH (GROUP_SIZE < ITEMS_PER_ROW ? GROUP_SIZE : ITEMS_PER_ROW)
/// Above a count, its word has a bit for each work-item of the row.
#define PEERS_SHIFT (32 - ITEMS_PER_ROW)

CLKIT_INLINE uint own_row(void) {
    return item_id() / ROW_WIDTH;
}

CLKIT_INLINE uint held_position(uint i) {
    return (own_row() * ITEMS + i) * ROW_WIDTH + item_id() % ROW_WIDTH;
}

/// The work-items sign their digit's word, which shows each its peers as a ballot would. The first of them
/// then trades the signatures for their number. That is an addition too, so it may mix with the next
/// signatures.
CLKIT_INLINE void rank_in_order(uint tags[ITEMS], local uint* counts) {
    const uint signature = 1u << (PEERS_SHIFT + item_id() % ROW_WIDTH);
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        local uint* count = counts + tags[i];
        atomic_add(count, signature);
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint word = *count;
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint peers = word >> PEERS_SHIFT << PEERS_SHIFT;
        const uint earlier_peers = popcount(peers & (signature - 1));
        if (earlier_peers == 0) {
            atomic_add(count, popcount(peers) - peers);
        }
        add_rank(&tags[i], word - peers + earlier_peers);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

#endif

CLKIT_INLINE void rank_in_any_order(uint tags[ITEMS], local uint* counts) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        add_rank(&tags[i], atomic_inc(counts + tags[i]));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}
