// Binary searches without branches. Every search takes the same steps, so a work-item makes several at once,
// and keys that are not sorted cannot lead it outside them.
#include "algorithm/input.cl"

/// The order of the sort, in which NaNs come last.
CLKIT_INLINE bool sorts_before(keys_type a, keys_type b) {
    return (a < b) | ((a == a) & (b != b));
}

CLKIT_INLINE bool lies_below_bound(keys_type key, keys_type needle, bool is_upper) {
    return is_upper ? !sorts_before(needle, key) : sorts_before(key, needle);
}

TILE_KERNEL void find_bounds(PARAMETERS(keys), PARAMETERS(needles), global uchar* places, ulong places_offset,
                             uint key_count, ulong needle_count, uint is_upper) {
    const ulong first = (ulong)get_group_id(0) * TILE;
    const uint length = tile_length(first, needle_count);
    if (item_id() >= length) {
        return;
    }
    // A work-item reads only its own needles, because the others may already be places.
    keys_type sought[ITEMS];
    uint low[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        sought[i] = READ(needles, first, striped(i) < length ? striped(i) : item_id());
        low[i] = 0;
    }

    // Each bound lies from `low` to `low + span`.
    for (uint span = key_count; span > 0; span /= 2) {
        const uint step = span - span / 2;
#pragma unroll
        for (uint i = 0; i < ITEMS; ++i) {
            low[i] += lies_below_bound(READ(keys, low[i] + step - 1, 0), sought[i], is_upper) ? step : 0;
        }
    }
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        if (striped(i) < length) {
            VIEW(uint, places, places_offset)[first + striped(i)] = low[i];
        }
    }
}
