// Scanning on a GPU. The two kernels differ only in how a tile learns the sum of all before it.
//
// A scan of floats that are not negative never falls, and stays level at a 0. Runs, rows, tiles and blocks
// are levels, each summed from the left, and a result adds their prefixes from the innermost level outwards.
// The last result of one part is then exactly the prefix of the next, and rounding keeps the order of all
// results in between. Adding the large prefixes last also keeps them from rounding away small floats.
#include "element.cl"

#define SUM ELEMENT
#define SUM_OF(a, b) COMBINE(a, b)
#define SUM_ZERO IDENTITY
#define SUM_SUBTRACTS IS_NUMBER
#include "block/group_sum.cl"

CLKIT_INLINE void load_tile(INPUT_PARAMETERS, ulong first, uint length, bool is_whole, ELEMENT* held) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        held[i] = is_whole || striped(i) < length ? element_at(INPUT_ARGUMENTS, first, striped(i)) : IDENTITY;
    }
}

CLKIT_INLINE void stage_tile(INPUT_PARAMETERS, ulong first, uint length, local ELEMENT* stage) {
    ELEMENT held[ITEMS];
    // A branch around each computed element would make it wait for its own loads.
    if (IS_COMPUTED && length == TILE) {
        load_tile(INPUT_ARGUMENTS, first, length, true, held);
    } else {
        load_tile(INPUT_ARGUMENTS, first, length, false, held);
    }
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        stage[striped(i)] = held[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

CLKIT_INLINE ELEMENT sum_own_run(local const ELEMENT* stage) {
    ELEMENT sum = IDENTITY;
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        sum = COMBINE(sum, stage[blocked(i)]);
    }
    return sum;
}

#if IS_FLOAT
CLKIT_INLINE bool own_run_has_negative(local const ELEMENT* stage) {
    bool found = false;
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        found |= stage[blocked(i)] < 0;
    }
    return found;
}
#endif

CLKIT_INLINE void scan_own_run(local ELEMENT* stage, GroupPrefix before, bool is_inclusive) {
    ELEMENT running = IDENTITY;
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        const ELEMENT next = COMBINE(running, stage[blocked(i)]);
        stage[blocked(i)] =
            COMBINE(before.earlier_rows, COMBINE(before.in_row, is_inclusive ? next : running));
        running = next;
    }
}

#if !IS_NUMBER
/// Unlike the kernel of reduce.cl, this keeps the order of the elements, which runs and users' operators
/// need.
TILE_KERNEL void reduce_tiles(INPUT_PARAMETERS, ulong count, global uchar* results, ulong results_offset) {
    local ELEMENT stage[TILE];
    local GroupSum group_sum;
    const ulong first = (ulong)get_group_id(0) * TILE;

    stage_tile(INPUT_ARGUMENTS, first, tile_length(first, count), stage);
    ELEMENT total;
    group_prefix(sum_own_run(stage), &total, &group_sum);
    if (item_id() == 0) {
        VIEW(ELEMENT, results, results_offset)[get_group_id(0)] = total;
    }
}
#endif

/// The first tile starts from `initial`, and each other from its element of `carries`.
///
/// The carries were added in another order, so a tile of floats does not end exactly at the next carry by
/// itself. If it has no negative element, its results stop at that carry, and its total is replaced by it.
TILE_KERNEL void scan_tiles(INPUT_PARAMETERS, OUTPUT_PARAMETERS, ulong count, OPERAND initial,
                            uint is_inclusive, global const uchar* carries) {
    local ELEMENT stage[TILE];
    local GroupSum group_sum;
    const ulong first = (ulong)get_group_id(0) * TILE;
    const uint length = tile_length(first, count);

#if IS_FLOAT
    local uint meets_next_carry;
    if (item_id() == 0) {
        meets_next_carry = first + length < count;
    }
#endif
    stage_tile(INPUT_ARGUMENTS, first, inputs_in_tile(first, count), stage);
#if IS_FLOAT
    if (own_run_has_negative(stage)) {
        meets_next_carry = false;
    }
#endif
    ELEMENT total;
    scan_own_run(stage, group_prefix(sum_own_run(stage), &total, &group_sum), is_inclusive);
    barrier(CLK_LOCAL_MEM_FENCE);

#if IS_FLOAT
    const bool is_bounded = meets_next_carry;
#endif
    const ELEMENT carry =
        first == 0 ? STARTING_FROM(initial) : VIEW(const ELEMENT, carries, 0)[get_group_id(0)];
#if IS_FLOAT
    const ELEMENT next_carry = is_bounded ? VIEW(const ELEMENT, carries, 0)[get_group_id(0) + 1] : 0;
#endif
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        if (striped(i) < length) {
            const ELEMENT in_tile = stage[striped(i)];
            ELEMENT sum = COMBINE(carry, in_tile);
#if IS_FLOAT
            sum = is_bounded && (in_tile == total || sum > next_carry) ? next_carry : sum;
#endif
            STORE_RESULT(first, striped(i), count, sum);
        }
    }
}

#if CLKIT_PTX_CAPABILITY
#include "block/look_back.cl"

/// `tile_status` starts as zeros. Two warps look back at once, within the tile's block and before it.
TILE_KERNEL void scan_in_one_pass(INPUT_PARAMETERS, OUTPUT_PARAMETERS, ulong count, OPERAND initial,
                                  uint is_inclusive, global ulong* tile_status) {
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

#if IS_STORED(input)
    prefetch_later_tile(input + input_offset, sizeof(input_type), first, count - APPENDS_TOTAL);
#endif
    stage_tile(INPUT_ARGUMENTS, first, inputs_in_tile(first, count), stage);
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
        publish(&blocks[tile / WARP_SIZE].prefix, COMBINE(earlier_blocks, COMBINE(earlier_tiles, total)));
    }
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        if (striped(i) < length) {
            const ELEMENT sum = COMBINE(earlier_blocks, COMBINE(earlier_tiles, stage[striped(i)]));
            STORE_RESULT(first, striped(i), count, COMBINE(STARTING_FROM(initial), sum));
        }
    }
}
#endif
