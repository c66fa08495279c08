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

CLKIT_INLINE void stage_tile(PARAMETERS(input), ulong first, uint length, local ELEMENT* stage) {
    ELEMENT held[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        held[i] = IDENTITY;
    }
    FOR_STRIPED(i, length, held[i] = element_at(ARGUMENTS(input), first, striped(i)))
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
TILE_KERNEL void reduce_tiles(PARAMETERS(input), LENGTH_PARAMETERS(count), VIEW_PARAMETERS(results)) {
    local ELEMENT stage[TILE];
    local GroupSum group_sum;
    const ulong first = (ulong)get_group_id(0) * TILE;

    stage_tile(ARGUMENTS(input), first, counted_tile_length(first, LENGTH(count)), stage);
    ELEMENT total;
    group_prefix(sum_own_run(stage), &total, &group_sum);
    if (item_id() == 0) {
        ELEMENTS(ELEMENT, results)[get_group_id(0)] = total;
    }
}
#endif

/// The first tile starts from `initial`, and each other from its element of `carries`.
///
/// The carries were added in another order, so a tile of floats does not end exactly at the next carry by
/// itself. If it has no negative element, its results stop at that carry, and its total is replaced by it.
TILE_KERNEL void scan_tiles(PARAMETERS(input), LENGTH_PARAMETERS(inputs), VIEW_PARAMETERS(output),
                            OPERAND initial, uint is_inclusive, global const uchar* carries) {
    local ELEMENT stage[TILE];
    local GroupSum group_sum;
    const ulong first = (ulong)get_group_id(0) * TILE;
    const ulong count = LENGTH(inputs) + APPENDS_TOTAL;
    if (first >= count) {
        return;
    }
    const uint length = tile_length(first, count);
    global ELEMENT* results = ELEMENTS(ELEMENT, output) + first;

#if IS_FLOAT
    local uint meets_next_carry;
    if (item_id() == 0) {
        meets_next_carry = first + length < count;
    }
#endif
    stage_tile(ARGUMENTS(input), first, inputs_in_tile(first, count), stage);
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
            results[striped(i)] = sum;
        }
    }
}

#if LOOKS_BACK
#include "block/look_back.cl"

TILE_KERNEL void scan_in_one_pass(PARAMETERS(input), LENGTH_PARAMETERS(inputs), VIEW_PARAMETERS(output),
                                  OPERAND initial, uint is_inclusive, global uchar* status_words,
                                  uint stamp) {
    local ELEMENT stage[TILE];
    local GroupSum group_sum;
    local LookBack earlier;
    const TileStatus status = tile_status_at(status_words, stamp);
    const ulong count = LENGTH(inputs) + APPENDS_TOTAL;
    const uint tile = draw_tile(status_words, &earlier);
    const ulong first = (ulong)tile * TILE;
    if (first >= count) {
        return;
    }
    const uint length = tile_length(first, count);
    global ELEMENT* results = ELEMENTS(ELEMENT, output) + first;

    PREFETCH_LATER_TILE(input, first, count - APPENDS_TOTAL)
    stage_tile(ARGUMENTS(input), first, inputs_in_tile(first, count), stage);
    ELEMENT total;
    const GroupPrefix before = group_prefix(sum_own_run(stage), &total, &group_sum);
    publish_tile_total(status, tile, total);
    look_back(status, tile, total, &earlier);
    scan_own_run(stage, before, is_inclusive);
    finish_look_back(status, tile, total, &earlier);

    const ELEMENT earlier_blocks = earlier.before_block;
    const ELEMENT earlier_tiles = earlier.in_block;
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        if (striped(i) < length) {
            const ELEMENT sum = COMBINE(earlier_blocks, COMBINE(earlier_tiles, stage[striped(i)]));
            results[striped(i)] = COMBINE(STARTING_FROM(initial), sum);
        }
    }
}
#endif
