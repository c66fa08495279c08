// Merging the sorted inputs `a` and `b`. One kernel finds where each tile of results starts in `a`, and the
// other makes the tiles. With the inputs `a_values` and `b_values`, a value of VALUE_WORDS moves with each
// key.
#include "algorithm/input.cl"

#define COMPARED a_type
#include "algorithm/key_order.cl"

#define MERGE_KEY a_type
#define GOES_BEFORE(x, y) sorts_before(x, y)
#include "block/merge.cl"

#ifdef a_values_form
#define VALUE_PARAMETERS PARAMETERS(a_values), PARAMETERS(b_values),
#define VALUE_ARGUMENTS ARGUMENTS(a_values), ARGUMENTS(b_values),
#else
#define VALUE_PARAMETERS
#define VALUE_ARGUMENTS
#endif

#define MERGE_PARAMETERS                                                                                   \
    PARAMETERS(a), PARAMETERS(b), VALUE_PARAMETERS LENGTH_PARAMETERS(a_count), LENGTH_PARAMETERS(b_count), \
        global uint *splits

/// The probes of one search, which wait for memory together.
#define PROBES 3

/// One work-item for each of `split_count` edges of tiles.
kernel void split_merge(MERGE_PARAMETERS, uint split_count, VIEW_PARAMETERS(count), uint has_count) {
    const ulong a_count = LENGTH(a_count);
    const ulong total = a_count + LENGTH(b_count);
    if (get_global_id(0) >= split_count) {
        return;
    }
    if (get_global_id(0) == 0 && has_count) {
        *ELEMENTS(uint, count) = total;
    }
    const ulong results = min((ulong)get_global_id(0) * TILE, total);
    ulong low = sub_sat(results, total - a_count);
    const ulong high = min(results, a_count);
    for (uint left = high - low; left > 0 && low < high; left /= PROBES + 1) {
        const uint stride = left / (PROBES + 1) + 1;
        uint passed = 0;
#pragma unroll
        for (uint probe = 1; probe <= PROBES; ++probe) {
            const ulong tried = low + (ulong)probe * stride - 1;
            const ulong read = min(tried, high - 1);
            passed += (tried < high) & !sorts_before(READ(b, results - 1 - read, 0), READ(a, read, 0));
        }
        low += passed * stride;
    }
    splits[get_global_id(0)] = low;
}

/// The keys of one tile. Its sources count those of `a` and then those of `b`.
typedef struct {
    uint a_first;
    uint b_first;
    uint a_length;
    uint length;
} Share;

/// Whatever unsorted keys have made of the splits, the share lies within both inputs.
CLKIT_INLINE Share share_of_tile(ulong first, ulong a_count, ulong b_count, global const uint* splits) {
    Share share = {splits[0], first - splits[0], 0, tile_length(first, a_count + b_count)};
    share.a_length = clamp((ulong)sub_sat(splits[1], splits[0]),
                           sub_sat((ulong)share.length, b_count - share.b_first), (ulong)share.length);
    return share;
}

#if GROUP_SIZE == 1

/// Choosing by arithmetic leaves the CPU no branch to guess.
CLKIT_INLINE void merge_keys(PARAMETERS(a), PARAMETERS(b), Share share, global a_type* results,
                             local ushort* sources) {
    const size_t b_length = share.length - share.a_length;
    size_t from_a = 0;
    size_t from_b = 0;
    while (from_a < share.a_length && from_b < b_length) {
        for (size_t steps = min(share.a_length - from_a, b_length - from_b); steps > 0; --steps) {
            const a_type a_key = READ(a, share.a_first, from_a);
            const a_type b_key = READ(b, share.b_first, from_b);
            const size_t takes_b = sorts_before(b_key, a_key);
            results[from_a + from_b] = takes_b ? b_key : a_key;
            if (VALUE_WORDS > 0) {
                sources[from_a + from_b] = from_a + (-takes_b & (share.a_length + from_b - from_a));
            }
            from_a += 1 - takes_b;
            from_b += takes_b;
        }
    }
    for (; from_a < share.a_length; ++from_a) {
        results[from_a + from_b] = READ(a, share.a_first, from_a);
        sources[from_a + from_b] = from_a;
    }
    for (; from_b < b_length; ++from_b) {
        results[from_a + from_b] = READ(b, share.b_first, from_b);
        sources[from_a + from_b] = from_a + from_b;
    }
}

