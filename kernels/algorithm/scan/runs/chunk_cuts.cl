// Where a group's chunk starts and ends, in the one sequence of steps that the elements and the segments'
// ends form together.
#pragma once

#include "block/tile.cl"

/// A place in that sequence: the next segment to end, and the next element.
typedef struct {
    uint segment;
    uint position;
} Cut;

/// What a chunk needs to know of the offsets. Whatever they hold, `begin` and `end` lie within the input.
typedef struct {
    global const uint* offsets;
    uint segments;
    uint begin;
    uint end;
} Partition;

/// Each round of the search, the work-items divide the segments that are `left`.
CLKIT_INLINE uint probe_stride(uint left) {
    return left / (GROUP_SIZE + 1) + 1;
}

CLKIT_INLINE ulong probed_segment(uint first, uint left) {
    return first + (ulong)(item_id() + 1) * probe_stride(left) - 1;
}

/// The offset at which this work-item's probed segment ends.
CLKIT_INLINE uint probe(Partition all, uint first, uint left) {
    return all.offsets[min(probed_segment(first, left) + 1, (ulong)all.segments)];
}

CLKIT_INLINE bool ends_before(Partition all, ulong segment, uint end, ulong step) {
    return segment < all.segments && sub_sat(min(end, all.end), all.begin) + segment < step;
}

/// For the whole group. Finds the chunk's start and its end. The `first_probe` is the same for every chunk,
/// so it can be loaded while the group waits for its ticket.
CLKIT_INLINE void find_cuts(Partition all, ulong chunk, uint first_probe, Cut cuts[2], local uint* passed) {
    const ulong steps = (ulong)(all.end - all.begin) + all.segments;
    const ulong share = (steps + get_num_groups(0) - 1) / get_num_groups(0);
    uint ends[2] = {first_probe, first_probe};
    uint seen[2] = {0, 0};
    ulong step[2];
    for (uint side = 0; side < 2; ++side) {
        step[side] = min((chunk + side) * share, steps);
        cuts[side].segment = 0;
        if (item_id() == 0) {
            passed[side] = 0;
        }
    }
    for (uint left = all.segments; left > 0; left /= GROUP_SIZE + 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint side = 0; side < 2; ++side) {
            if (ends_before(all, probed_segment(cuts[side].segment, left), ends[side], step[side])) {
                atomic_inc(passed + side);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint side = 0; side < 2; ++side) {
            cuts[side].segment += (passed[side] - seen[side]) * probe_stride(left);
            seen[side] = passed[side];
            ends[side] = probe(all, cuts[side].segment, left / (GROUP_SIZE + 1));
        }
    }
    cuts[1].segment = max(cuts[0].segment, cuts[1].segment);
    cuts[0].position = min(all.begin + sub_sat(step[0], (ulong)cuts[0].segment), (ulong)all.end);
    cuts[1].position =
        clamp(all.begin + sub_sat(step[1], (ulong)cuts[1].segment), (ulong)cuts[0].position, (ulong)all.end);
}
