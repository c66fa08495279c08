// Moving the flagged elements to the front, in order. With KEEPS_REST, the others follow. Without the input
// `flags`, an element is flagged if it starts a run. An element is `words` of input_type.
//
// The tiles cover one position more than there are elements, so the last is never whole.
#include "algorithm/fault.cl"
#include "algorithm/input.cl"
#include "block/flags.cl"

#define SUM uint
#include "block/tile_prefix.cl"

#ifdef flags_form
#define INPUT_PARAMETERS PARAMETERS(input), PARAMETERS(flags)
#define INPUT_ARGUMENTS ARGUMENTS(input), ARGUMENTS(flags)
#define IS_FLAGGED(first, index) (READ(flags, first, index) != 0)
#define STRIPED_IS_FLAGGED(first, i) IS_FLAGGED(first, striped(i))
#else
#define COMPARED input_type
#include "algorithm/key_order.cl"
#define INPUT_PARAMETERS PARAMETERS(input)
#define INPUT_ARGUMENTS ARGUMENTS(input)
#define IS_FLAGGED(first, index) STARTS_RUN(input, first, index, (first) + (index) == 0)
#define STRIPED_IS_FLAGGED(first, i) STRIPED_STARTS_RUN(input, first, i)
#endif

#if GROUP_SIZE == 1

/// Returns the number of flagged elements. Unless `is_counting`, it lists their positions and then the
/// others.
CLKIT_INLINE uint list_tile(INPUT_PARAMETERS, ulong first, uint length, uint is_counting,
                            local ushort* list) {
    uchar is_flagged[TILE];
    uint total = 0;
    if (length > 0) {
        is_flagged[0] = total = IS_FLAGGED(first, 0);
    }
    for (size_t i = 1; i < length; ++i) {
        is_flagged[i] = IS_FLAGGED(first, i);
        total += is_flagged[i];
    }
    if (!is_counting && !KEEPS_REST) {
        list_flagged(is_flagged, length, total, list);
    } else if (!is_counting) {
#pragma unroll 4
        for (size_t i = 0, next = 0; i < length; ++i) {
            list[is_flagged[i] ? next : total + i - next] = i;
            next += is_flagged[i];
        }
    }
    return total;
}

#else

/// Of the tile's `total` flagged elements, `before` belong to earlier work-items.
CLKIT_INLINE void list_positions(uint flags, uint before, uint total, local ushort* list) {
    list_flagged(flags, total, list + before);
    if (KEEPS_REST) {
        list_flagged(~flags & BITS_BELOW(ITEMS), TILE - total, list + (total + blocked(0) - before));
    }
}

#endif

/// Where the entries of a tile's list go.
typedef struct {
    uint flagged;
    uint flagged_start;
    uint rest_start;  // Less `flagged`.
} Destinations;

CLKIT_INLINE uint destination_of(Destinations to, uint entry) {
    return entry + (!KEEPS_REST || entry < to.flagged ? to.flagged_start : to.rest_start);
}

#if HOLDS_ELEMENTS
CLKIT_INLINE void store_held(const input_type held[ITEMS], uint entries, Destinations to,
                             global input_type* output) {
#if KEEPS_REST
    FOR_STRIPED_BELOW(i, entries, output[destination_of(to, striped(i))] = held[i])
#else
    global input_type* own = output + to.flagged_start + item_id();
    FOR_STRIPED_BELOW(i, entries, own[i * GROUP_SIZE] = held[i])
#endif
}
#endif

/// Groups along the second dimension share the words of one tile.
CLKIT_INLINE void move_words(PARAMETERS(input), ulong first, local const ushort* list, uint entries,
                             uint words, Destinations to, global input_type* output) {
    if (words == 1) {
#pragma unroll 4
        for (uint entry = item_id(); entry < entries; entry += GROUP_SIZE) {
            output[destination_of(to, entry)] = READ(input, first, list[entry]);
        }
        return;
    }
    const size_t stride = get_num_groups(1) * GROUP_SIZE;
    for (size_t i = get_group_id(1) * GROUP_SIZE + item_id(); i < (size_t)entries * words; i += stride) {
        output[(size_t)destination_of(to, i / words) * words + i % words] =
            READ(input, first * words, (size_t)list[i / words] * words + i % words);
    }
}

TILE_KERNEL void select_flagged(INPUT_PARAMETERS, LENGTH_PARAMETERS(count), VIEW_PARAMETERS(output),
                                uint capacity, uint words, VIEW_PARAMETERS(kept_count), PREFIX_PARAMETERS,
                                FAULT_PARAMETERS) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    local ushort list[TILE];
    local TilePrefix prefix;
    const ulong count = LENGTH(count);
    const uint tile = take_tile(PREFIX_ARGUMENTS, &prefix);
    const ulong first = (ulong)tile * TILE;
    const uint length = counted_tile_length(first, count);
    if (LOOKS_BACK && first > count) {
        return;
    }

    Destinations to;
#if GROUP_SIZE == 1
    to.flagged = list_tile(INPUT_ARGUMENTS, first, length, is_counting, list);
#else
    local FlagExchange exchange;
    local GroupSum group_sum;
#ifdef flags_form
    PREFETCH_LATER_TILE(flags, first, count)
#elif !IS_STORED(input)
    // Prefetching helps a buffer of keys only when nearly all are kept, and otherwise slows it.
    PREFETCH_LATER_TILE(input, first, count)
#endif
    POST_FLAGS(i, length, STRIPED_IS_FLAGGED(first, i), &exchange)
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint own = blocked_flags(&exchange);
    const uint before = group_exclusive_sum(popcount(own), &to.flagged, &group_sum);
#endif
    const bool stores = post_total(tile, to.flagged, PREFIX_ARGUMENTS);
    uint entries = !stores ? 0 : KEEPS_REST ? length : to.flagged;
#if GROUP_SIZE > 1
    if (stores) {
        list_positions(own, before, to.flagged, list);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
#if HOLDS_ELEMENTS
    // These loads are under way while the tile looks back.
    input_type held[ITEMS];
    FOR_STRIPED_BELOW(i, entries, held[i] = READ(input, first, list[striped(i)]))
#endif
    to.flagged_start = sum_before_tile(tile, to.flagged, PREFIX_ARGUMENTS, &prefix);
#if KEEPS_REST
    to.rest_start =
        sum_of_all_tiles(to.flagged, PREFIX_ARGUMENTS) + (uint)first - to.flagged_start - to.flagged;
#else
    entries = min(entries, sub_sat(capacity, to.flagged_start));
#endif
#if HOLDS_ELEMENTS
    store_held(held, entries, to, ELEMENTS(input_type, output));
#else
    move_words(ARGUMENTS(input), first, list, entries, words, to, ELEMENTS(input_type, output));
#endif

    if (stores && first + length == count && length < TILE && item_id() == 0 && get_group_id(1) == 0) {
        store_count(to.flagged_start + to.flagged, capacity, ELEMENTS(uint, kept_count), FAULT_ARGUMENTS);
    }
}
