// The running sum over a work-group, for the type SUM. It adds in the same order on every run.
// Unlike the scans of warp.cl it takes 64-bit types, gives the total too, and has at most two barriers.
//
// With IS_FLOAT, every sum is formed from the left, so each prefix is exactly the one before it plus that
// one's value. In a tree, neighbouring prefixes round differently, and one can be below the one before it.
#pragma once

#include "lanes.cl"

// An includer may give another associative operation, whose earlier operand is always the first.
#ifndef SUM_OF
#define SUM_OF(a, b) ((a) + (b))
#define SUM_ZERO 0
#define SUM_SUBTRACTS 1
#endif

/// A sum travels between lanes and groups in words of 32 bits.
#define SUM_WORDS ((sizeof(SUM) + sizeof(uint) - 1) / sizeof(uint))

/// The sum over the work-items before one, in two parts. Where there are warps, a row is one.
typedef struct {
    SUM earlier_rows;
    SUM in_row;
} GroupPrefix;

#if HAS_WARPS

typedef struct {
    SUM warp_totals[MAX_WARPS];
} GroupSum;

typedef union {
    SUM value;
    uint words[SUM_WORDS];
} SumWords;

/// `value` in the lane `source` of this warp.
CLKIT_INLINE SUM from_lane(SUM value, uint source) {
    SumWords parts = {value};
#pragma unroll
    for (uint i = 0; i < SUM_WORDS; ++i) {
        parts.words[i] = word_from_lane(parts.words[i], source % WARP_SIZE);
    }
    return parts.value;
}

CLKIT_INLINE SUM warp_exclusive_sum(SUM value) {
#if IS_FLOAT
    SUM before = SUM_ZERO;
    UNROLL_FOR_WARPS
    for (uint lane = 0; lane < WARP_SIZE - 1; ++lane) {
        const SUM other = from_lane(value, lane);
        before = lane < lane_id() ? SUM_OF(before, other) : before;
    }
    return before;
#else
    SUM inclusive = value;
    UNROLL_FOR_WARPS
    for (uint distance = 1; distance < WARP_SIZE; distance *= 2) {
        const SUM earlier = from_lane(inclusive, lane_id() - distance);
        inclusive = lane_id() >= distance ? SUM_OF(earlier, inclusive) : inclusive;
    }
#if SUM_SUBTRACTS
    return inclusive - value;
#else
    const SUM exclusive = from_lane(inclusive, lane_id() - 1);
    return lane_id() == 0 ? SUM_ZERO : exclusive;
#endif
#endif
}

/// A barrier must lie between two calls.
CLKIT_INLINE GroupPrefix group_prefix(SUM value, SUM* total, local GroupSum* shared) {
    const SUM in_warp = warp_exclusive_sum(value);
    if (lane_id() == OWN_WARP_SIZE - 1) {
        shared->warp_totals[warp_id()] = SUM_OF(in_warp, value);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    SUM before = SUM_ZERO;
    *total = SUM_ZERO;
    UNROLL_FOR_WARPS
    for (uint warp = 0; warp < WARP_COUNT; ++warp) {
        before = warp == warp_id() ? *total : before;
        *total = SUM_OF(*total, shared->warp_totals[warp]);
    }
    const GroupPrefix prefix = {before, in_warp};
    return prefix;
}

#else

/// One work-item adds up each row of values, which takes two barriers where a tree takes one for each level.
#define ROW_LENGTH (GROUP_SIZE < 16 ? GROUP_SIZE : 16)
#define ROWS (GROUP_SIZE / ROW_LENGTH)

typedef struct {
    SUM rows[ROWS][ROW_LENGTH + 1];  // The spare column avoids bank conflicts.
    SUM row_totals[ROWS];
} GroupSum;

CLKIT_INLINE GroupPrefix group_prefix(SUM value, SUM* total, local GroupSum* shared) {
    const uint item = item_id();
    shared->rows[item / ROW_LENGTH][item % ROW_LENGTH] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < ROWS) {
        SUM running = SUM_ZERO;
#pragma unroll
        for (uint column = 0; column < ROW_LENGTH; ++column) {
            const SUM next = shared->rows[item][column];
            shared->rows[item][column] = running;
            running = SUM_OF(running, next);
        }
        shared->row_totals[item] = running;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    SUM before = SUM_ZERO;
    *total = SUM_ZERO;
#pragma unroll
    for (uint row = 0; row < ROWS; ++row) {
        before = row == item / ROW_LENGTH ? *total : before;
        *total = SUM_OF(*total, shared->row_totals[row]);
    }
    const GroupPrefix prefix = {before, shared->rows[item / ROW_LENGTH][item % ROW_LENGTH]};
    return prefix;
}

#endif

/// The sum of `value` over the work-items before this one.
CLKIT_INLINE SUM group_exclusive_sum(SUM value, SUM* total, local GroupSum* shared) {
    const GroupPrefix prefix = group_prefix(value, total, shared);
    return SUM_OF(prefix.earlier_rows, prefix.in_row);
}
