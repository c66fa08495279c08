// Reducing and scanning on a CPU, where one work-item walks through a whole tile.
#include "element.cl"

#define LANES 16
typedef VECTOR_OF(ELEMENT, LANES) Vector;

TILE_KERNEL void reduce_tiles(global const uchar* input, ulong input_offset, ulong count,
                              global uchar* results, ulong results_offset) {
    const ulong first = (ulong)get_group_id(0) * TILE;
    const uint length = tile_length(first, count);
    global const ELEMENT* tile = VIEW(const ELEMENT, input, input_offset) + first;

    Vector lanes = IDENTITY;
    for (uint i = 0; i < length / LANES; ++i) {
        const Vector next = vload16(i, tile);
        lanes = COMBINE(lanes, next);
    }
    ELEMENT partial[LANES];
    vstore16(lanes, 0, partial);
    ELEMENT result = IDENTITY;
    for (uint lane = 0; lane < LANES; ++lane) {
        result = combine(result, partial[lane]);
    }
    for (uint i = length - length % LANES; i < length; ++i) {
        result = combine(result, tile[i]);
    }
    VIEW(ELEMENT, results, results_offset)[get_group_id(0)] = result;
}

/// The number of elements before the zeros at the end.
CLKIT_INLINE uint length_without_zeros(global const ELEMENT* elements, uint length) {
    while (length > 0 && elements[length - 1] == 0) {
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

/// The first tile starts from `initial`, and each other from its element of `carries`.
TILE_KERNEL void scan_tiles(global const uchar* input, ulong input_offset, global uchar* output,
                            ulong output_offset, ulong count, ELEMENT initial, uint is_inclusive,
                            global const uchar* carries) {
    const ulong first = (ulong)get_group_id(0) * TILE;
    const uint length = tile_length(first, count);
    global const ELEMENT* from = VIEW(const ELEMENT, input, input_offset) + first;
    global ELEMENT* to = VIEW(ELEMENT, output, output_offset) + first;
    const ELEMENT carry = first == 0 ? initial : VIEW(const ELEMENT, carries, 0)[get_group_id(0)];
    const uint summands = IS_FLOAT ? length_without_zeros(from, length) : length;

    // Adding the carry last keeps a large one from rounding away small floats.
    ELEMENT running = 0;
    for (uint i = 0; i < length; ++i) {
        const ELEMENT next = running + from[i];
        to[i] = carry + (is_inclusive ? next : running);
        running = next;
    }
    if (IS_FLOAT && first + length < count) {
        meet_next_carry(to, length, (int)summands - (is_inclusive ? 1 : 0), carry + running,
                        VIEW(const ELEMENT, carries, 0)[get_group_id(0) + 1]);
    }
}
