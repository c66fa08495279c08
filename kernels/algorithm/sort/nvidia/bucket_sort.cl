// A stable sort of at most one tile by all its bits, in the local memory of NVIDIA's GPUs.
//
// The range of the keys is cut into more bins than there are keys, so most keys have a bin to themselves and
// the rest compare with a few others. That costs the same for any number of bits. While a bin is crowded, all
// bins are dealt anew: each is cut into as many as its share of the keys deserves.
#pragma once

#include "bucketing.cl"
#include "onesweep_tile.cl"

#define POSITION_BITS 13
#define POSITIONS (1u << POSITION_BITS)
#if TILE + WARP_SIZE > POSITIONS
#error "A tag has no room for a position"
#endif

/// Each work-item looks after so many uint4 of the bins. An odd number has no bank conflicts, and there must
/// be more bins than positions.
#define BIN_RUNS 9
#define BINS (GROUP_SIZE * BIN_RUNS * 4)
/// Keys that are not taken go to spare bins, from which they get ranks past the tile. That saves branches.
#define SPARE_BINS ((BINS / TILE + 1) * WARP_SIZE)
#define SPARE_RANKS WARP_SIZE

/// A bin's word is its count. The scan puts the rank at which it starts below that, and keys then take their
/// turns in the top bits.
#define COUNT_SHIFT POSITION_BITS
#define TURN_SHIFT (2 * POSITION_BITS)
// A bin with more keys than a crowd is worth another deal. Each is one less than a power of two.
#define FIRST_CROWD 15
/// Keys that a second deal leaves together are mostly equal, and take several more to part.
#define LATER_CROWD 31
#if LATER_CROWD >> (32 - TURN_SHIFT) > 0
#error "A word has no room for the turns"
#endif

/// The keys of a bin that are compared without a loop.
#define DIRECT_COMPARISONS 3

/// Runs `statement` for each of this work-item's records, unless its warp has none: tiles are often far from
/// full.
#define FOR_HELD(i, statement)                              \
    if (has_keys) {                                         \
        _Pragma("unroll") for (int i = 0; i < ITEMS; ++i) { \
            statement;                                      \
        }                                                   \
    }

typedef struct {
    union {
        uint bins[BINS + SPARE_BINS];
        uint4 runs[GROUP_SIZE][BIN_RUNS];
        uint4 rows[BIN_RUNS][GROUP_SIZE];
        KEY tags[TILE + SPARE_RANKS];
        KEY keys[TILE + SPARE_RANKS];
        VALUE values[TILE + SPARE_RANKS];
        WarpDigits warp_digits;
    };
    GroupSum group_sum;
} BucketSort;

/// A key's bin, and its tag: how far into the bin it lies. The tags in a bin all differ, and rise in the
/// order of the sort.
typedef struct {
    union {
        uint bins[ITEMS];
        uint words[ITEMS];  // Of the final bins.
        uint ranks[ITEMS];
    };
    KEY tags[ITEMS];
} Deal;

CLKIT_INLINE uint count_in(uint word) {
    return (word >> COUNT_SHIFT) % POSITIONS;
}

/// Without a shift.
CLKIT_INLINE bool counts_more_than(uint word, uint count) {
    return (word & (POSITIONS - 1) << COUNT_SHIFT) > count << COUNT_SHIFT;
}

CLKIT_INLINE uint start_in(uint word) {
    return word % POSITIONS;
}

/// Deals the keys up to the end of `range`. Where there is room, a key's position follows its bits, which
/// parts equal keys.
CLKIT_INLINE void deal_range(const KEY keys[ITEMS], uint available, KeyRange range, Pass pass,
                             private Deal* deal) {
    const KEY span = range.greatest - range.least;
    const uint spare_bits = clz(span | 1);
    const KEY position_step = (KEY)1 << spare_bits >> POSITION_BITS;
    const uint last = (uint)((span << spare_bits | low_bits(spare_bits)) >> (KEY_BITS - 32));
    // Taking one less makes up for the rounding.
    const KEY bins = (uint)native_divide(BINS * 0x1p32f, last + 1.0f) - 1;
    const int left = available - first_position();
    KEY addend = first_position() * position_step - (range.least << spare_bits);
#pragma unroll
    for (int i = 0; i < ITEMS; ++i, addend += WARP_SIZE * position_step) {
        const KEY bits = compared_bits(keys[i], pass);
        const KEY fraction = (bits << spare_bits) + addend;
        const bool is_taken = (i * WARP_SIZE < left) & (bits <= range.greatest);
        deal->bins[i] = is_taken ? (uint)mul_hi(fraction, bins) : BINS + lane_id();
        deal->tags[i] = (fraction * bins & ~(KEY)(POSITIONS - 1)) | (first_position() + i * WARP_SIZE);
    }
}

CLKIT_INLINE void count_bins(const private Deal* deal, bool has_keys, local BucketSort* shared) {
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint row = 0; row < BIN_RUNS; ++row) {
        shared->rows[row][item_id()] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_HELD(i, atomic_inc(&shared->bins[deal->bins[i]]))
    barrier(CLK_LOCAL_MEM_FENCE);
}