#else

CLKIT_INLINE void merge_keys(PARAMETERS(a), PARAMETERS(b), Share share, global a_type* results,
                             local ushort* sources, local a_type* stage) {
    a_type held[ITEMS];
    const ulong own_of_a = (ulong)share.a_first + item_id();
    const ulong own_of_b = (ulong)share.b_first + item_id() - share.a_length;
    FOR_STRIPED(i, share.length,
                held[i] = is_striped_below(i, share.a_length) ? READ(a, own_of_a, i * GROUP_SIZE)
                                                              : READ(b, own_of_b, i * GROUP_SIZE))
    FOR_STRIPED(i, share.length, (stage + item_id())[i * GROUP_SIZE] = held[i])
    barrier(CLK_LOCAL_MEM_FENCE);
    uint own_sources[ITEMS];
    if (blocked(0) < share.length) {
        const MergeRuns runs = {0, share.a_length, share.length};
        merge_own_results(stage, runs, held, own_sources);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (blocked(0) < share.length) {
#pragma unroll
        for (uint i = 0; i < ITEMS; ++i) {
            (stage + blocked(0))[i] = held[i];
            if (VALUE_WORDS > 0) {
                (sources + blocked(0))[i] = own_sources[i];
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_STRIPED(i, share.length, (results + item_id())[i * GROUP_SIZE] = (stage + item_id())[i * GROUP_SIZE])
}

#endif

#ifdef a_values_form
CLKIT_INLINE a_values_type value_from(VALUE_PARAMETERS Share share, uint source, uint word) {
    const size_t at = (size_t)source * VALUE_WORDS + word;
    return source < share.a_length
               ? READ(a_values, (ulong)share.a_first * VALUE_WORDS, at)
               : READ(b_values, ((ulong)share.b_first - share.a_length) * VALUE_WORDS, at);
}

CLKIT_INLINE void move_values(VALUE_PARAMETERS Share share, local const ushort* sources,
                              global a_values_type* results) {
#if HOLDS_ELEMENTS
    a_values_type held[ITEMS];
    FOR_STRIPED(i, share.length,
                held[i] = value_from(VALUE_ARGUMENTS share, (sources + item_id())[i * GROUP_SIZE], 0))
    FOR_STRIPED(i, share.length, (results + item_id())[i * GROUP_SIZE] = held[i])
#else
    for (size_t i = item_id(); i < (size_t)share.length * VALUE_WORDS; i += GROUP_SIZE) {
        results[i] = value_from(VALUE_ARGUMENTS share, sources[i / VALUE_WORDS], i % VALUE_WORDS);
    }
#endif
}
#endif

TILE_KERNEL void merge_tiles(MERGE_PARAMETERS, VIEW_PARAMETERS(keys), VIEW_PARAMETERS(values)) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    local ushort sources[VALUE_WORDS > 0 || GROUP_SIZE == 1 ? TILE : 1];
    const ulong a_count = LENGTH(a_count);
    const ulong b_count = LENGTH(b_count);
    const ulong first = (ulong)get_group_id(0) * TILE;
    if (first >= a_count + b_count) {
        return;
    }
    const Share share = share_of_tile(first, a_count, b_count, splits + get_group_id(0));
#if GROUP_SIZE == 1
    merge_keys(ARGUMENTS(a), ARGUMENTS(b), share, ELEMENTS_FROM(a_type, keys, first), sources);
#else
    local a_type stage[TILE + 1];
    merge_keys(ARGUMENTS(a), ARGUMENTS(b), share, ELEMENTS_FROM(a_type, keys, first), sources, stage);
#endif
#ifdef a_values_form
    move_values(VALUE_ARGUMENTS share, sources, ELEMENTS_FROM(a_values_type, values, first * VALUE_WORDS));
#endif
}
