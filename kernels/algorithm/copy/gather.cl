// Moving elements by their indices. An element is PARTS of input_type, and a tile is made of such parts, so
// that neighbouring work-items share a large element. A negative index becomes a huge one.
#include "algorithm/fault.cl"
#include "algorithm/input.cl"

/// A GPU's work-item holds all its parts, so that their loads overlap. A CPU's core overlaps them by itself.
#define HELD (GROUP_SIZE == 1 ? 1 : ITEMS)
#define ROUNDS (GROUP_SIZE == 1 ? 4 : 1)

/// `indexed` is the length of the side that the indices point into, which with SCATTERS is the output.
TILE_KERNEL void move_by_index(PARAMETERS(input), PARAMETERS(indices), LENGTH_PARAMETERS(count),
                               LENGTH_PARAMETERS(indexed), VIEW_PARAMETERS(output), FAULT_PARAMETERS) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    const ulong indexed = LENGTH(indexed);
    const ulong end = min(LENGTH(count) * PARTS, ((ulong)get_group_id(0) + 1) * TILE);
    uint fault = 0;
#pragma unroll ROUNDS
    for (ulong first = (ulong)get_group_id(0) * TILE + item_id(); first < end; first += HELD * GROUP_SIZE) {
        // Past the end, the first part repeats, so no load of an index needs a branch.
        ulong part[HELD];
        ulong index[HELD];
#pragma unroll
        for (uint i = 0; i < HELD; ++i) {
            part[i] = first + i * GROUP_SIZE < end ? first + i * GROUP_SIZE : first;
            index[i] = (ulong)READ(indices, 0, part[i] / PARTS);
        }
        input_type held[HELD];
#pragma unroll
        for (uint i = 0; i < HELD; ++i) {
            if (SCATTERS || index[i] < indexed) {
                held[i] = READ(input, 0, SCATTERS ? part[i] : index[i] * PARTS + part[i] % PARTS);
            }
        }
#pragma unroll
        for (uint i = 0; i < HELD; ++i) {
            if (index[i] < indexed) {
                ELEMENTS(input_type, output)
                [SCATTERS ? index[i] * PARTS + part[i] % PARTS : part[i]] = held[i];
            } else {
                fault = max(fault, (uint)(part[i] / PARTS + 1));
            }
        }
    }
    if (fault != 0) {
        REPORT_FAULT(fault);
    }
}
