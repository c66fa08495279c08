// How a group counts, ranks and stages one tile of a pass, on NVIDIA's GPUs.
#pragma once

#include "onesweep_tile.cl"
#include "onesweep_write.cl"

typedef struct {
    Stage stage;
    GroupSum group_sum;
    uint ticket;
    volatile uint zero;
} Shared;

/// Hands the first work-item's ticket to all, and clears the counts.
CLKIT_INLINE uint begin_tile(uint ticket, local Shared* shared) {
    if (item_id() == 0) {
        shared->ticket = ticket;
        shared->zero = 0;
    }
    clear_counts(shared->stage.warp_digits);
    barrier(CLK_LOCAL_MEM_FENCE);
    return shared->ticket;
}

/// The positions past the end get the last digit, after which they stay last. Nobody reads that tile's
/// counts.
CLKIT_INLINE void find_digits(const KEY keys[ITEMS], uint length, Swept swept, uint digits[ITEMS]) {
    if (length != TILE) {
        const int left = length - first_position();
#pragma unroll
        for (int i = 0; i < ITEMS; ++i) {
            digits[i] = i * WARP_SIZE < left ? swept_digit(keys[i], swept.is_clamped, swept) : RADIX - 1;
        }
        // These barriers keep the compiler from working out all three ways for every tile.
        warp_barrier();
    } else if (swept.is_clamped) {
#pragma unroll
        for (int i = 0; i < ITEMS; ++i) {
            digits[i] = swept_digit(keys[i], true, swept);
        }
        warp_barrier();
    } else {
#pragma unroll
        for (int i = 0; i < ITEMS; ++i) {
            digits[i] = swept_digit(keys[i], false, swept);
        }
    }
}

/// Returns the count of this work-item's digit in the tile.
CLKIT_INLINE uint count_digits(const uint digits[ITEMS], local Shared* shared) {
#pragma unroll
    for (int i = 0; i < ITEMS; ++i) {
        atomic_inc(&shared->stage.warp_digits[warp_id()][digits[i]]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return add_up_counts(shared->stage.warp_digits);
}

/// Atomics rank faster than ballots, unless the lanes of a warp often meet in one.
CLKIT_INLINE bool takes_atomics(bool may_reorder, uint count) {
    const uint crowded_digit = TILE / 8;
    return CAN_LOSE_ORDER && uniformly(may_reorder && !any_in_group(count > crowded_digit));
}

/// Replaces each digit with its key's rank. Reading the row's number from local memory makes the compiler
/// work out each address again, where it would otherwise keep them all in registers since the digits were
/// counted.
CLKIT_INLINE void rank_digits(uint digits[ITEMS], bool is_any_order, local Shared* shared) {
    local uint* next_ranks = shared->stage.warp_digits[shared->zero + warp_id()];
    if (is_any_order) {
#pragma unroll
        for (int i = 0; i < ITEMS; ++i) {
            digits[i] = atomic_inc(&next_ranks[digits[i]]);
        }
    } else {
#pragma unroll
        for (int i = 0; i < ITEMS; ++i) {
            digits[i] = take_rank(digits[i], next_ranks);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

CLKIT_INLINE void stage_keys(const KEY keys[ITEMS], const uint ranks[ITEMS], local Shared* shared) {
#pragma unroll
    for (int i = 0; i < ITEMS; ++i) {
        shared->stage.keys[ranks[i]] = keys[i];
    }
}

CLKIT_INLINE void stage_value_words(const VALUE words[ITEMS], const uint ranks[ITEMS], local Shared* shared) {
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int i = 0; i < ITEMS; ++i) {
        shared->stage.values[ranks[i]] = words[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/// Writes the staged keys of the tile at `first`, and moves its values with them.
CLKIT_INLINE void write_tile(Writer writer, const uint ranks[ITEMS], uint first, uint length, Swept swept,
                             local Shared* shared, PASS_PARAMETERS) {
    write_keys(&writer, &shared->stage, swept, VIEW(KEY, keys_to, pass.keys_to));
    for (int word = 0; word < VALUE_WORDS; ++word) {
        VALUE words[ITEMS];
        load_value_words(VIEW(const VALUE, values_from, pass.values_from) + word, first, length, pass, words);
        stage_value_words(words, ranks, shared);
        write_value_words(&writer, &shared->stage, VIEW(VALUE, values_to, pass.values_to) + word);
    }
}
