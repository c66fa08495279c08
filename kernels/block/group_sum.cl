// The running sum over a work-group, for the type SUM. It adds in the same order on every run.
// Unlike the scans of warp.cl it takes 64-bit types, gives the total too, and has at most two barriers.
#pragma once

#include "tile.cl"

#if CLKIT_PTX_CAPABILITY
#include "ptx.cl"

typedef struct {
    SUM warp_totals[GROUP_SIZE / WARP_SIZE];
} GroupSum;

/// `value` in the lane `source` of this warp.
CLKIT_INLINE SUM from_lane(SUM value, uint source) {
    union {
        SUM value;
        uint words[sizeof(SUM) / sizeof(uint)];
    } parts = {value};
#pragma unroll
    for (uint i = 0; i < sizeof(SUM) / sizeof(uint); ++i) {
        parts.words[i] = clkit_shuffle_u32(OWN_WARP, parts.words[i], source % WARP_SIZE, WARP_SIZE);
    }
    return parts.value;
}

CLKIT_INLINE SUM warp_inclusive_sum(SUM value) {
#pragma unroll
    for (uint distance = 1; distance < WARP_SIZE; distance *= 2) {
        const SUM earlier = from_lane(value, lane_id() - distance);
        value = lane_id() >= distance ? earlier + value : value;
    }
    return value;
}

/// The sum of `value` over the work-items before this one. A barrier must lie between two calls.
CLKIT_INLINE SUM group_exclusive_sum(SUM value, SUM* total, local GroupSum* shared) {
    const SUM inclusive = warp_inclusive_sum(value);
    const SUM in_warp = from_lane(inclusive, lane_id() - 1);
    if (lane_id() == WARP_SIZE - 1) {
        shared->warp_totals[warp_id()] = inclusive;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    SUM before = 0;
    *total = 0;
#pragma unroll
    for (uint warp = 0; warp < GROUP_SIZE / WARP_SIZE; ++warp) {
        before = warp == warp_id() ? *total : before;
        *total += shared->warp_totals[warp];
    }
    return lane_id() == 0 ? before : before + in_warp;
}

#else

/// One work-item adds up each row of values, which takes two barriers where a tree takes one for each level.
#define ROW_LENGTH (GROUP_SIZE < 16 ? GROUP_SIZE : 16)
#define ROWS (GROUP_SIZE / ROW_LENGTH)

typedef struct {
    SUM rows[ROWS][ROW_LENGTH + 1];  // The spare column avoids bank conflicts.
    SUM row_totals[ROWS];
} GroupSum;

/// The sum of `value` over the work-items before this one.
CLKIT_INLINE SUM group_exclusive_sum(SUM value, SUM* total, local GroupSum* shared) {
    const uint item = item_id();
    shared->rows[item / ROW_LENGTH][item % ROW_LENGTH] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < ROWS) {
        SUM running = 0;
#pragma unroll
        for (uint column = 0; column < ROW_LENGTH; ++column) {
            const SUM next = shared->rows[item][column];
            shared->rows[item][column] = running;
            running += next;
        }
        shared->row_totals[item] = running;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    SUM before = 0;
    *total = 0;
#pragma unroll
    for (uint row = 0; row < ROWS; ++row) {
        before = row == item / ROW_LENGTH ? *total : before;
        *total += shared->row_totals[row];
    }
    return before + shared->rows[item / ROW_LENGTH][item % ROW_LENGTH];
}

#endif
