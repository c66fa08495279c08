// Decoupled look-back: the tiles of a single-pass scan pass their sums on through a status array in global
// memory.
//
// Tiles form blocks of one per lane. A tile adds the totals before it in its own block to the sum of all
// earlier blocks. That sum is always formed block by block from the left, whichever prefix the look-back
// happens to find, so floats round the same way on every run.
#pragma once

#include "group_sum.cl"
#include "ptx.cl"

#define VALID (1ul << 32)

/// A sum that is written once. Each 32 bits of it travel with their own VALID flag.
typedef struct {
    ulong words[SUM_WORDS];
} Slot;

typedef struct {
    Slot tile_totals[WARP_SIZE];
    Slot total;
    Slot prefix;  // Of all blocks up to and including this one.
} Block;

typedef union {
    SUM value;
    uint words[SUM_WORDS];
} SumWords;

/// The status array's first word counts the tickets.
CLKIT_INLINE global Block* blocks_of(global ulong* tile_status) {
    return (global Block*)(tile_status + 1);
}

CLKIT_INLINE void publish(global Slot* slot, SUM value) {
    const SumWords parts = {value};
#pragma unroll
    for (uint i = 0; i < SUM_WORDS; ++i) {
        store_relaxed_ulong(&slot->words[i], VALID | parts.words[i]);
    }
}

/// Whether the sum is there yet.
CLKIT_INLINE bool try_read(global const Slot* slot, SUM* value) {
    SumWords parts;
    ulong flags = VALID;
#pragma unroll
    for (uint i = 0; i < SUM_WORDS; ++i) {
        const ulong word = load_relaxed_ulong(&slot->words[i]);
        parts.words[i] = (uint)word;
        flags &= word;
    }
    *value = parts.value;
    return flags != 0;
}

CLKIT_INLINE bool closes_block(uint tile) {
    return tile % WARP_SIZE == WARP_SIZE - 1;
}

/// For one whole warp. Publishes the tile's total, and returns the sum of the earlier tiles in its block.
CLKIT_INLINE SUM sum_in_block(global Block* blocks, uint tile, SUM tile_total) {
    global Block* block = blocks + tile / WARP_SIZE;
    if (lane_id() == 0) {
        publish(&block->tile_totals[tile % WARP_SIZE], tile_total);
    }
    SUM total = SUM_ZERO;
    while (clkit_any(OWN_WARP,
                     lane_id() < tile % WARP_SIZE && !try_read(&block->tile_totals[lane_id()], &total))) {
    }
    const SUM earlier = from_lane(warp_exclusive_sum(total), WARP_SIZE - 1);
    if (lane_id() == 0 && closes_block(tile)) {
        publish(&block->total, SUM_OF(earlier, tile_total));
    }
    return earlier;
}

/// For one whole warp. Lane 0 watches the block before `block`, lane 1 the one before that, and so on.
CLKIT_INLINE SUM sum_of_earlier_blocks(global const Block* blocks, uint block) {
    SUM total = SUM_ZERO;
    SUM prefix = SUM_ZERO;
    uint with_prefix;
    uint nearer;  // The lanes before the first that has a prefix.
    bool has_total = true;
    do {
        bool has_prefix = true;
        if (lane_id() < block) {
            has_total = try_read(&blocks[block - 1 - lane_id()].total, &total);
            has_prefix = try_read(&blocks[block - 1 - lane_id()].prefix, &prefix);
        }
        with_prefix = clkit_ballot(OWN_WARP, has_prefix);
        nearer = ~with_prefix & (with_prefix - 1);
    } while (with_prefix == 0 || (clkit_ballot(OWN_WARP, !has_total) & nearer) != 0);

    uint lane = popcount(nearer);
    SUM sum = from_lane(prefix, lane);
    while (lane > 0) {
        sum = SUM_OF(sum, from_lane(total, --lane));
    }
    return sum;
}
