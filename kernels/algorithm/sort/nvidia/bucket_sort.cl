// A stable sort of at most one tile by all its bits, in the local memory of NVIDIA's GPUs.
//
// The range of the keys is cut into more bins than there are keys, so most keys have a bin to themselves and
// the rest compare with a few others. That costs the same for any number of bits. Where a bin is crowded, the
// tile is sorted digit by digit instead.
#pragma once

#include "onesweep_tile.cl"

/// A tag is a key's bits below those of its bin, above its position in the unsorted tile.
#define BIN_BITS 13
#if TILE > 1 << BIN_BITS
#error "A tag has no room for a position"
#endif

/// A word of the table has the counts of four bins, below the rank at which the first of them starts.
#define BINS_PER_WORD 4
#define COUNT_BITS 4
#define MAX_COUNT ((1u << COUNT_BITS) - 1)
#define START_SHIFT (BINS_PER_WORD * COUNT_BITS)
/// Each work-item looks after a uint8 of the table.
#define TABLE_WORDS ((1 << BIN_BITS) / BINS_PER_WORD)

/// The keys of a bin that are compared without a loop.
#define DIRECT_COMPARISONS 3

typedef struct {
    union {
        uint words[TABLE_WORDS];
        uint8 runs[GROUP_SIZE];
        WarpDigits warp_digits;
    } table;
    union {
        KEY tags[TILE];
        ushort links[TILE];
        KEY keys[TILE];
        VALUE values[TILE];
    } stage;
    GroupSum group_sum;
} BucketSort;

/// The compared bits of the keys to sort are from `least` to `least + span`.
typedef struct {
    KEY least;
    KEY span;
} KeyRange;

CLKIT_INLINE KEY offset_in(KeyRange range, KEY key, Pass pass) {
    return compared_bits(key, pass) - range.least;
}

/// The offset with its first bit that matters at the top.
CLKIT_INLINE KEY spread(KeyRange range, KEY key, Pass pass) {
    return offset_in(range, key, pass) << clz(range.span | 1);
}

CLKIT_INLINE uint bin_of(KEY spread_key) {
    return (uint)(spread_key >> (KEY_BITS - BIN_BITS));
}

CLKIT_INLINE KEY tag_of(KEY spread_key, int i) {
    return spread_key << BIN_BITS | (first_position() + i * WARP_SIZE);
}

CLKIT_INLINE uint count_shift(uint bin) {
    return bin % BINS_PER_WORD * COUNT_BITS;
}

/// The sum of the counts in a word that has no start.
CLKIT_INLINE uint sum_of_counts(uint word) {
    const uint pairs = (word & 0x0F0F) + (word >> COUNT_BITS & 0x0F0F);
    return pairs * 0x01010000 >> 24;
}

