// Scanning on a GPU. The two kernels differ only in how a tile learns the sum of all before it.
#include "element.cl"

#define SUM ELEMENT
#include "block/group_sum.cl"

CLKIT_INLINE void stage_tile(global const ELEMENT* tile, uint length, local ELEMENT* stage) {
    ELEMENT held[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        held[i] = striped(i) < length ? tile[striped(i)] : 0;
    }
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        stage[striped(i)] = held[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

CLKIT_INLINE ELEMENT sum_own_run(local const ELEMENT* stage) {
    ELEMENT sum = 0;
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        sum += stage[blocked(i)];
    }
    return sum;
}

CLKIT_INLINE void scan_own_run(local ELEMENT* stage, ELEMENT running, bool is_inclusive) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        const ELEMENT next = running + stage[blocked(i)];
        stage[blocked(i)] = is_inclusive ? next : running;
        running = next;
    }
}

/// Adding the carry last keeps a large one from rounding away small floats.
CLKIT_INLINE void write_tile(local const ELEMENT* stage, ELEMENT carry, global ELEMENT* tile, uint length) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        if (striped(i) < length) {
            tile[striped(i)] = carry + stage[striped(i)];
        }
    }
}

/// The first tile starts from `initial`, and each other from its element of `carries`.
TILE_KERNEL void scan_tiles(global const uchar* input, ulong input_offset, global uchar* output,
                            ulong output_offset, ulong count, ELEMENT initial, uint is_inclusive,
                            global const uchar* carries) {
    local ELEMENT stage[TILE];
    local GroupSum group_sum;
    const ulong first = (ulong)get_group_id(0) * TILE;
    const uint length = tile_length(first, count);

    stage_tile(VIEW(const ELEMENT, input, input_offset) + first, length, stage);
    ELEMENT total;
    scan_own_run(stage, group_exclusive_sum(sum_own_run(stage), &total, &group_sum), is_inclusive);
    barrier(CLK_LOCAL_MEM_FENCE);
    const ELEMENT carry = first == 0 ? initial : VIEW(const ELEMENT, carries, 0)[get_group_id(0)];
    write_tile(stage, carry, VIEW(ELEMENT, output, output_offset) + first, length);
}

#if CLKIT_PTX_CAPABILITY
#include "block/look_back.cl"

/// `tile_status` starts as zeros. Two warps look back at once, within the tile's block and before it.
TILE_KERNEL void scan_in_one_pass(global const uchar* input, ulong input_offset, global uchar* output,
                                  ulong output_offset, ulong count, ELEMENT initial, uint is_inclusive,
                                  global ulong* tile_status) {
    local ELEMENT stage[TILE];
    local GroupSum group_sum;
    local uint ticket;
    local ELEMENT in_block;
    local ELEMENT before_block;

    if (item_id() == 0) {
        ticket = take_ticket((global uint*)tile_status);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint tile = ticket;
    const ulong first = (ulong)tile * TILE;
    const uint length = tile_length(first, count);

    prefetch_later_tile(input + input_offset, sizeof(ELEMENT), first, count);
    stage_tile(VIEW(const ELEMENT, input, input_offset) + first, length, stage);
    ELEMENT total;
    const ELEMENT before = group_exclusive_sum(sum_own_run(stage), &total, &group_sum);
    global Block* blocks = blocks_of(tile_status);
    if (warp_id() < 2) {
        const ELEMENT sum = warp_id() == 0 ? sum_in_block(blocks, tile, total)
                                           : sum_of_earlier_blocks(blocks, tile / WARP_SIZE);
        if (lane_id() == 0) {
            *(warp_id() == 0 ? &in_block : &before_block) = sum;
        }
    }
    scan_own_run(stage, before, is_inclusive);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item_id() == 0 && closes_block(tile)) {
        publish(&blocks[tile / WARP_SIZE].prefix, before_block + (in_block + total));
    }
    write_tile(stage, initial + (before_block + in_block), VIEW(ELEMENT, output, output_offset) + first,
               length);
}
#endif
