// A stable sort of one tile in local memory, in plain OpenCL 1.2.
//
// It sorts tags: 16 bits to compare, above the position in the tile that they came from. Keys and values then
// move once, whatever their type.
#pragma once

#include "algorithm/sort/pass.cl"

#define SUM uint
#include "block/group_sum.cl"

#define TAG_BITS 16
/// For the positions past the end of the input, which stay last.
#define PADDING_BITS 0xFFFFu
#define NIBBLE_BITS 4
#define NIBBLES (1 << NIBBLE_BITS)
/// A word has two counts of 16 bits: that of a nibble below COUNT_WORDS, and that of the nibble COUNT_WORDS
/// up.
#define COUNT_WORDS (NIBBLES / 2)
#define HALF_BITS 16

#if ITEMS >= NIBBLES
#error "A work-item counts its tags in four bits"
#endif

typedef struct {
    union {
        uint by_nibble[COUNT_WORDS][GROUP_SIZE];
        uint8 runs[GROUP_SIZE];
    } counts;
    union {
        uint tags[TILE];
        KEY keys[TILE];
        VALUE values[TILE];
    } stage;
    GroupSum group_sum;
} TileSort;

CLKIT_INLINE uint make_tag(uint bits, uint origin) {
    return bits << TAG_BITS | origin;
}

CLKIT_INLINE uint origin_of(uint tag) {
    return tag & USHRT_MAX;
}

CLKIT_INLINE uint nibble_of(uint tag, uint first_bit) {
    return tag >> (TAG_BITS + first_bit) & (NIBBLES - 1);
}

/// Counts this work-item's nibbles. Returns four bits for each tag: how many earlier ones have its nibble.
CLKIT_INLINE ulong count_nibbles(const uint tags[ITEMS], uint first_bit, local TileSort* shared) {
    ulong counts = 0;
    ulong ranks = 0;
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        const uint field = nibble_of(tags[i], first_bit) * NIBBLE_BITS;
        ranks |= (counts >> field & (NIBBLES - 1)) << i * NIBBLE_BITS;
        counts += 1ul << field;
    }
#pragma unroll
    for (uint word = 0; word < COUNT_WORDS; ++word) {
        const uint low = counts >> word * NIBBLE_BITS & (NIBBLES - 1);
        const uint high = counts >> (word + COUNT_WORDS) * NIBBLE_BITS & (NIBBLES - 1);
        shared->counts.by_nibble[word][item_id()] = low | high << HALF_BITS;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return ranks;
}

/// Replaces each count with the sum of those for smaller nibbles, and for earlier work-items.
CLKIT_INLINE void scan_nibble_counts(local TileSort* shared) {
    uint8 run = shared->counts.runs[item_id()];
    run.odd += run.even;
    run.s2367 += run.s1155;
    run.hi += run.s3;
    uint total;
    uint before = group_exclusive_sum(run.s7, &total, &shared->group_sum);
    before += total << HALF_BITS;
    shared->counts.runs[item_id()] = before + (uint8)(0, run.s012, run.s3456);
    barrier(CLK_LOCAL_MEM_FENCE);
}

/// Sorts the staged tags by the four bits from `first_bit`. They must be visible to all, and are so again.
CLKIT_INLINE void sort_by_nibble(uint first_bit, local TileSort* shared) {
    uint tags[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        tags[i] = (shared->stage.tags + blocked(0))[i];
    }
    const ulong ranks = count_nibbles(tags, first_bit, shared);
    scan_nibble_counts(shared);
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        const uint nibble = nibble_of(tags[i], first_bit);
        const uint starts = shared->counts.by_nibble[nibble % COUNT_WORDS][item_id()];
        const uint start = nibble < COUNT_WORDS ? starts & USHRT_MAX : starts >> HALF_BITS;
        shared->stage.tags[start + (uint)(ranks >> i * NIBBLE_BITS & (NIBBLES - 1))] = tags[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}
