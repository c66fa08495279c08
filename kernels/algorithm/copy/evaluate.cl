// Storing an expression's elements, or a counted number of a buffer's. An element is `words` of source_type.
#include "algorithm/input.cl"

TILE_KERNEL void evaluate(PARAMETERS(source), LENGTH_PARAMETERS(count), uint words,
                          VIEW_PARAMETERS(destination)) {
    const ulong first = (ulong)get_group_id(0) * TILE;
    const uint length = tile_length(first, max(first, LENGTH(count) * words));
    global source_type* results = ELEMENTS(source_type, destination) + first;

    if (length < TILE) {
        for (uint at = item_id(); at < length; at += GROUP_SIZE) {
            results[at] = READ(source, first, at);
        }
        return;
    }
    // The destination may be one of the buffers, so a store between the loads would make each wait.
    source_type held[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        held[i] = READ(source, first, striped(i));
    }
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        results[striped(i)] = held[i];
    }
}