/// Counts the keys that lie in the range and returns how many do. Each gets a rank in its bin, in any order.
CLKIT_INLINE uint fill_bins(const KEY keys[ITEMS], uint available, KeyRange range, Pass pass,
                            uint ranks[ITEMS], local BucketSort* shared) {
    shared->table.runs[item_id()] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const int left = available - first_position();
    uint taken = 0;
#pragma unroll
    for (int i = 0; i < ITEMS; ++i) {
        ranks[i] = 0;
        if (i * WARP_SIZE < left && offset_in(range, keys[i], pass) <= range.span) {
            const uint bin = bin_of(spread(range, keys[i], pass));
            ranks[i] = atomic_add(&shared->table.words[bin / BINS_PER_WORD], 1u << count_shift(bin));
            ++taken;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return taken;
}

/// Gives each word its start, and sets `length` to the keys that the group has taken. Returns false if a bin
/// is crowded: its count has then overflowed, and the counts add up to less.
CLKIT_INLINE bool scan_bins(uint taken, uint* length, local BucketSort* shared) {
    union {
        uint8 run;
        uint words[TABLE_WORDS / GROUP_SIZE];
    } own = {shared->table.runs[item_id()]};
    uint counted = 0;
#pragma unroll
    for (int i = 0; i < TABLE_WORDS / GROUP_SIZE; ++i) {
        const uint count = sum_of_counts(own.words[i]);
        own.words[i] += counted << START_SHIFT;
        counted += count;
    }
    uint totals;
    const uint before = group_exclusive_sum(taken << START_SHIFT | counted, &totals, &shared->group_sum);
    shared->table.runs[item_id()] = own.run + (before << START_SHIFT);
    barrier(CLK_LOCAL_MEM_FENCE);
    *length = totals >> START_SHIFT;
    return *length == (ushort)totals;
}

/// Stages the tags of the keys that share a bin. Each rank becomes the start and the count of its bin.
CLKIT_INLINE void stage_tags(const KEY keys[ITEMS], uint length, KeyRange range, Pass pass, uint ranks[ITEMS],
                             local BucketSort* shared) {
    const int left = length - first_position();
#pragma unroll
    for (int i = 0; i < ITEMS; ++i) {
        const KEY spread_key = spread(range, keys[i], pass);
        const uint bin = bin_of(spread_key);
        const uint shift = count_shift(bin);
        const uint word = shared->table.words[bin / BINS_PER_WORD];
        const uint start = (word >> START_SHIFT) + sum_of_counts(word & ((1u << shift) - 1));
        const uint count = i * WARP_SIZE < left ? word >> shift & MAX_COUNT : 0;
        if (count > 1) {
            shared->stage.tags[start + (ranks[i] >> shift & MAX_COUNT)] = tag_of(spread_key, i);
        }
        ranks[i] = start << COUNT_BITS | count;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/// Turns the start and the count of each key's bin into its rank.
CLKIT_INLINE void rank_in_bins(const KEY keys[ITEMS], KeyRange range, Pass pass, uint ranks[ITEMS],
                               local const BucketSort* shared) {
#pragma unroll
    for (int i = 0; i < ITEMS; ++i) {
        const uint count = ranks[i] & MAX_COUNT;
        const KEY tag = tag_of(spread(range, keys[i], pass), i);
        ranks[i] >>= COUNT_BITS;
        local const KEY* others = shared->stage.tags + ranks[i];
#pragma unroll
        for (uint other = 0; other < DIRECT_COMPARISONS; ++other) {
            ranks[i] += (count > max(other, 1u) ? others[other] : tag) < tag;
        }
#pragma unroll 1
        for (uint other = DIRECT_COMPARISONS; other < count; ++other) {
            ranks[i] += others[other] < tag;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/// Sorts the staged digits, and replaces each with its rank.
CLKIT_INLINE void rank_staged_digits(local BucketSort* shared) {
    local ushort* own = shared->stage.links + first_position();
    local uint* next_ranks = shared->table.warp_digits[warp_id()];
#pragma unroll
    for (int i = 0; i < ITEMS; ++i) {
        atomic_inc(&next_ranks[own[i * WARP_SIZE]]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    scan_warp_counts(add_up_counts(shared->table.warp_digits), shared->table.warp_digits, &shared->group_sum);
#pragma unroll
    for (int i = 0; i < ITEMS; ++i) {
        own[i * WARP_SIZE] = take_rank(own[i * WARP_SIZE], next_ranks);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/// The keys stay in their registers, and only their ranks change from digit to digit. Digits in which all
/// agree with `first_key` are skipped.
CLKIT_INLINE void rank_by_digits(const KEY keys[ITEMS], KEY first_key, uint length, KeyRange range, Pass pass,
                                 uint ranks[ITEMS], local BucketSort* shared) {
    const int left = length - first_position();
    KEY differing = 0;
#pragma unroll
    for (int i = 0; i < ITEMS; ++i) {
        ranks[i] = first_position() + i * WARP_SIZE;
        if (i * WARP_SIZE < left) {
            differing |= offset_in(range, keys[i], pass) ^ offset_in(range, first_key, pass);
        }
    }
    for (uint bit = 0; bit < KEY_BITS - clz(range.span); bit += RADIX_BITS) {
        if (!any_in_group((differing >> bit) % RADIX != 0)) {
            continue;
        }
#pragma unroll
        for (int i = 0; i < ITEMS; ++i) {
            const uint digit = (uint)(offset_in(range, keys[i], pass) >> bit) % RADIX;
            shared->stage.links[ranks[i]] = i * WARP_SIZE < left ? digit : RADIX - 1;
        }
        clear_counts(shared->table.warp_digits);
        barrier(CLK_LOCAL_MEM_FENCE);
        rank_staged_digits(shared);
#pragma unroll
        for (int i = 0; i < ITEMS; ++i) {
            ranks[i] = shared->stage.links[ranks[i]];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

CLKIT_INLINE void move_keys(const KEY keys[ITEMS], const uint ranks[ITEMS], uint length, global KEY* output,
                            local BucketSort* shared) {
    const int held = length - first_position();
#pragma unroll
    for (int i = 0; i < ITEMS; ++i) {
        if (i * WARP_SIZE < held) {
            shared->stage.keys[ranks[i]] = keys[i];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const int left = length - item_id();
#pragma unroll
    for (int i = 0; i < ITEMS; ++i) {
        if (i * GROUP_SIZE < left) {
            (output + item_id())[i * GROUP_SIZE] = (shared->stage.keys + item_id())[i * GROUP_SIZE];
        }
    }
}

CLKIT_INLINE void move_value_words(const VALUE words[ITEMS], const uint ranks[ITEMS], uint length,
                                   global VALUE* output, local BucketSort* shared) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const int held = length - first_position();
#pragma unroll
    for (int i = 0; i < ITEMS; ++i) {
        if (i * WARP_SIZE < held) {
            shared->stage.values[ranks[i]] = words[i];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    global VALUE* own = output + item_id() * VALUE_WORDS;
    const int left = length - item_id();
#pragma unroll
    for (int i = 0; i < ITEMS; ++i) {
        if (i * GROUP_SIZE < left) {
            own[i * GROUP_SIZE * VALUE_WORDS] = (shared->stage.values + item_id())[i * GROUP_SIZE];
        }
    }
}

/// Sorts those of the `available` records from `first` whose keys lie in `range`, and returns how many do.
/// They must come before the others. The destination may be the source.
CLKIT_INLINE uint sort_range(uint first, uint available, KeyRange range, local BucketSort* shared,
                             PASS_PARAMETERS) {
    global const KEY* tile = VIEW(const KEY, keys_from, pass.keys_from) + first;
    KEY keys[ITEMS];
    load_keys(tile, available, 0, keys);

    uint ranks[ITEMS];
    uint length;
    if (scan_bins(fill_bins(keys, available, range, pass, ranks, shared), &length, shared)) {
        stage_tags(keys, length, range, pass, ranks, shared);
        rank_in_bins(keys, range, pass, ranks, shared);
    } else {
        rank_by_digits(keys, tile[0], length, range, pass, ranks, shared);
    }

    move_keys(keys, ranks, length, VIEW(KEY, keys_to, pass.keys_to) + first, shared);
    for (int word = 0; word < VALUE_WORDS; ++word) {
        VALUE words[ITEMS];
        load_value_words(VIEW(const VALUE, values_from, pass.values_from) + word, first, length, pass, words);
        move_value_words(words, ranks, length,
                         VIEW(VALUE, values_to, pass.values_to) + (size_t)first * VALUE_WORDS + word, shared);
    }
    return length;
}
