// Compaction: count the flags of each tile, and once those counts are scanned, move the flagged elements.
// An element is `words` of input_type.
#include "algorithm/fault.cl"
#include "algorithm/input.cl"

#define SUM uint
#include "block/group_sum.cl"

#if GROUP_SIZE > 1
CLKIT_INLINE void load_some_flags(PARAMETERS(flags), ulong first, uint length, bool is_whole, uint* held) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        held[i] = (is_whole || striped(i) < length) && READ(flags, first, striped(i)) != 0;
    }
}

/// 1 or 0 for each of this work-item's striped positions.
CLKIT_INLINE void load_flags(PARAMETERS(flags), ulong first, uint length, uint* held) {
    // A branch around each element of an expression would make it wait for its own loads.
    if (!IS_STORED(flags) && length == TILE) {
        load_some_flags(ARGUMENTS(flags), first, length, true, held);
    } else {
        load_some_flags(ARGUMENTS(flags), first, length, false, held);
    }
}
#endif

TILE_KERNEL void count_flags(PARAMETERS(input), PARAMETERS(flags), ulong count, global uint* counts) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    local GroupSum group_sum;
    const ulong first = (ulong)get_group_id(0) * TILE;
    const uint length = tile_length(first, count);

    uint own = 0;
#if GROUP_SIZE == 1
    for (uint i = 0; i < length; ++i) {
        own += READ(flags, first, i) != 0;
    }
#else
    uint held[ITEMS];
    load_flags(ARGUMENTS(flags), first, length, held);
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        own += held[i];
    }
#endif
    uint total;
    group_exclusive_sum(own, &total, &group_sum);
    if (item_id() == 0) {
        counts[get_group_id(0)] = total;
    }
}

/// Lists the flagged positions of the tile in `kept`, in order, and returns their number.
CLKIT_INLINE uint list_flagged(PARAMETERS(flags), ulong first, uint length, local ushort* kept,
                               local GroupSum* group_sum) {
    uint total = 0;
#if GROUP_SIZE == 1
    // Writing every position, and keeping some, leaves the CPU no branch to guess.
    for (uint i = 0; i < length; ++i) {
        kept[total] = i;
        total += READ(flags, first, i) != 0;
    }
#else
    uint held[ITEMS];
    load_flags(ARGUMENTS(flags), first, length, held);
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        kept[striped(i)] = held[i];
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
TILE_KERNEL void move_flagged(PARAMETERS(input), PARAMETERS(flags), global uchar* output, ulong output_offset,
                              ulong count, uint capacity, uint words, global const uint* starts,
                              global uchar* kept_count, ulong kept_count_offset, FAULT_PARAMETERS) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    local ushort kept[TILE];
    local GroupSum group_sum;
    const ulong first = (ulong)get_group_id(0) * TILE;
    const uint length = tile_length(first, count);
    const uint start = first == 0 ? 0 : starts[get_group_id(0)];
    global input_type* to = VIEW(input_type, output, output_offset) + (ulong)start * words;

    const uint flagged = list_flagged(ARGUMENTS(flags), first, length, kept, &group_sum);
    const uint total = min(flagged, sub_sat(capacity, start));
    if (words == 1) {
#pragma unroll 4
        for (uint i = item_id(); i < total; i += GROUP_SIZE) {
            to[i] = READ(input, first, kept[i]);
        }
    } else {
        const size_t stride = get_num_groups(1) * GROUP_SIZE;
        for (size_t i = get_group_id(1) * GROUP_SIZE + item_id(); i < (size_t)total * words; i += stride) {
            to[i] = READ(input, first * words, (size_t)kept[i / words] * words + i % words);
        }
    }
    if (first + length == count && item_id() == 0 && get_group_id(1) == 0) {
        *VIEW(uint, kept_count, kept_count_offset) = min(start + flagged, capacity);
        if (start + flagged > capacity) {
            REPORT_FAULT(start + flagged);
        }
    }
}
