// Segments that are longer than SHORT_LIMIT take an LSD radix sort together, in chunks that each lie in one
// segment. A pass counts each chunk's digits, scans all counts at once, and scatters each chunk.
//
// A segment's counts lie together, digit by digit and within that chunk by chunk. After the scan, a count
// less the segment's first is therefore a rank in the segment.
#pragma once

#include "algorithm/input.cl"
#include "algorithm/marks.cl"
#include "pass.cl"

/// The host knows its size.
typedef struct {
    uint begin;
    uint end;
    uint segment_begin;
    uint first_sibling;  // The first chunk of its segment.
    uint siblings;
} SegmentChunk;

/// `count_total` starts as 0, and gets RADIX for each chunk.
#define CHUNK_PARAMETERS global uchar *chunk_list, global uint *count_total, global uint *counts

/// One work-item for each segment. The chunks' order depends on timing, but no result does.
kernel void list_chunks(VIEW_PARAMETERS(offsets), LENGTH_PARAMETERS(segments), global const uint* marks,
                        uint chunk_length, CHUNK_PARAMETERS) {
    if (get_global_id(0) >= LENGTH(segments) || marks[MARKS_ARE_BAD]) {
        return;
    }
    const uint begin = ELEMENTS(const uint, offsets)[get_global_id(0)];
    const uint end = ELEMENTS(const uint, offsets)[get_global_id(0) + 1];
    if (end - begin <= SHORT_LIMIT) {
        return;
    }
    const uint siblings = (end - begin + chunk_length - 1) / chunk_length;
    const uint first = atomic_add(count_total, siblings * RADIX) / RADIX;
    for (uint i = 0; i < siblings; ++i) {
        const SegmentChunk chunk = {begin + i * chunk_length, min(begin + (i + 1) * chunk_length, end), begin,
                                    first, siblings};
        VIEW(SegmentChunk, chunk_list, 0)[first + i] = chunk;
    }
}

CLKIT_INLINE bool has_chunk(CHUNK_PARAMETERS) {
    return get_group_id(0) < *count_total / RADIX;
}

CLKIT_INLINE SegmentChunk own_segment_chunk(global const uchar* chunk_list) {
    return VIEW(const SegmentChunk, chunk_list, 0)[get_group_id(0)];
}

CLKIT_INLINE global uint* count_of_digit(global uint* counts, SegmentChunk own, uint digit) {
    return counts + own.first_sibling * RADIX + digit * own.siblings + (get_group_id(0) - own.first_sibling);
}

/// After the scan: where this group's first key with the digit goes.
CLKIT_INLINE uint start_of_digit(global uint* counts, SegmentChunk own, uint digit) {
    return own.segment_begin + *count_of_digit(counts, own, digit) - counts[own.first_sibling * RADIX];
}

#if GROUP_SIZE > 1
#include "chunk_count.cl"

TILE_KERNEL void count_segment_digits(PASS_PARAMETERS, CHUNK_PARAMETERS) {
    local DigitCounts own_counts;
    if (!has_chunk(chunk_list, count_total, counts)) {
        return;
    }
    const SegmentChunk own = own_segment_chunk(chunk_list);
    count_chunk(VIEW(const KEY, keys_from, pass.keys_from), (Chunk){own.begin, own.end}, pass, own_counts);
    for (uint digit = item_id(); digit < RADIX; digit += GROUP_SIZE) {
        *count_of_digit(counts, own, digit) = sum_of_copies(own_counts, digit);
    }
}
#endif
