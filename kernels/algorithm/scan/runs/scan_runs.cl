// A scan that starts again with each run of equal keys or, without the input `keys`, with each segment.

// Of the earlier tiles, only the total since the last head is used.
#define SUM_RESTARTS(runs) ((runs).heads != 0)
#include "tile_runs.cl"

#ifdef keys_form
#define COMPARED keys_type
#include "algorithm/key_order.cl"
#define HEAD_PARAMETERS PARAMETERS(keys), LENGTH_PARAMETERS(count)
#define SCANNED_BEGIN 0u
#define SCANNED_END LENGTH(count)
#else
#include "algorithm/marks.cl"
#define HEAD_PARAMETERS global const uint* marks
#define SCANNED_BEGIN marks[MARKS_BEGIN]
#define SCANNED_END end_of_segments(marks)
#endif

#define SCAN_PARAMETERS PARAMETERS(input), HEAD_PARAMETERS, VIEW_PARAMETERS(output), PREFIX_PARAMETERS

/// The positions of a tile that lie before the first segment.
CLKIT_INLINE uint skipped_in_tile(ulong first, uint begin) {
    return sub_sat(begin, (uint)first);
}

#if GROUP_SIZE == 1
#include "serial_runs.cl"

#ifndef keys_form
/// Returns their number. Where that is 0, it leaves `is_head` as it is.
CLKIT_INLINE uint find_marked_heads(global const uint* marks, ulong first, uint length, ulong end,
                                    uchar* is_head) {
    uint flags[TILE / WORD_BITS + 1];
    uint heads = 0;
    for (uint word = 0; word * WORD_BITS < length; ++word) {
        flags[word] = marks_from(marks, first + word * WORD_BITS, end) &
                      BITS_BELOW(min(length - word * WORD_BITS, (uint)WORD_BITS));
        heads += popcount(flags[word]);
    }
    for (uint word = 0; heads != 0 && word * WORD_BITS < length; ++word) {
        for (uint bit = 0; bit < WORD_BITS; ++bit) {
            is_head[word * WORD_BITS + bit] = flags[word] >> bit & 1;
        }
    }
    return heads;
}
#endif

TILE_KERNEL void scan_runs(SCAN_PARAMETERS) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    const ulong end = SCANNED_END;
    const uint tile = take_tile(PREFIX_ARGUMENTS, 0);
    const ulong first = (ulong)tile * TILE;
    const uint length = counted_tile_length(first, end);
    uchar is_head[TILE + WORD_BITS];
#ifdef keys_form
    const uint heads = find_heads(ARGUMENTS(keys), first, length, is_head);
#else
    const uint heads = find_marked_heads(marks, first, length, end, is_head);
#endif
    if (is_counting || length == 0) {
        post_total(tile, SERIAL_RUNS(first, length, is_head, heads), PREFIX_ARGUMENTS);
        return;
    }
    OPERAND before = load_operand(sum_before_tile(tile, NO_RUNS, PREFIX_ARGUMENTS, 0).total);
    OPERAND running = OPERAND_IDENTITY;
    global OPERAND* results = ELEMENTS(OPERAND, output) + first;
    size_t i = skipped_in_tile(first, SCANNED_BEGIN);
    size_t first_head = heads == 0 ? length : i;
    while (first_head + FLAG_STRETCH <= length && !stretch_has_head(is_head + first_head)) {
        first_head += FLAG_STRETCH;
    }
    while (first_head < length && !is_head[first_head]) {
        ++first_head;
    }
    // Adding what came before last keeps it from rounding away small floats.
#pragma unroll 4
    for (; i < first_head; ++i) {
        const OPERAND next = combine_operands(running, READ(input, first, i));
        results[i] = combine_operands(before, IS_INCLUSIVE ? next : running);
        running = next;
    }
#pragma unroll 4
    for (; i < length; ++i) {
        running = is_head[i] ? OPERAND_IDENTITY : running;
        const OPERAND next = combine_operands(running, READ(input, first, i));
        results[i] = IS_INCLUSIVE ? next : running;
        running = next;
    }
}

#else

CLKIT_INLINE void scan_own_runs(local OPERAND* stage, uint heads, OPERAND running) {
    local OPERAND* own = stage + blocked(0);
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        const OPERAND before = (heads & 1u << i) != 0 ? OPERAND_IDENTITY : running;
        running = combine_operands(before, own[i]);
        own[i] = IS_INCLUSIVE ? running : before;
    }
}

TILE_KERNEL void scan_runs(SCAN_PARAMETERS) {
    local OPERAND stage[TILE];
    local GroupSum group_sum;
    local TilePrefix prefix;
    local uint first_head;
    const ulong end = SCANNED_END;
    const uint tile = take_tile(PREFIX_ARGUMENTS, &prefix);
    const ulong first = (ulong)tile * TILE;
    if (LOOKS_BACK && first >= end) {
        return;
    }
    const uint length = counted_tile_length(first, end);

#ifdef keys_form
    local FlagExchange exchange;
    stage_operands(ARGUMENTS(input), first, length, stage);
    POST_FLAGS(i, length, STRIPED_STARTS_RUN(keys, first, i), &exchange)
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint heads = blocked_flags(&exchange);
#else
    // With keys, prefetching makes the kernel slower.
    PREFETCH_LATER_TILE(input, first, end)
    const uint heads = marks_from(marks, first + blocked(0), end) & BITS_BELOW(ITEMS);
    stage_operands(ARGUMENTS(input), first, length, stage);
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    Runs in_tile;
    const Runs earlier_items = group_exclusive_sum(sum_own_runs(stage, heads, false), &in_tile, &group_sum);
    const bool stores = post_total(tile, in_tile, PREFIX_ARGUMENTS);
    if (earlier_items.heads == 0 && (heads != 0 || item_id() == GROUP_SIZE - 1)) {
        first_head = heads != 0 ? blocked(first_flag(heads)) : TILE;
    }
    if (stores) {
        scan_own_runs(stage, heads, load_operand(earlier_items.total));
    }
    const OPERAND before = load_operand(sum_before_tile(tile, in_tile, PREFIX_ARGUMENTS, &prefix).total);
    if (!stores) {
        return;
    }

    // Adding the earlier tiles last keeps them from rounding away small floats.
    const uint continued = first_head;
    const uint skipped = min(skipped_in_tile(first, SCANNED_BEGIN), length);
    global OPERAND* results = ELEMENTS_FROM(OPERAND, output, first);
    if (skipped == 0) {
        FOR_STRIPED(i, length,
                    results[striped(i)] = is_striped_below(i, continued)
                                              ? combine_operands(before, stage[striped(i)])
                                              : stage[striped(i)])
    } else {
        for (uint at = item_id(); at < length; at += GROUP_SIZE) {
            if (at >= skipped) {
                results[at] = stage[at];
            }
        }
    }
}

#endif
