// One group's sort of a bucket that is too large for local memory, digit by digit through a spare buffer.
// The trial in bucket_plan.cl lets only a small share of the keys lie in such buckets.
#pragma once

#include "bucket_sort.cl"

/// The elements that a work-item loads at once.
#define BATCH 8

typedef struct {
    global KEY* keys;
    global VALUE* values;
} Records;

CLKIT_INLINE Records records_from(Records all, uint first) {
    return (Records){all.keys + first, all.values + (size_t)first * VALUE_WORDS};
}

/// For the whole warp. Moves the first BATCH records for each lane, of `length` that remain.
CLKIT_INLINE void scatter_batch(Records from, uint length, Records to, Pass pass, local uint* next_ranks) {
    const int left = length - lane_id();
    KEY keys[BATCH];
#pragma unroll
    for (int i = 0; i < BATCH; ++i) {
        keys[i] = i * WARP_SIZE < left ? from.keys[i * WARP_SIZE + lane_id()] : 0;
    }
    uint ranks[BATCH];
#pragma unroll
    for (int i = 0; i < BATCH; ++i) {
        // Lanes past the end come last, so the ranks that they take are missed by none.
        ranks[i] = take_rank(digit_of(keys[i], pass), next_ranks);
        if (i * WARP_SIZE < left) {
            to.keys[ranks[i]] = keys[i];
        }
    }
    for (int word = 0; word < VALUE_WORDS; ++word) {
        VALUE words[BATCH];
#pragma unroll
        for (int i = 0; i < BATCH; ++i) {
            words[i] =
                i * WARP_SIZE < left ? from.values[(i * WARP_SIZE + lane_id()) * VALUE_WORDS + word] : 0;
        }
#pragma unroll
        for (int i = 0; i < BATCH; ++i) {
            if (i * WARP_SIZE < left) {
                to.values[(size_t)ranks[i] * VALUE_WORDS + word] = words[i];
            }
        }
    }
}

/// Each warp counts and moves a contiguous share.
CLKIT_INLINE void move_by_digit(Records from, uint length, Records to, Pass pass, local BucketSort* shared) {
    const uint share = (length + WARPS - 1) / WARPS;
    const uint begin = warp_id() * share;
    const uint end = min(begin + share, length);
    local uint* next_ranks = shared->warp_digits[warp_id()];

    clear_counts(shared->warp_digits);
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll BATCH
    for (uint at = begin + lane_id(); at < end; at += WARP_SIZE) {
        atomic_inc(&next_ranks[digit_of(from.keys[at], pass)]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    scan_warp_counts(add_up_counts(shared->warp_digits), shared->warp_digits, &shared->group_sum);
#pragma unroll 1
    for (uint at = begin; uniformly(at < end); at += BATCH * WARP_SIZE) {
        scatter_batch(records_from(from, at), end - at, to, pass, next_ranks);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

/// By the digits in which the keys of `bucket` can differ, and by the shared one above them if the records
/// need another move to end in `result`.
CLKIT_INLINE void sort_large_bucket(Records result, uint length, Records spare, bool is_in_spare,
                                    KeyRange bucket, Pass pass, local BucketSort* shared) {
    const uint all_bits = pass.bit_count;
    const uint differing_bits = KEY_BITS - clz(bucket.least ^ bucket.greatest);
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
    for (uint bit = 0; bit < differing_bits || is_in_spare; bit += RADIX_BITS, pass.first_bit += RADIX_BITS) {
        pass.bit_count = min(sub_sat(all_bits, bit), (uint)RADIX_BITS);
        move_by_digit(is_in_spare ? spare : result, length, is_in_spare ? result : spare, pass, shared);
        is_in_spare = !is_in_spare;
    }
}
