// Keeping the memory busy while the groups of a reduction by segment have no loads under way.
#pragma once

#include "algorithm/input.cl"

#if LOOKS_BACK
#include "block/ptx.cl"

/// A group's share of what the memory delivers during the search.
#define HEAD_START_BYTES (16u << 10)
/// The cache is hardly faster than the memory, so a hit gains time only while other groups keep the memory
/// busy. Neighbouring groups therefore fetch parts that lie at different depths in their chunks.
#define HEAD_START_PHASES 16

/// While the groups look for their chunks, each has a part fetched for whichever group comes to read it.
CLKIT_INLINE void prefetch_head_start(global const uchar* elements, uint element_size, uint count) {
    const uint group = get_group_id(0);
    const uint per_phase = count / ((uint)get_num_groups(0) * HEAD_START_PHASES);
    const ulong first = per_phase * (group * HEAD_START_PHASES + group % HEAD_START_PHASES);
    const uint bytes = min((count - first) * element_size, (ulong)HEAD_START_BYTES);
    prefetch_elements(elements + first * element_size, 1, bytes, HEAD_START_BYTES);
}

#define PREFETCH_HEAD_START(name, count) FOR_EACH_BUFFER(name, HEAD_START_OF_BUFFER, 0, count)
#define HEAD_START_OF_BUFFER(type, name, first, count) \
    prefetch_head_start(name + name##_offset, sizeof(type), count);

/// What a group fetches of its next tile while it adds up this one. More was no faster.
#define TILE_START (TILE / 4)

CLKIT_INLINE void prefetch_tile_start(global const uchar* elements, uint element_size, ulong first,
                                      ulong end) {
    if (first < end) {
        prefetch_elements(elements + first * element_size, element_size, min(end - first, (ulong)TILE_START),
                          TILE_START);
    }
}

#define PREFETCH_TILE_START(name, first, end) FOR_EACH_BUFFER(name, TILE_START_OF_BUFFER, first, end)
#define TILE_START_OF_BUFFER(type, name, first, end) \
    prefetch_tile_start(name + name##_offset, sizeof(type), first, end);

#else
#define PREFETCH_HEAD_START(name, count)
#define PREFETCH_TILE_START(name, first, end)
#endif
