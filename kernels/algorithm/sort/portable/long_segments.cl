// Scattering the long segments, for any GPU.
#include "algorithm/sort/long_segments.cl"
#include "chunk_pass.cl"

TILE_KERNEL void scatter_segments(PASS_PARAMETERS, CHUNK_PARAMETERS) {
    local ChunkSort shared;
    local uint shifts[RADIX];
    if (!has_chunk(chunk_list, count_total, counts)) {
        return;
    }
    const SegmentChunk own = own_segment_chunk(chunk_list);
    uint next[DIGITS_PER_ITEM];
#pragma unroll
    for (uint i = 0; i < DIGITS_PER_ITEM; ++i) {
        next[i] = start_of_digit(counts, own, own_digit(i));
    }
    scatter_chunk((Chunk){own.begin, own.end}, next, &shared, shifts, PASS_ARGUMENTS);
}
