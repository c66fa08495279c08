// The first key and the total of each run of equal keys. The position after the last key is a head too, so
// every run ends at one, and the head of run r stores the total of run r - 1.
#include "algorithm/fault.cl"
#include "tile_runs.cl"

#define COMPARED keys_type
#include "algorithm/key_order.cl"

#ifdef input_form
#define INPUT_PARAMETERS PARAMETERS(keys), PARAMETERS(input)
#define INPUT_ARGUMENTS ARGUMENTS(keys), ARGUMENTS(input)
#else
#define INPUT_PARAMETERS PARAMETERS(keys)
#define INPUT_ARGUMENTS ARGUMENTS(keys)
#endif

#define REDUCE_PARAMETERS                                                                           \
    INPUT_PARAMETERS, LENGTH_PARAMETERS(count), VIEW_PARAMETERS(distinct), VIEW_PARAMETERS(totals), \
        uint capacity, VIEW_PARAMETERS(run_count), PREFIX_PARAMETERS, FAULT_PARAMETERS

CLKIT_INLINE void store_run_count(uint runs, uint capacity, global uint* run_count, FAULT_PARAMETERS) {
    *run_count = min(runs, capacity);
    if (runs > capacity) {
        REPORT_FAULT(runs);
    }
}

#if GROUP_SIZE == 1
#include "serial_runs.cl"

TILE_KERNEL void reduce_runs(REDUCE_PARAMETERS) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    const ulong count = LENGTH(count);
    const uint tile = take_tile(PREFIX_ARGUMENTS, 0);
    const ulong first = (ulong)tile * TILE;
    const uint length = first > count ? 0 : tile_length(first, count);
    uchar is_head[TILE];
    const uint heads = find_heads(ARGUMENTS(keys), first, length, is_head);
    if (is_counting || first > count) {
        post_total(tile, SERIAL_RUNS(first, length, is_head, heads), PREFIX_ARGUMENTS);
        return;
    }
    ushort list[TILE + 1];
    uint listed = 0;
#pragma unroll 4
    for (size_t i = 0; i < length; ++i) {
        list[listed] = i;
        listed += is_head[i];
    }
    list[heads] = length;

    const Runs before = sum_before_tile(tile, NO_RUNS, PREFIX_ARGUMENTS, 0);
    for (uint head = 0, begin = 0; head < heads + (length < TILE); begin = list[head++]) {
        const uint run = before.heads + head;
        const OPERAND total = SERIAL_TOTAL(first + begin, list[head] - begin);
        if (run - 1 < capacity) {
            ELEMENTS(OPERAND, totals)
            [run - 1] = head == 0 ? combine_operands(load_operand(before.total), total) : total;
        }
        if (run < capacity && head < heads) {
            ELEMENTS(keys_type, distinct)[run] = READ(keys, first, list[head]);
        }
    }
    if (length < TILE) {
        store_run_count(before.heads + heads, capacity, ELEMENTS(uint, run_count), FAULT_ARGUMENTS);
    }
}

#else

CLKIT_INLINE uint load_heads(PARAMETERS(keys), ulong first, uint length) {
    uint heads = length < TILE && length % GROUP_SIZE == item_id() ? 1u << length / GROUP_SIZE : 0;
    FOR_STRIPED(i, length, heads |= (uint)STRIPED_STARTS_RUN(keys, first, i) << i)
    return heads;
}

TILE_KERNEL void reduce_runs(REDUCE_PARAMETERS) {
    local OPERAND stage[TILE];
    local ushort list[TILE];
    local FlagExchange exchange;
    local GroupSum group_sum;
    local TilePrefix prefix;
    const ulong count = LENGTH(count);
    const uint tile = take_tile(PREFIX_ARGUMENTS, &prefix);
    const ulong first = (ulong)tile * TILE;
    if (first > count) {
        post_total(tile, NO_RUNS, PREFIX_ARGUMENTS);
        return;
    }
    const uint length = tile_length(first, count);

    PREFETCH_LATER_TILE(keys, first, count)
#ifdef input_form
    PREFETCH_LATER_TILE(input, first, count)
    stage_operands(ARGUMENTS(input), first, length, stage);
#endif
    const uint heads = blocked_flags(load_heads(ARGUMENTS(keys), first, length), &exchange);
    Runs in_tile;
    const Runs earlier_items = sum_tile_runs(stage, heads, &in_tile, &group_sum);
    if (!post_total(tile, in_tile, PREFIX_ARGUMENTS)) {
        return;
    }
    stage_totals_at_heads(stage, heads, load_operand(earlier_items.total));
    list_flagged(heads, earlier_items.heads, list);
    const Runs before = sum_before_tile(tile, in_tile, PREFIX_ARGUMENTS, &prefix);

    const uint starts = in_tile.heads - (length < TILE);
    const uint stored_starts = min(starts, sub_sat(capacity, before.heads));
    keys_type held[ITEMS];
    FOR_STRIPED_BELOW(i, stored_starts, held[i] = READ(keys, first, list[striped(i)]))
    for (uint head = item_id(); head < in_tile.heads; head += GROUP_SIZE) {
        const uint ended = before.heads + head - 1;
        const OPERAND total = stage[list[head]];
        if (ended < capacity) {
            ELEMENTS(OPERAND, totals)
            [ended] = head == 0 ? combine_operands(load_operand(before.total), total) : total;
        }
    }
    FOR_STRIPED_BELOW(i, stored_starts, (ELEMENTS(keys_type, distinct) + before.heads)[striped(i)] = held[i])
    if (length < TILE && item_id() == 0) {
        store_run_count(before.heads + starts, capacity, ELEMENTS(uint, run_count), FAULT_ARGUMENTS);
    }
}

#endif
