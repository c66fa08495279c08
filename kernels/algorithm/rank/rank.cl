// Finding the `wanted` first elements of a stable sort, in the order in which they lie in the input.
#include "algorithm/fault.cl"
#include "block/flags.cl"

/// The keys below the threshold in its upper half, and those that equal it in its lower.
#define SUM ulong
#include "block/tile_prefix.cl"
#include "threshold.cl"

/// The work-items that share a block.
#define BLOCK_ITEMS (GROUP_SIZE < 32 ? GROUP_SIZE : 32)

/// Each group takes GROUP_SIZE / BLOCK_ITEMS of the `block_count` blocks. One past the end ranks last.
TILE_KERNEL void find_block_minima(CANDIDATE_PARAMETERS, global uchar* minima, uint block_count) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    local KEY partial[GROUP_SIZE / BLOCK_ITEMS][BLOCK_ITEMS + 1];
    const ulong count = LENGTH(count);
    const uint block = ((uint)get_group_id(0) * GROUP_SIZE + item_id()) / BLOCK_ITEMS;
    const uint column = item_id() % BLOCK_ITEMS;
    const ulong first = (ulong)block * BLOCK_LENGTH + column;
    KEY least = ~(KEY)0;
    if (first + BLOCK_LENGTH <= count) {
#if GROUP_SIZE > 1
#pragma unroll
#endif
        for (uint i = 0; i < BLOCK_LENGTH; i += BLOCK_ITEMS) {
            least = min(least, KEY_AT(first, i));
        }
    } else {
        for (uint i = 0; i < BLOCK_LENGTH && first + i < count; i += BLOCK_ITEMS) {
            least = min(least, KEY_AT(first, i));
        }
    }
#if GROUP_SIZE > 1
    partial[item_id() / BLOCK_ITEMS][column] = least;
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    if (item_id() < GROUP_SIZE / BLOCK_ITEMS) {
        const uint own_block = get_group_id(0) * (GROUP_SIZE / BLOCK_ITEMS) + item_id();
        least = GROUP_SIZE == 1 ? least : partial[item_id()][0];
        for (uint i = 1; i < BLOCK_ITEMS; ++i) {
            least = min(least, partial[item_id()][i]);
        }
        if (own_block < block_count) {
            VIEW(KEY, minima, 0)[own_block] = least;
        }
    }
}

CLKIT_INLINE void count_key(KEY key, Threshold threshold, uint pass, local uint* counts) {
    const KEY digits = key >> bits_after_pass(pass);
    if (digits >> DIGIT_BITS == (KEY)threshold.prefix) {
#if GROUP_SIZE == 1
        ++counts[digits % DIGITS];
#else
        atomic_inc(counts + digits % DIGITS);
#endif
    }
}

/// Groups take the tiles in turn.
TILE_KERNEL void count_next_digits(CANDIDATE_PARAMETERS, global uchar* workspace, uint pass) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    local uint counts[DIGITS];
    local Threshold found;
    local GroupSum group_sum;
    global SelectionPass* passes = VIEW(SelectionPass, workspace, 0);
    const ulong count = candidate_count(CANDIDATE_ARGUMENTS);
    if ((ulong)get_group_id(0) * TILE >= count) {
        return;
    }
    for (uint digit = item_id(); digit < DIGITS; digit += GROUP_SIZE) {
        counts[digit] = 0;
    }
    const Threshold threshold = threshold_before(pass, passes, wanted, count, &found, &group_sum);
    if (get_global_id(0) == 0) {
        passes[pass].threshold = threshold;
    }
    for (ulong first = (ulong)get_group_id(0) * TILE; first < count;
         first += (ulong)get_num_groups(0) * TILE) {
        const uint length = tile_length(first, count);
#if GROUP_SIZE == 1
        for (size_t i = 0; i < length; ++i) {
            count_key(CANDIDATE_KEY(first, i), threshold, pass, counts);
        }
#else
        KEY keys[ITEMS];
        FOR_STRIPED(i, length, keys[i] = CANDIDATE_KEY(first, striped(i)))
        FOR_STRIPED(i, length, count_key(keys[i], threshold, pass, counts))
#endif
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint digit = item_id(); digit < DIGITS; digit += GROUP_SIZE) {
        if (counts[digit] != 0) {
            atomic_add(passes[pass].counts + digit, counts[digit]);
        }
    }
}

