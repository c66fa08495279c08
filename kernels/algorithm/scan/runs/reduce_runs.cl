// The first key and the total of each run of equal keys. The position after the last key is a head too, so
// every run ends at one, and the head of run r stores the total of run r - 1. Without the input `input`,
// each operand is 1.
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

#if GROUP_SIZE == 1
#include "serial_runs.cl"

TILE_KERNEL void reduce_runs(REDUCE_PARAMETERS) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    local ushort list[TILE];
    const ulong count = LENGTH(count);
    const uint tile = take_tile(PREFIX_ARGUMENTS, 0);
    const ulong first = (ulong)tile * TILE;
    const uint length = counted_tile_length(first, count);
    uchar is_head[TILE];
    const uint heads = find_heads(ARGUMENTS(keys), first, length, is_head);
    if (is_counting || first > count) {
        post_total(tile, SERIAL_RUNS(first, length, is_head, heads), PREFIX_ARGUMENTS);
        return;
    }
    list_flagged(is_head, length, heads, list);

    const Runs before = sum_before_tile(tile, NO_RUNS, PREFIX_ARGUMENTS, 0);
    global OPERAND* run_totals = ELEMENTS(OPERAND, totals);
    for (uint head = 0, begin = 0; head < heads + (length < TILE); ++head) {
        const uint end = head < heads ? list[head] : length;
        const uint run = before.heads + head;
        const OPERAND total = SERIAL_TOTAL(first + begin, end - begin);
        begin = end;
        if (run - 1 < capacity) {
            run_totals[run - 1] = head == 0 ? combine_operands(load_operand(before.total), total) : total;
        }
        if (run < capacity && head < heads) {
            ELEMENTS(keys_type, distinct)[run] = READ(keys, first, end);
        }
    }
    if (length < TILE) {
        store_count(before.heads + heads, capacity, ELEMENTS(uint, run_count), FAULT_ARGUMENTS);
    }
}

#else

/// The total from one head of the tile up to the next. Ones need no stage.
CLKIT_INLINE OPERAND total_between(uint head, uint next_head, local const OPERAND* stage) {
#ifdef input_form
    return stage[next_head];
#else
    return next_head - head;
#endif
}

/// A work-item holds the keys of this many runs at a time.
#define HELD_KEYS 8

/// Loads the keys at as many of the `runs` heads in `list` as the group can hold.
CLKIT_INLINE void hold_keys(PARAMETERS(keys), ulong first, local const ushort* list, uint runs,
                            keys_type held[HELD_KEYS]) {
#pragma unroll
    for (uint i = 0; i < HELD_KEYS; ++i) {
        if (is_striped_below(i, runs)) {
            held[i] = READ(keys, first, (list + item_id())[i * GROUP_SIZE]);
        }
    }
}

/// Stores the keys of the tile's first `started` runs, and the totals of the first `ended`, which are no
/// more. The first keys are `held` already.
CLKIT_INLINE void store_runs(PARAMETERS(keys), ulong first, local const ushort* list,
                             local const OPERAND* stage, uint started, uint ended, keys_type held[HELD_KEYS],
                             global keys_type* distinct, global OPERAND* totals) {
    for (uint batch = 0; batch < started; batch += HELD_KEYS * GROUP_SIZE) {
        local const ushort* own_heads = list + batch + item_id();
        if (batch != 0) {
            hold_keys(ARGUMENTS(keys), first, list + batch, started - batch, held);
        }
#pragma unroll
        for (uint i = 0; i < HELD_KEYS; ++i) {
            if (is_striped_below(i, ended - batch)) {
                (totals + batch + item_id())[i * GROUP_SIZE] =
                    total_between(own_heads[i * GROUP_SIZE], own_heads[i * GROUP_SIZE + 1], stage);
            }
            if (is_striped_below(i, started - batch)) {
                (distinct + batch + item_id())[i * GROUP_SIZE] = held[i];
            }
        }
    }
}

TILE_KERNEL void reduce_runs(REDUCE_PARAMETERS) {
    local ushort list[TILE];
    local FlagExchange exchange;
    local GroupSum group_sum;
    local TilePrefix prefix;
    const ulong count = LENGTH(count);
    const uint tile = take_tile(PREFIX_ARGUMENTS, &prefix);
    const ulong first = (ulong)tile * TILE;
    if (LOOKS_BACK && first > count) {
        return;
    }
    const uint length = counted_tile_length(first, count);
    const bool is_last = first <= count && length < TILE;

#ifdef input_form
    local OPERAND stage[TILE];
    stage_operands(ARGUMENTS(input), first, length, stage);
#else
    local const OPERAND* stage = 0;
    // With operands too, prefetching makes the kernel slower.
    PREFETCH_LATER_TILE(keys, first, count)
#endif
    POST_FLAGS(i, length, STRIPED_STARTS_RUN(keys, first, i), &exchange)
    barrier(CLK_LOCAL_MEM_FENCE);
    const bool has_end = is_last && length / ITEMS == item_id();
    const uint heads = blocked_flags(&exchange) | (uint)has_end << length % ITEMS;
#ifdef input_form
    const Runs own = sum_own_runs(stage, heads, true);
#else
    const Runs own = make_runs(ITEMS - last_flag(heads | 1), popcount(heads));
#endif
    Runs in_tile;
    const Runs earlier_items = group_exclusive_sum(own, &in_tile, &group_sum);
    const bool stores = post_total(tile, in_tile, PREFIX_ARGUMENTS);
#ifdef input_form
    complete_first_total(stage, heads, earlier_items);
#endif
    list_flagged(stores ? heads : 0, in_tile.heads, list + earlier_items.heads);
    // These loads come before the look-back, during which other tiles push the keys out of the cache.
    const uint starts = stores ? in_tile.heads - is_last : 0;
    keys_type held[HELD_KEYS];
    barrier(CLK_LOCAL_MEM_FENCE);
    hold_keys(ARGUMENTS(keys), first, list, starts, held);
    const Runs before = sum_before_tile(tile, in_tile, PREFIX_ARGUMENTS, &prefix);
    if (!stores) {
        return;
    }

    // The first head ends a run of the earlier tiles, if there is one.
    global OPERAND* tile_totals = ELEMENTS_FROM(OPERAND, totals, before.heads);
    if (item_id() == 0 && in_tile.heads > 0 && before.heads - 1 < capacity) {
        tile_totals[-1] = combine_operands(load_operand(before.total), total_between(0, list[0], stage));
    }
    const uint room = sub_sat(capacity, before.heads);
    store_runs(ARGUMENTS(keys), first, list, stage, min(starts, room), min(in_tile.heads - 1, room), held,
               ELEMENTS_FROM(keys_type, distinct, before.heads), tile_totals);
    if (is_last && item_id() == 0) {
        store_count(before.heads + starts, capacity, ELEMENTS(uint, run_count), FAULT_ARGUMENTS);
    }
}

#endif
