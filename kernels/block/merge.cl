// Stable merging of two sorted runs that lie side by side in local memory, by the merge path: each work-item
// searches for where its ITEMS results start in both runs, and merges them by itself.
//
// The keys have the type MERGE_KEY, and GOES_BEFORE(a, b) is their order. Their array has one to spare.
#pragma once

#include "tile.cl"

/// Keys before `begin` and from `end` on stay where they are.
typedef struct {
    uint begin;
    uint middle;
    uint end;
} MergeRuns;

/// The position of the first run's next key, once the results before `position` are made.
CLKIT_INLINE uint merge_path(local const MERGE_KEY* keys, MergeRuns runs, uint position) {
    uint low = max(min(position, runs.begin), sub_sat(position, runs.end - runs.middle));
    uint high = min(position, runs.middle);
    while (low < high) {
        const uint tried = (low + high) / 2;
        const bool is_past = GOES_BEFORE(keys[runs.middle + position - 1 - tried], keys[tried]);
        low = is_past ? low : tried + 1;
        high = is_past ? tried : high;
    }
    return low;
}

/// Makes the results for this work-item's blocked positions, the first of which lies below `runs.end`, and
/// tells where each came from.
CLKIT_INLINE void merge_own_results(local const MERGE_KEY* keys, MergeRuns runs, MERGE_KEY merged[ITEMS],
                                    uint sources[ITEMS]) {
    uint a = merge_path(keys, runs, blocked(0));
    uint b = runs.middle + blocked(0) - a;
    MERGE_KEY a_key = keys[a];
    MERGE_KEY b_key = keys[b];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        const bool takes_b =
            (a >= runs.middle) | ((a >= runs.begin) & (b < runs.end) & GOES_BEFORE(b_key, a_key));
        merged[i] = takes_b ? b_key : a_key;
        sources[i] = takes_b ? b : a;
        const MERGE_KEY next_key = (keys + 1)[sources[i]];
        b += takes_b;
        // Each result comes from one of the runs.
        a = runs.middle + blocked(i + 1) - b;
        a_key = takes_b ? a_key : next_key;
        b_key = takes_b ? next_key : b_key;
    }
}
