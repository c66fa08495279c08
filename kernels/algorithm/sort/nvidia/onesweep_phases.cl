// How a group counts, ranks and stages one tile of a pass, on NVIDIA's GPUs.
#pragma once

#include "onesweep_tile.cl"
#include "onesweep_write.cl"

typedef struct {
    Stage stage;
    GroupSum group_sum;
    uint ticket;
    volatile uint first_bit;
} Shared;

/// Hands the first work-item's ticket to all, and clears the counts.
CLKIT_INLINE uint begin_tile(uint ticket, Pass pass, local Shared* shared) {
    if (item_id() == 0) {
        shared->ticket = ticket;
        shared->first_bit = pass.first_bit;
    }
    clear_counts(shared->stage.warp_digits);
    barrier(CLK_LOCAL_MEM_FENCE);
    return shared->ticket;
}

/// A key that no digit of this pass goes after. It pads the last tile, whose counts nobody reads.
CLKIT_INLINE KEY padding_key(Pass pass) {
#if FLOAT_KEYS
    // Descending, no float is all ones once ordered. -infinity is so in its top digit, and 0.0 below its top
    // bit.
    if (pass.flip != 0) {
        return pass.first_bit + pass.bit_count == KEY_BITS ? SIGN_BIT | INFINITY_BITS : 0;
    }
#endif
    return ~(KEY)pass.flip;
}

/// Returns the count of this work-item's digit in the tile.
CLKIT_INLINE uint count_digits(const KEY keys[ITEMS], Pass pass, local Shared* shared) {
#pragma unroll
    for (int i = 0; i < ITEMS; ++i) {
        atomic_inc(&shared->stage.warp_digits[warp_id()][digit_of(keys[i], pass)]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return add_up_counts(shared->stage.warp_digits);
}

/// Reading `first_bit` from local memory makes the compiler work out each digit again, where it would
/// otherwise keep them all in registers since they were counted.
CLKIT_INLINE void rank_keys(const KEY keys[ITEMS], uint length, Pass pass, uint ranks[ITEMS],
                            local Shared* shared) {
    local uint* next_ranks = shared->stage.warp_digits[warp_id()];
    if (VALUE_WORDS == 0 && !FLOAT_KEYS && pass.may_reorder && length == TILE) {
        pass.first_bit = shared->first_bit;
#pragma unroll
        for (int i = 0; i < ITEMS; ++i) {
            ranks[i] = atomic_inc(&next_ranks[digit_of(keys[i], pass)]);
        }
    } else {
        pass.first_bit = shared->first_bit;
#pragma unroll
        for (int i = 0; i < ITEMS; ++i) {
            ranks[i] = take_rank(digit_of(keys[i], pass), next_ranks);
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
CLKIT_INLINE void write_tile(Writer writer, const uint ranks[ITEMS], uint first, uint length,
                             local Shared* shared, PASS_PARAMETERS) {
    write_keys(&writer, &shared->stage, pass, VIEW(KEY, keys_to, pass.keys_to));
    for (int word = 0; word < VALUE_WORDS; ++word) {
        VALUE words[ITEMS];
        load_value_words(VIEW(const VALUE, values_from, pass.values_from) + word, first, length, pass, words);
        stage_value_words(words, ranks, shared);
        write_value_words(&writer, &shared->stage, VIEW(VALUE, values_to, pass.values_to) + word);
    }
}
