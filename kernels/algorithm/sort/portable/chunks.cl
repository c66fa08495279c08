// A pass in three launches, none of which waits for another group: each group counts the digits in its chunk
// of the keys, the counts are scanned, and each group scatters its chunk.
//
// The workspace has each digit's total, and then for each digit a row with an element for each chunk.
#pragma once

#include "chunk_pass.cl"

/// Chunks are whole tiles. They follow the count on the device, so a small indirect count is spread out too.
CLKIT_INLINE Chunk own_chunk(uint count) {
    const uint chunks = (uint)get_num_groups(0);
    const uint length = ((count + TILE - 1) / TILE + chunks - 1) / chunks * TILE;
    const uint begin = min((uint)get_group_id(0) * length, count);
    return (Chunk){begin, min(begin + length, count)};
}

CLKIT_INLINE global uint* digit_totals(global uchar* workspace, Pass pass) {
    return VIEW(uint, workspace, pass.workspace);
}

CLKIT_INLINE global uint* digit_row(global uchar* workspace, Pass pass, uint digit, uint chunks) {
    return digit_totals(workspace, pass) + RADIX + (size_t)digit * chunks;
}

/// The count of `digit` in this group's chunk; after the scan, its count in all earlier chunks.
CLKIT_INLINE global uint* own_count(global uchar* workspace, Pass pass, uint digit) {
    return digit_row(workspace, pass, digit, (uint)get_num_groups(0)) + get_group_id(0);
}
