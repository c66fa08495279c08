// Moving elements by their indices. An element is PARTS of input_type, and a tile is made of such parts, so
// that neighbouring work-items share a large element. A negative index becomes a huge one.
#include "algorithm/fault.cl"
#include "algorithm/input.cl"

/// The index for each of this work-item's parts. Past the end, it repeats the last, so no load needs a
/// branch.
CLKIT_INLINE void load_indices(PARAMETERS(indices), ulong first, ulong count, ulong* held) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        held[i] = (ulong)READ(indices, min((first + striped(i)) / PARTS, count - 1), 0);
    }
}

TILE_KERNEL void gather(PARAMETERS(input), PARAMETERS(indices), LENGTH_PARAMETERS(count),
                        LENGTH_PARAMETERS(input_size), VIEW_PARAMETERS(output), FAULT_PARAMETERS) {
    const ulong first = (ulong)get_group_id(0) * TILE;
    const ulong count = LENGTH(count);
    const ulong input_size = LENGTH(input_size);
    if (first >= count * PARTS) {
        return;
    }
    const uint length = tile_length(first, count * PARTS);
    ulong from[ITEMS];
    load_indices(ARGUMENTS(indices), first, count, from);

    input_type held[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        if (from[i] < input_size) {
            held[i] = READ(input, from[i] * PARTS, (first + striped(i)) % PARTS);
        }
    }
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        if (striped(i) < length && from[i] < input_size) {
            ELEMENTS(input_type, output)[first + striped(i)] = held[i];
        } else if (striped(i) < length) {
            REPORT_FAULT((first + striped(i)) / PARTS + 1);
        }
    }
}

TILE_KERNEL void scatter(PARAMETERS(input), PARAMETERS(indices), LENGTH_PARAMETERS(count),
                         LENGTH_PARAMETERS(output_size), VIEW_PARAMETERS(output), FAULT_PARAMETERS) {
    const ulong first = (ulong)get_group_id(0) * TILE;
    const ulong count = LENGTH(count);
    const ulong output_size = LENGTH(output_size);
    if (first >= count * PARTS) {
        return;
    }
    const uint length = tile_length(first, count * PARTS);
    ulong to[ITEMS];
    load_indices(ARGUMENTS(indices), first, count, to);

    input_type held[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        held[i] = READ(input, first, min(striped(i), length - 1));
    }
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        if (striped(i) < length && to[i] < output_size) {
            ELEMENTS(input_type, output)[to[i] * PARTS + (first + striped(i)) % PARTS] = held[i];
        } else if (striped(i) < length) {
            REPORT_FAULT((first + striped(i)) / PARTS + 1);
        }
    }
}
