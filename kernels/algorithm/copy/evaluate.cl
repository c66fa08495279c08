// Storing an expression's elements.
#include "algorithm/input.cl"

TILE_KERNEL void evaluate(PARAMETERS(source), global uchar* destination, ulong destination_offset,
                          ulong count) {
    const ulong first = (ulong)get_group_id(0) * TILE;
    const uint length = tile_length(first, count);
    global source_type* results = VIEW(source_type, destination, destination_offset) + first;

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