#define RESULT_PARAMETERS global input_type *best, global uint *where, uint only_last

/// For a candidate that is not above the threshold, after those that `before` counts. Returns the next count.
CLKIT_INLINE ulong store_candidate(CANDIDATE_PARAMETERS, ulong candidate, bool is_tie, ulong before,
                                   Threshold threshold, RESULT_PARAMETERS) {
    const uint below = before >> WORD_BITS;
    const uint ties = (uint)before;
    if (only_last ? is_tie && ties == threshold.rank : !is_tie || ties <= threshold.rank) {
        const uint place = only_last ? 0 : below + min(ties, (uint)threshold.rank + 1);
        const uint position = position_of(blocks, candidate);
        best[place] = READ(input, position, 0);
        where[place] = position;
    }
    return before + (is_tie ? 1 : 1ul << WORD_BITS);
}

/// With `only_last`, it stores only the element that ranks last, and reports an input that is too short.
TILE_KERNEL void store_wanted(CANDIDATE_PARAMETERS, global const uchar* workspace, VIEW_PARAMETERS(best),
                              VIEW_PARAMETERS(where), uint only_last, VIEW_PARAMETERS(stored),
                              PREFIX_PARAMETERS, FAULT_PARAMETERS) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    local Threshold found;
    local GroupSum group_sum;
    local TilePrefix prefix;
    const ulong count = candidate_count(CANDIDATE_ARGUMENTS);
    const uint tile = take_tile(PREFIX_ARGUMENTS, &prefix);
    const ulong first = (ulong)tile * TILE;
    const bool is_too_short = only_last && count < wanted;
    if (tile == 0 && item_id() == 0) {
        *ELEMENTS(uint, stored) = min((ulong)wanted, count);
        if (is_too_short) {
            REPORT_FAULT(wanted);
        }
    }
    const uint length = is_too_short ? 0 : counted_tile_length(first, count);
    if (LOOKS_BACK && length == 0) {
        return;
    }
#if GROUP_SIZE > 1
    KEY keys[ITEMS];
    FOR_STRIPED(i, length, keys[i] = CANDIDATE_KEY(first, striped(i)))
#endif
    const Threshold threshold =
        threshold_before(PASSES, VIEW(const SelectionPass, workspace, 0), wanted, count, &found, &group_sum);
    const KEY last_key = threshold.prefix;
#if GROUP_SIZE == 1
    uint below = 0;
    uint ties = 0;
    for (size_t i = 0; i < length && is_counting; ++i) {
        below += CANDIDATE_KEY(first, i) < last_key;
        ties += CANDIDATE_KEY(first, i) == last_key;
    }
    const ulong total = upsample(below, ties);
    ulong before = 0;
#else
    local FlagExchange exchanges[2];
    POST_FLAGS(i, length, keys[i] < last_key, &exchanges[0])
    POST_FLAGS(i, length, keys[i] == last_key, &exchanges[1])
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint below = blocked_flags(&exchanges[0]);
    const uint ties = blocked_flags(&exchanges[1]);
    ulong total;
    ulong before = group_exclusive_sum(upsample(popcount(below), popcount(ties)), &total, &group_sum);
#endif
    const bool stores = post_total(tile, total, PREFIX_ARGUMENTS);
    before += sum_before_tile(tile, total, PREFIX_ARGUMENTS, &prefix);
    if (!stores) {
        return;
    }
#if GROUP_SIZE == 1
    for (size_t i = 0; i < length; ++i) {
        const KEY key = CANDIDATE_KEY(first, i);
        if (key <= last_key) {
            before = store_candidate(CANDIDATE_ARGUMENTS, first + i, key == last_key, before, threshold,
                                     ELEMENTS(input_type, best), ELEMENTS(uint, where), only_last);
        }
    }
#else
    // PoCL 3.1 miscompiles a loop over only the flags that are set.
#pragma unroll 1
    for (uint i = 0; i < (STOPS_EARLY && (below | ties) == 0 ? 0 : ITEMS); ++i) {
        if ((below | ties) >> i & 1) {
            before = store_candidate(CANDIDATE_ARGUMENTS, first + blocked(i), ties >> i & 1, before,
                                     threshold, ELEMENTS(input_type, best), ELEMENTS(uint, where), only_last);
        }
    }
#endif
}
