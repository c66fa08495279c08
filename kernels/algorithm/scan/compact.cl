// Compaction: count the flags of each tile, and once those counts are scanned, move the flagged elements.
// FLAG is the type of a flag. An element is `words` of the type WORD.
#define SUM uint
#include "block/group_sum.cl"

TILE_KERNEL void count_flags(global const uchar* flags, ulong flags_offset, ulong count,
                             global uint* counts) {
    local GroupSum group_sum;
    const ulong first = (ulong)get_group_id(0) * TILE;
    const uint length = tile_length(first, count);
    global const FLAG* tile = VIEW(const FLAG, flags, flags_offset) + first;

    uint own = 0;
#if GROUP_SIZE == 1
    for (uint i = 0; i < length; ++i) {
        own += tile[i] != 0;
    }
#else
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        own += striped(i) < length && tile[striped(i)] != 0;
    }
#endif
    uint total;
    group_exclusive_sum(own, &total, &group_sum);
    if (item_id() == 0) {
        counts[get_group_id(0)] = total;
    }
}

/// Lists the flagged positions of the tile in `kept`, in order, and returns their number.
CLKIT_INLINE uint list_flagged(global const FLAG* tile, uint length, local ushort* kept,
                               local GroupSum* group_sum) {
    uint total = 0;
#if GROUP_SIZE == 1
    // Writing every position, and keeping some, leaves the CPU no branch to guess.
    for (uint i = 0; i < length; ++i) {
        kept[total] = i;
        total += tile[i] != 0;
    }
#else
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        kept[striped(i)] = striped(i) < length && tile[striped(i)] != 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint own = 0;  // One bit for each element of this work-item's run.
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        own |= (uint)kept[blocked(i)] << i;
    }
    uint next = group_exclusive_sum(popcount(own), &total, group_sum);
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        if (own >> i & 1) {
            kept[next++] = blocked(i);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    return total;
}

/// `starts` has the offset in the output of each tile but the first. Groups along the second dimension share
/// the words of one tile.
TILE_KERNEL void move_flagged(global const uchar* input, ulong input_offset, global const uchar* flags,
                              ulong flags_offset, global uchar* output, ulong output_offset, ulong count,
                              uint words, global const uint* starts, global uchar* kept_count,
                              ulong kept_count_offset) {
    local ushort kept[TILE];
    local GroupSum group_sum;
    const ulong first = (ulong)get_group_id(0) * TILE;
    const uint length = tile_length(first, count);
    const uint start = first == 0 ? 0 : starts[get_group_id(0)];
    global const WORD* from = VIEW(const WORD, input, input_offset) + first * words;
    global WORD* to = VIEW(WORD, output, output_offset) + (ulong)start * words;

    const uint total = list_flagged(VIEW(const FLAG, flags, flags_offset) + first, length, kept, &group_sum);
    if (words == 1) {
#pragma unroll 4
        for (uint i = item_id(); i < total; i += GROUP_SIZE) {
            to[i] = from[kept[i]];
        }
    } else {
        const size_t stride = get_num_groups(1) * GROUP_SIZE;
        for (size_t i = get_group_id(1) * GROUP_SIZE + item_id(); i < (size_t)total * words; i += stride) {
            to[i] = from[(size_t)kept[i / words] * words + i % words];
        }
    }
    if (first + length == count && item_id() == 0 && get_group_id(1) == 0) {
        *VIEW(uint, kept_count, kept_count_offset) = start + total;
    }
}
