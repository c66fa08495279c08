// Moving as many elements as a sort covers, which may be known only on the device. An element is `words` of
// the type FROM_WORD, and a tile is counted in words. For keys of 8 and 16 bits, TO_WORD is wider or
// narrower, and the bits of FLIP are inverted on the way.
#include "block/tile.cl"

/// Sets `to[i]` to `from[indices[i]]`, or to `from[i]` unless `is_indexed`.
TILE_KERNEL void move_elements(global const uchar* from, ulong from_offset, global uchar* to, ulong to_offset,
                               uint words, uint is_indexed, global const uchar* indices, ulong indices_offset,
                               uint capacity, uint is_indirect, global const uchar* counter,
                               ulong counter_offset) {
    const uint count = is_indirect ? min(*VIEW(const uint, counter, counter_offset), capacity) : capacity;
    const size_t end = (size_t)count * words;
    const size_t first = get_group_id(0) * TILE;
    if (first >= end) {
        return;
    }
    const uint length = tile_length(first, end);
    global const FROM_WORD* source = VIEW(const FROM_WORD, from, from_offset);
    global TO_WORD* tile = VIEW(TO_WORD, to, to_offset) + first;

    if (is_indexed) {
        global const uint* origins = VIEW(const uint, indices, indices_offset) + first / words;
        const uint first_word = first % words;
        for (uint index = item_id(); index < length; index += GROUP_SIZE) {
            const uint word = first_word + index;
            tile[index] = source[(size_t)origins[word / words] * words + word % words];
        }
    } else {
        for (uint index = item_id(); index < length; index += GROUP_SIZE) {
            tile[index] = source[first + index] ^ FLIP;
        }
    }
}
