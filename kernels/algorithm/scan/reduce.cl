// Reducing on a GPU. Groups take the tiles in turn, and each leaves one result.
#include "element.cl"

/// The work-items that each combine a column of the group's values.
#define COLUMNS (GROUP_SIZE < 16 ? GROUP_SIZE : 16)

#if IS_NUMBER || WRAPS_INPUT
#define SHARE ITEMS
#include "share.cl"

CLKIT_INLINE ELEMENT reduce_whole_tile(PARAMETERS(input), ulong count, ulong first) {
    input_type held[ITEMS];
    load_share(ARGUMENTS(input), count, first, held);
    const NUMBER result = reduce_share(held);
#if WRAPS_INPUT
    uint at = 0;
#pragma unroll
    for (int i = ITEMS - 1; i >= 0; --i) {
        at = held[i] == result ? i : at;
    }
    return make_ranked(result, (uint)first + share_position(at));
#else
    return result;
#endif
}
#endif

/// Gives each work-item the result of its share.
CLKIT_INLINE ELEMENT reduce_tile(PARAMETERS(input), ulong count, ulong first) {
    const uint length = tile_length(first, count);
#if IS_NUMBER || WRAPS_INPUT
    if (length == TILE) {
        return reduce_whole_tile(ARGUMENTS(input), count, first);
    }
#endif
    ELEMENT result = IDENTITY;
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        result = combine(
            result, is_striped_below(i, length) ? element_at(ARGUMENTS(input), first, striped(i)) : IDENTITY);
    }
    return result;
}

CLKIT_INLINE ELEMENT reduce_strided(local const ELEMENT* values, uint count, uint stride) {
    ELEMENT result = values[0];
#pragma unroll
    for (uint i = 1; i < count; ++i) {
        result = combine(result, values[i * stride]);
    }
    return result;
}

/// The first work-item gets the result.
CLKIT_INLINE ELEMENT reduce_group(ELEMENT own, local ELEMENT* partial) {
    partial[item_id()] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item_id() < COLUMNS) {
        partial[item_id()] = reduce_strided(partial + item_id(), GROUP_SIZE / COLUMNS, COLUMNS);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return item_id() == 0 ? reduce_strided(partial, COLUMNS, 1) : own;
}

CLKIT_INLINE ELEMENT reduce_own_tiles(PARAMETERS(input), ulong count, local ELEMENT* partial) {
    ELEMENT own = IDENTITY;
    for (ulong first = (ulong)get_group_id(0) * TILE; first < count;
         first += (ulong)get_num_groups(0) * TILE) {
        own = combine(own, reduce_tile(ARGUMENTS(input), count, first));
    }
    return reduce_group(own, partial);
}

TILE_KERNEL void reduce_tiles(PARAMETERS(input), LENGTH_PARAMETERS(count), VIEW_PARAMETERS(results)) {
    local ELEMENT partial[GROUP_SIZE];
    const ELEMENT total = reduce_own_tiles(ARGUMENTS(input), LENGTH(count), partial);
    if (item_id() == 0) {
        store_total(results, results_offset, get_group_id(0), get_num_groups(0), total);
    }
}

#if LOOKS_BACK
#define SUM ELEMENT
#define SUM_OF(a, b) COMBINE(a, b)
#define SUM_ZERO IDENTITY
#include "block/slot.cl"

/// The last group waits for the results of all, none of which waits for it.
TILE_KERNEL void reduce_in_one_pass(PARAMETERS(input), LENGTH_PARAMETERS(count), VIEW_PARAMETERS(result),
                                    global uchar* stamped_words, uint stamp) {
    local ELEMENT partial[GROUP_SIZE];
    global Slot* totals = slots_in(stamped_words);
    const ELEMENT total = reduce_own_tiles(ARGUMENTS(input), LENGTH(count), partial);
    if (item_id() == 0) {
        publish(totals + get_group_id(0), total, stamp);
    }
    if (get_group_id(0) + 1 < get_num_groups(0)) {
        return;
    }
    ELEMENT own = IDENTITY;
    for (uint group = item_id(); group < get_num_groups(0); group += GROUP_SIZE) {
        ELEMENT next;
        while (!try_read(totals + group, &next, stamp)) {
        }
        own = combine(own, next);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    own = reduce_group(own, partial);
    if (item_id() == 0) {
        store_total(result, result_offset, 0, 1, own);
    }
}
#endif
