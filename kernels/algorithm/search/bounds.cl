// Binary searches without branches. Every search takes the same steps, so a work-item makes several at once,
// and keys that are not sorted cannot lead it outside them. The needles' type holds every key.
#pragma once

#include "algorithm/input.cl"

#define COMPARED needles_type
#include "algorithm/key_order.cl"

#define SEARCH_PARAMETERS                                                                                 \
    PARAMETERS(keys), PARAMETERS(needles), LENGTH_PARAMETERS(key_count), LENGTH_PARAMETERS(needle_count), \
        VIEW_PARAMETERS(places)

CLKIT_INLINE bool lies_below_bound(needles_type key, needles_type needle) {
    return IS_UPPER ? !sorts_before(needle, key) : sorts_before(key, needle);
}

/// A work-item reads only its own needles, because the others may already be places.
CLKIT_INLINE void load_needles(PARAMETERS(needles), ulong first, uint length, needles_type sought[ITEMS]) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        sought[i] = READ(needles, first, striped(i) < length ? striped(i) : item_id());
    }
}

/// Each bound lies from `low` to `low + span`. A key past `last` counts as that one.
CLKIT_INLINE void search_keys(PARAMETERS(keys), uint last, uint span, const needles_type sought[ITEMS],
                              uint low[ITEMS]) {
    for (; span > 0; span /= 2) {
        const uint step = span - span / 2;
#pragma unroll
        for (uint i = 0; i < ITEMS; ++i) {
            low[i] += lies_below_bound(READ(keys, min(low[i] + step - 1, last), 0), sought[i]) ? step : 0;
        }
    }
}

TILE_KERNEL void find_bounds(SEARCH_PARAMETERS) {
    const ulong first = (ulong)get_group_id(0) * TILE;
    const uint length = counted_tile_length(first, LENGTH(needle_count));
    if (item_id() >= length) {
        return;
    }
    needles_type sought[ITEMS];
    load_needles(ARGUMENTS(needles), first, length, sought);
    uint low[ITEMS] = {0};
    search_keys(ARGUMENTS(keys), UINT_MAX, LENGTH(key_count), sought, low);
    FOR_STRIPED_BELOW(i, length, ELEMENTS(uint, places)[first + striped(i)] = low[i])
}
