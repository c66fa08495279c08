// Reducing on a GPU. Groups take the tiles in turn, and each leaves one result.
#include "element.cl"

/// The work-items that each combine a column of the group's values.
#define COLUMNS (GROUP_SIZE < 16 ? GROUP_SIZE : 16)

#if ITEMS % 4 == 0 && IS_NUMBER && IS_STORED(input)

/// In the same order whether or not the tile is aligned, so that a sum does not depend on its offset.
CLKIT_INLINE ELEMENT reduce_whole_tile(global const ELEMENT* tile) {
    typedef CLKIT_DETAIL_JOIN(ELEMENT, 4) Quad;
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

CLKIT_INLINE ELEMENT reduce_striped(INPUT_PARAMETERS, ulong first, uint length, bool is_whole) {
    ELEMENT result = IDENTITY;
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        result =
            combine(result, is_whole || striped(i) < length ? element_at(INPUT_ARGUMENTS, first, striped(i))
                                                            : IDENTITY);
    }
    return result;
}

/// Gives each work-item the result of its share.
CLKIT_INLINE ELEMENT reduce_tile(INPUT_PARAMETERS, ulong first, uint length) {
#if !IS_NUMBER || !IS_STORED(input)
    // A branch around each element would make it wait for its own loads.
    if (length == TILE) {
        return reduce_striped(INPUT_ARGUMENTS, first, length, true);
    }
#elif ITEMS % 4 == 0
    if (length == TILE) {
        return reduce_whole_tile(&READ(input, first, 0));
    }
#endif
    return reduce_striped(INPUT_ARGUMENTS, first, length, false);
}

CLKIT_INLINE ELEMENT reduce_strided(local const ELEMENT* values, uint count, uint stride) {
    ELEMENT result = values[0];
#pragma unroll
    for (uint i = 1; i < count; ++i) {
        result = combine(result, values[i * stride]);
    }
    return result;
}

TILE_KERNEL void reduce_tiles(INPUT_PARAMETERS, ulong count, global uchar* results, ulong results_offset) {
    local ELEMENT partial[GROUP_SIZE];
    const uint item = item_id();

    ELEMENT own = IDENTITY;
    for (ulong first = (ulong)get_group_id(0) * TILE; first < count;
         first += (ulong)get_num_groups(0) * TILE) {
        own = combine(own, reduce_tile(INPUT_ARGUMENTS, first, tile_length(first, count)));
    }
    partial[item] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < COLUMNS) {
        partial[item] = reduce_strided(partial + item, GROUP_SIZE / COLUMNS, COLUMNS);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item == 0) {
        VIEW(ELEMENT, results, results_offset)[get_group_id(0)] = reduce_strided(partial, COLUMNS, 1);
    }
}
