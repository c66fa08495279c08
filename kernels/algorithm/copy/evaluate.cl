// Storing an expression's elements, or a counted number of a buffer's. An element is `words` of source_type.
#include "algorithm/input.cl"

TILE_KERNEL void evaluate(PARAMETERS(source), LENGTH_PARAMETERS(count), uint words,
                          VIEW_PARAMETERS(destination)) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    const ulong first = (ulong)get_group_id(0) * TILE;
    const uint length = counted_tile_length(first, LENGTH(count) * words);
    global source_type* results = ELEMENTS(source_type, destination) + first;

    // The destination may be one of the buffers, so a store between the loads would make each wait.
#if GROUP_SIZE == 1
#define BATCH 16
    size_t next = 0;
    for (; next + BATCH <= length; next += BATCH) {
        source_type held[BATCH];
#pragma unroll
        for (size_t i = 0; i < BATCH; ++i) {
            held[i] = READ(source, first + next, i);
        }
#pragma unroll
        for (size_t i = 0; i < BATCH; ++i) {
            results[next + i] = held[i];
        }
    }
    for (; next < length; ++next) {
        results[next] = READ(source, first, next);
    }
#else
    source_type held[ITEMS];
    FOR_STRIPED(i, length, held[i] = READ(source, first, striped(i)))
    FOR_STRIPED(i, length, results[striped(i)] = held[i])
#endif
}