/// Gives each bin its start, and sets `length` to the keys in all. Returns whether a bin has more than
/// `crowd`.
CLKIT_INLINE bool scan_bins(uint crowd, uint* length, local BucketSort* shared) {
    local uint4* own = shared->runs[item_id()];
    uint count = 0;
    uint any_bits = 0;
#pragma unroll
    for (uint i = 0; i < BIN_RUNS; ++i) {
        const uint4 run = own[i];
        count += run.s0 + run.s1 + run.s2 + run.s3;
        any_bits |= run.s0 | run.s1 | run.s2 | run.s3;
    }
    uint start = group_exclusive_sum(count, length, &shared->group_sum);
#pragma unroll
    for (uint i = 0; i < BIN_RUNS; ++i) {
        const uint4 run = own[i];
        const uint4 starts =
            (uint4)(start, start + run.s0, start + run.s0 + run.s1, start + run.s0 + run.s1 + run.s2);
        start = starts.s3 + run.s3;
        own[i] = starts + (run << COUNT_SHIFT);
    }
    if (item_id() < SPARE_BINS) {
        shared->bins[BINS + item_id()] = TILE + lane_id();
    }
    return any_in_group(any_bits > crowd);
}

/// How many so many keys get, which is also the first bin for the keys from that rank on. TILE gets BINS.
CLKIT_INLINE uint bins_for(uint keys) {
    const uint fraction_bits = 16;
    return keys * (((BINS << fraction_bits) + TILE - 1) / TILE) >> fraction_bits;
}

CLKIT_INLINE void deal_again(int i, private Deal* deal, local const BucketSort* shared) {
    const uint word = shared->bins[deal->bins[i]];
    const KEY bins = bins_for(count_in(word));
    deal->bins[i] = bins_for(start_in(word)) + (uint)mul_hi(deal->tags[i], bins);
    deal->tags[i] *= bins;
}

CLKIT_INLINE void stage_tag(KEY tag, uint word, local BucketSort* shared) {
    if (counts_more_than(word, 1)) {
        shared->tags[start_in(word) + (word >> TURN_SHIFT)] = tag;
    }
}

CLKIT_INLINE uint rank_in_bin(KEY tag, uint word, local const BucketSort* shared) {
    uint rank = start_in(word);
    local const KEY* others = shared->tags + rank;
#pragma unroll
    for (uint other = 0; other < DIRECT_COMPARISONS; ++other) {
        const bool is_there = counts_more_than(word, max(other, 1u));
        rank = plus_one_if(is_there && others[other] < tag, rank);
    }
    if (counts_more_than(word, DIRECT_COMPARISONS)) {
        const uint count = count_in(word);
#pragma unroll 1
        for (uint other = DIRECT_COMPARISONS; other < count; other += 2) {
            rank = plus_one_if(others[other] < tag, rank);
            rank = plus_one_if((other + 1 < count) & (others[other + 1] < tag), rank);
        }
    }
    return rank;
}

/// Replaces each bin with its word, stages the tags bin by bin, and replaces each word with the key's rank.
CLKIT_INLINE void rank_in_bins(private Deal* deal, bool has_keys, local BucketSort* shared) {
    FOR_HELD(i, deal->words[i] = atomic_add(&shared->bins[deal->bins[i]], 1u << TURN_SHIFT))
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_HELD(i, stage_tag(deal->tags[i], deal->words[i], shared))
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_HELD(i, deal->ranks[i] = rank_in_bin(deal->tags[i], deal->words[i], shared))
}

CLKIT_INLINE void move_keys(const KEY keys[ITEMS], const uint ranks[ITEMS], bool has_keys, uint length,
                            global KEY* output, local BucketSort* shared) {
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_HELD(i, shared->keys[ranks[i]] = keys[i])
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    FOR_STRIPED_BELOW(i, length,
                      (output + item_id())[i * GROUP_SIZE] = (shared->keys + item_id())[i * GROUP_SIZE])
}

CLKIT_INLINE void move_value_words(const VALUE words[ITEMS], const uint ranks[ITEMS], bool has_keys,
                                   uint length, global VALUE* output, local BucketSort* shared) {
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_HELD(i, shared->values[ranks[i]] = words[i])
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    global VALUE* own = output + item_id() * VALUE_WORDS;
    FOR_STRIPED_BELOW(i, length,
                      own[i * GROUP_SIZE * VALUE_WORDS] = (shared->values + item_id())[i * GROUP_SIZE])
}

/// Sorts those of the `available` records from `first` whose `keys` lie in `range`, and returns how many do.
/// The others must be greater, and come after them. The destination may be the source.
CLKIT_INLINE uint sort_range(const KEY keys[ITEMS], uint first, uint available, KeyRange range,
                             local BucketSort* shared, PASS_PARAMETERS) {
    const bool has_keys =
        clkit_any(OWN_WARP, first_position() < available && compared_bits(keys[0], pass) <= range.greatest);
    // Warps without keys need the zeros only so that no register counts as in use all the time.
    Deal deal = {0};
    if (has_keys) {
        deal_range(keys, available, range, pass, &deal);
    }
    uint length;
    for (uint crowd = FIRST_CROWD;; crowd = LATER_CROWD) {
        count_bins(&deal, has_keys, shared);
        if (!scan_bins(crowd, &length, shared)) {
            break;
        }
        FOR_HELD(i, deal_again(i, &deal, shared))
    }
    rank_in_bins(&deal, has_keys, shared);

    move_keys(keys, deal.ranks, has_keys, length, VIEW(KEY, keys_to, pass.keys_to) + first, shared);
    for (int word = 0; word < VALUE_WORDS; ++word) {
        VALUE words[ITEMS] = {0};
        if (has_keys) {
            load_value_words(VIEW(const VALUE, values_from, pass.values_from) + word, first, available, pass,
                             words);
        }
        move_value_words(words, deal.ranks, has_keys, length,
                         VIEW(VALUE, values_to, pass.values_to) + (size_t)first * VALUE_WORDS + word, shared);
    }
    return length;
}
