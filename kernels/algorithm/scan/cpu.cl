// Reducing and scanning on a CPU, where one work-item walks through a whole tile.
#include "element.cl"

#if IS_NUMBER
#define LANES 16
typedef CLKIT_DETAIL_JOIN(ELEMENT, LANES) Vector;

CLKIT_INLINE Vector vector_at(INPUT_PARAMETERS, ulong first, uint index) {
#if IS_STORED(input)
    return vload16(index, &READ(input, first, 0));
#else
    ELEMENT elements[LANES];
#pragma unroll
    for (uint lane = 0; lane < LANES; ++lane) {
        elements[lane] = READ(input, first + index * LANES, lane);
    }
    return vload16(0, elements);
#endif
}

CLKIT_INLINE ELEMENT reduce_vectors(INPUT_PARAMETERS, ulong first, uint vectors) {
    Vector lanes = IDENTITY;
    for (uint i = 0; i < vectors; ++i) {
        const Vector next = vector_at(INPUT_ARGUMENTS, first, i);
        lanes = COMBINE(lanes, next);
    }
    ELEMENT partial[LANES];
    vstore16(lanes, 0, partial);
    ELEMENT result = IDENTITY;
    for (uint lane = 0; lane < LANES; ++lane) {
        result = combine(result, partial[lane]);
    }
    return result;
}
#endif

TILE_KERNEL void reduce_tiles(INPUT_PARAMETERS, ulong count, global uchar* results, ulong results_offset) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    const ulong first = (ulong)get_group_id(0) * TILE;
    const uint length = tile_length(first, count);
#if IS_NUMBER
    ELEMENT result = reduce_vectors(INPUT_ARGUMENTS, first, length / LANES);
    const uint reduced = length - length % LANES;
#else
    ELEMENT result = IDENTITY;
    const uint reduced = 0;
#endif
    for (uint i = reduced; i < length; ++i) {
        result = combine(result, element_at(INPUT_ARGUMENTS, first, i));
    }
    VIEW(ELEMENT, results, results_offset)[get_group_id(0)] = result;
}

// Nothing scans for a minimum or a maximum.
#ifndef KEEPS

#if IS_FLOAT
/// The number of elements before the zeros at the end.
CLKIT_INLINE uint length_without_zeros(INPUT_PARAMETERS, ulong first, uint length) {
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
TILE_KERNEL void scan_tiles(INPUT_PARAMETERS, OUTPUT_PARAMETERS, ulong count, OPERAND initial,
                            uint is_inclusive, global const uchar* carries) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    const ulong first = (ulong)get_group_id(0) * TILE;
    const uint length = inputs_in_tile(first, count);
    const ELEMENT carry =
        first == 0 ? STARTING_FROM(initial) : VIEW(const ELEMENT, carries, 0)[get_group_id(0)];
#if IS_FLOAT
    const uint summands = length_without_zeros(INPUT_ARGUMENTS, first, length);
#endif

    // Adding the carry last keeps a large one from rounding away small floats.
    ELEMENT running = IDENTITY;
    for (uint i = 0; i < length; ++i) {
        const ELEMENT next = COMBINE(running, element_at(INPUT_ARGUMENTS, first, i));
        STORE_RESULT(first, i, count, COMBINE(carry, is_inclusive ? next : running));
        running = next;
    }
    if (length < tile_length(first, count)) {
        STORE_RESULT(first, length, count, COMBINE(carry, running));
    }
#if IS_FLOAT
    if (first + TILE < count) {
        meet_next_carry(VIEW(ELEMENT, output, output_offset) + first, length,
                        (int)summands - (is_inclusive ? 1 : 0), carry + running,
                        VIEW(const ELEMENT, carries, 0)[get_group_id(0) + 1]);
    }
#endif
}

#endif
