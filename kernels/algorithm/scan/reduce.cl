// Reducing on a GPU. Groups take the tiles in turn, and each leaves one result.
#include "element.cl"

/// The work-items that each combine a column of the group's values.
#define COLUMNS (GROUP_SIZE < 16 ? GROUP_SIZE : 16)

#define LOADS_QUADS (ITEMS % 4 == 0 && IS_NUMBER && IS_STORED(input))

#if LOADS_QUADS
/// In the same order whether or not the tile is aligned, so that a sum does not depend on its offset.
CLKIT_INLINE ELEMENT reduce_quads(global const input_type* tile) {
    typedef CLKIT_DETAIL_JOIN(input_type, 4) Quad;
    Quad held[ITEMS / 4];
    if ((size_t)tile % sizeof(Quad) == 0) {
#pragma unroll
        for (uint i = 0; i < ITEMS / 4; ++i) {
            held[i] = ((global const Quad*)tile)[striped(i)];
        }
    } else {
#pragma unroll
        for (uint i = 0; i < ITEMS / 4; ++i) {
            held[i] = vload4(striped(i), tile);
        }
    }
    ELEMENT result = IDENTITY;
#pragma unroll
    for (uint i = 0; i < ITEMS / 4; ++i) {
        result = combine(result, combine(combine(held[i].s0, held[i].s1), combine(held[i].s2, held[i].s3)));
    }
    return result;
}
#endif

/// Gives each work-item the result of its share.
CLKIT_INLINE ELEMENT reduce_tile(PARAMETERS(input), ulong first, uint length) {
    ELEMENT result = IDENTITY;
#if LOADS_QUADS
    if (length == TILE) {
        return reduce_quads(&READ(input, first, 0));
    }
#endif
    FOR_STRIPED(i, length, result = combine(result, element_at(ARGUMENTS(input), first, striped(i))))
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
        own = combine(own, reduce_tile(ARGUMENTS(input), first, tile_length(first, count)));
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
#include "block/ptx.cl"

/// The last group to finish reduces the results of all, in an order that does not depend on which that is.
TILE_KERNEL void reduce_in_one_pass(PARAMETERS(input), LENGTH_PARAMETERS(count), VIEW_PARAMETERS(result),
                                    global uchar* group_totals, global uchar* finished_groups) {
    local ELEMENT partial[GROUP_SIZE];
    global ELEMENT* totals = VIEW(ELEMENT, group_totals, 0);
    const uint groups = get_num_groups(0);
    const ELEMENT total = reduce_own_tiles(ARGUMENTS(input), LENGTH(count), partial);
    bool is_last = false;
    if (item_id() == 0) {
        totals[get_group_id(0)] = total;
        is_last = finishes_last(VIEW(uint, finished_groups, 0), groups);
    }
    if (!any_in_group(is_last)) {
        return;
    }
    ELEMENT own = IDENTITY;
#pragma unroll 8
    for (uint group = item_id(); group < groups; group += GROUP_SIZE) {
        own = combine(own, totals[group]);
    }
    own = reduce_group(own, partial);
    if (item_id() == 0) {
        store_total(result, result_offset, 0, 1, own);
    }
}
#endif
