// A pass over the long segments, for CPUs.
#include "algorithm/sort/long_segments.cl"
#include "partition.cl"

TILE_KERNEL void count_segment_digits(PASS_PARAMETERS, CHUNK_PARAMETERS) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    if (!has_chunk(chunk_list, count_total, counts)) {
        return;
    }
    const SegmentChunk own = own_segment_chunk(chunk_list);
    count_digits(VIEW(const KEY, keys_from, pass.keys_from), (Span){own.begin, own.end}, pass,
                 count_of_digit(counts, own, 0), own.siblings);
}

/// The scan has appended the total, so each count is the difference from the next.
TILE_KERNEL void scatter_segments(PASS_PARAMETERS, CHUNK_PARAMETERS) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    if (!has_chunk(chunk_list, count_total, counts)) {
        return;
    }
    const SegmentChunk own = own_segment_chunk(chunk_list);
    uint starts[RADIX];
    uint lengths[RADIX];
    for (uint digit = 0; digit < RADIX; ++digit) {
        starts[digit] = start_of_digit(counts, own, digit);
        lengths[digit] = count_of_digit(counts, own, digit)[1] - count_of_digit(counts, own, digit)[0];
    }
    scatter(SIDE(from), SIDE(to), (Span){own.begin, own.end}, lengths, starts, pass.capacity, pass);
}
