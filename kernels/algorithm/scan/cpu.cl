// Reducing and scanning on a CPU, where one work-item walks through a whole tile.
#include "element.cl"
#if !defined(RUNS) && (WRAPS_INPUT || !defined(RANKED))
#include "serial_reduce.cl"
#endif

CLKIT_INLINE ELEMENT reduce_tile(PARAMETERS(input), ulong first, uint length) {
#if WRAPS_INPUT
    // Vectors find the number, and then the first of them that has it.
    const NUMBER best = reduce_serially(ARGUMENTS(input), first, length);
    uint at = 0;
    while (best == best && at + LANES < length && !any(vector_at(ARGUMENTS(input), first + at, 0) == best)) {
        at += LANES;
    }
    while (best == best && at < length && READ(input, first, at) != best) {
        ++at;
    }
    return length == 0 ? IDENTITY : make_ranked(best, (uint)first + at);
#elif defined(RANKED) || defined(RUNS)
    ELEMENT result = IDENTITY;
    for (uint i = 0; i < length; ++i) {
        result = combine(result, READ(input, first, i));
    }
    return result;
#else
    return reduce_serially(ARGUMENTS(input), first, length);
#endif
}

TILE_KERNEL void reduce_tiles(PARAMETERS(input), LENGTH_PARAMETERS(count), VIEW_PARAMETERS(results)) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    const ulong first = (ulong)get_group_id(0) * TILE;
    const uint length = counted_tile_length(first, LENGTH(count));
    store_total(results, results_offset, get_group_id(0), get_num_groups(0),
                reduce_tile(ARGUMENTS(input), first, length));
}

// Nothing scans for a minimum or a maximum.
#ifndef KEEPS

#if IS_FLOAT
/// The number of elements before the zeros at the end.
CLKIT_INLINE uint length_without_zeros(PARAMETERS(input), ulong first, uint length) {
    while (length > 0 && READ(input, first, length - 1) == 0) {
        --length;
    }
    return length;
}

/// The carries were added in another order, so a tile of floats ends at `own_end` and not exactly at the next
/// carry. This gives that carry to the last results that lie between the two, and to all from `first_total`
/// on, which hold the tile's total. The scan then never falls between tiles, and stays level at a 0.
CLKIT_INLINE void meet_next_carry(global ELEMENT* results, int length, int first_total, ELEMENT own_end,
                                  ELEMENT next_carry) {
    for (int i = length - 1;
         i >= 0 && (i >= first_total || (results[i] > next_carry && results[i] <= own_end)); --i) {
        results[i] = next_carry;
    }
}
#endif

/// The first tile starts from `initial`, and each other from its element of `carries`.
TILE_KERNEL void scan_tiles(PARAMETERS(input), LENGTH_PARAMETERS(inputs), VIEW_PARAMETERS(output),
                            OPERAND initial, uint is_inclusive, global const uchar* carries) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    const ulong first = (ulong)get_group_id(0) * TILE;
    const ulong count = LENGTH(inputs) + APPENDS_TOTAL;
    if (first >= count) {
        return;
    }
    const uint length = inputs_in_tile(first, count);
    global ELEMENT* results = ELEMENTS(ELEMENT, output) + first;
    const ELEMENT carry =
        first == 0 ? STARTING_FROM(initial) : VIEW(const ELEMENT, carries, 0)[get_group_id(0)];
#if IS_FLOAT
    const uint summands = length_without_zeros(ARGUMENTS(input), first, length);
#endif

    // Adding the carry last keeps a large one from rounding away small floats.
    ELEMENT running = IDENTITY;
    for (uint i = 0; i < length; ++i) {
        const ELEMENT next = COMBINE(running, element_at(ARGUMENTS(input), first, i));
        results[i] = COMBINE(carry, is_inclusive ? next : running);
        running = next;
    }
    if (length < tile_length(first, count)) {
        results[length] = COMBINE(carry, running);
    }
#if IS_FLOAT
    if (first + TILE < count) {
        meet_next_carry(results, length, (int)summands - (is_inclusive ? 1 : 0), carry + running,
                        VIEW(const ELEMENT, carries, 0)[get_group_id(0) + 1]);
    }
#endif
}

#endif
