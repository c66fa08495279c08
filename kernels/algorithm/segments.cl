// Checking the offsets of segments, and marking them.
#include "fault.cl"
#include "input.cl"
#include "marks.cl"

/// `marks` start as zeros. A work-item takes a run of offsets, so that short segments share an atomic.
TILE_KERNEL void mark_segments(PARAMETERS(offsets), LENGTH_PARAMETERS(segments), LENGTH_PARAMETERS(count),
                               global uint* marks, FAULT_PARAMETERS) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    const ulong last = LENGTH(segments);
    const ulong count = LENGTH(count);
    const ulong first = (ulong)get_global_id(0) * ITEMS;
    if (first > last) {
        return;
    }
    if (first == 0) {
        marks[MARKS_BEGIN] = READ(offsets, 0, 0);
        marks[MARKS_END] = READ(offsets, last, 0);
    }
    uint previous = first == 0 ? 0 : READ(offsets, first - 1, 0);
    uint flags = 0;  // For the word of `previous`.
    for (uint i = 0; i < min((ulong)ITEMS, last + 1 - first); ++i) {
        const uint offset = READ(offsets, first, i);
        if (offset < previous || offset > count) {
            atomic_or(marks + MARKS_ARE_BAD, 1);
            REPORT_FAULT(max(first + i, (ulong)1));
            return;
        }
        if (flags != 0 && offset / WORD_BITS != previous / WORD_BITS) {
            atomic_or(marks + MARKS_FLAGS + previous / WORD_BITS, flags);
            flags = 0;
        }
        flags |= (uint)(offset != previous || first + i == 0) << offset % WORD_BITS;
        previous = offset;
    }
    if (flags != 0) {
        atomic_or(marks + MARKS_FLAGS + previous / WORD_BITS, flags);
    }
}
