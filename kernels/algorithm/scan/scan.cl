// Scanning on a GPU. The two kernels differ only in how a tile learns the sum of all before it.
//
// A scan of floats that are not negative never falls, and stays level at a 0. Runs, rows, tiles and blocks
// are levels, each summed from the left, and a result adds their prefixes from the innermost level outwards.
// The last result of one part is then exactly the prefix of the next, and rounding keeps the order of all
// results in between. Adding the large prefixes last also keeps them from rounding away small floats.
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

CLKIT_INLINE bool own_run_has_negative(local const ELEMENT* stage) {
    bool found = false;
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        found |= stage[blocked(i)] < 0;
    }
    return found;
}

CLKIT_INLINE void scan_own_run(local ELEMENT* stage, GroupPrefix before, bool is_inclusive) {
    ELEMENT running = 0;
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        const ELEMENT next = running + stage[blocked(i)];
        stage[blocked(i)] = before.earlier_rows + (before.in_row + (is_inclusive ? next : running));
        running = next;
    }
}

/// The first tile starts from `initial`, and each other from its element of `carries`.
///
/// The carries were added in another order, so a tile of floats does not end exactly at the next carry by
/// itself. If it has no negative element, its results stop at that carry, and its total is replaced by it.
TILE_KERNEL void scan_tiles(global const uchar* input, ulong input_offset, global uchar* output,
                            ulong output_offset, ulong count, ELEMENT initial, uint is_inclusive,
                            global const uchar* carries) {
    local ELEMENT stage[TILE];
    local GroupSum group_sum;
    local uint meets_next_carry;
    const ulong first = (ulong)get_group_id(0) * TILE;
    const uint length = tile_length(first, count);

    if (IS_FLOAT && item_id() == 0) {
        meets_next_carry = first + length < count;
    }
    stage_tile(VIEW(const ELEMENT, input, input_offset) + first, length, stage);
    if (IS_FLOAT && own_run_has_negative(stage)) {
        meets_next_carry = false;
    }
    ELEMENT total;
    scan_own_run(stage, group_prefix(sum_own_run(stage), &total, &group_sum), is_inclusive);
    barrier(CLK_LOCAL_MEM_FENCE);

    const bool is_bounded = IS_FLOAT && meets_next_carry;
    const ELEMENT carry = first == 0 ? initial : VIEW(const ELEMENT, carries, 0)[get_group_id(0)];
    const ELEMENT next_carry = is_bounded ? VIEW(const ELEMENT, carries, 0)[get_group_id(0) + 1] : 0;
    global ELEMENT* results = VIEW(ELEMENT, output, output_offset) + first;
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        if (striped(i) < length) {
            const ELEMENT in_tile = stage[striped(i)];
            const ELEMENT sum = carry + in_tile;
            results[striped(i)] = is_bounded && (in_tile == total || sum > next_carry) ? next_carry : sum;
        }
    }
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
    const GroupPrefix before = group_prefix(sum_own_run(stage), &total, &group_sum);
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
    const ELEMENT earlier_blocks = before_block;
    const ELEMENT earlier_tiles = in_block;
    if (item_id() == 0 && closes_block(tile)) {
        publish(&blocks[tile / WARP_SIZE].prefix, earlier_blocks + (earlier_tiles + total));
    }
    global ELEMENT* results = VIEW(ELEMENT, output, output_offset) + first;
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        if (striped(i) < length) {
            results[striped(i)] = initial + (earlier_blocks + (earlier_tiles + stage[striped(i)]));
        }
    }
}
#endif
