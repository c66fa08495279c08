// Sorting the segments of at most one tile in place, on a CPU. A group takes those that start in its window.
#include "algorithm/marks.cl"
#include "tile_sort.cl"

/// The first mark from `position` to `last`, or else the position after that.
CLKIT_INLINE uint next_mark(global const uint* marks, uint position, uint last) {
    for (; position <= last; position += WORD_BITS) {
        const uint flags = FLAGS_FROM(marks + MARKS_FLAGS, position);
        if (flags != 0) {
            return min(position + first_flag(flags), last + 1);
        }
    }
    return last + 1;
}

TILE_KERNEL void sort_short_segments(PASS_PARAMETERS, global const uint* marks, uint window) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    const uint end = end_of_segments(marks);
    const uint window_end = min(((uint)get_group_id(0) + 1) * window, end);
    for (uint begin = next_mark(marks, get_group_id(0) * window, window_end); begin < window_end;) {
        const uint next = next_mark(marks, begin + 1, min(window_end + TILE, end));
        if (next - begin > 1 && next - begin <= TILE) {
            sort_tile(begin, next - begin, PASS_ARGUMENTS);
        }
        begin = next;
    }
}
