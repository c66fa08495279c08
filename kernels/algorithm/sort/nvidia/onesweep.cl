// One pass of Onesweep, for NVIDIA's GPUs. Speed grows with the tile, because longer runs of a digit are
// written.
#include "onesweep_copy.cl"
#include "onesweep_status.cl"
#include "onesweep_tile.cl"
#include "onesweep_workspace.cl"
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

/// Whichever pass runs first reads `source_keys` as the `opening` pass, number 0, would.
/// It has no reqd_work_group_size, with which the compiler would ignore the limit on registers.
kernel void sweep(PASS_PARAMETERS, global const uchar* source_keys, Pass opening) {
    local Shared shared;
    const uint key_count = count_of(pass, counter);
    if (get_group_id(0) * TILE >= key_count) {
        return;
    }
    global Header* header = header_of(workspace, pass);
    global uint* status = status_rows(workspace, pass) + item_id();

    uint ticket = item_id() == 0 ? take_ticket(&header->tickets[pass.number]) : 0;
    const uint digit_count = header->histograms[pass.number][item_id()];
    if (pass.number < header->skipped_passes) {
        return;
    }
    if (pass.number == header->skipped_passes) {
        keys_from = source_keys;
        pass.keys_from = opening.keys_from;
        pass.numbers_values = opening.numbers_values;
        pass.may_reorder = opening.may_reorder;
    }
    global const KEY* input = VIEW(const KEY, keys_from, pass.keys_from);
    if (any_in_group(digit_count == key_count)) {
        return copy_tiles(key_count, status, PASS_ARGUMENTS);
    }
    uint total;
    const uint digit_start = group_exclusive_sum(digit_count, &total, &shared.group_sum);
    for (;;) {
        const uint tile = begin_tile(ticket, pass, &shared);
        const uint first = tile * TILE;
        if (first >= key_count) {
            return;
        }
        const uint length = tile_length(first, key_count);

        KEY keys[ITEMS];
        load_keys(input + first, length, padding_key(pass), keys);
        prefetch_later_tile(input, sizeof(KEY), first, key_count);
        const uint count = count_digits(keys, pass, &shared);
        publish_count(status, tile, count, pass);
        const uint start = scan_warp_counts(count, shared.stage.warp_digits, &shared.group_sum);
        uint ranks[ITEMS];
        rank_keys(keys, length, pass, ranks, &shared);
        stage_keys(keys, ranks, &shared);

        const uint earlier = look_back(status, tile, pass);
        publish_prefix(status, tile, earlier + count, pass);
        Writer writer = begin_writing(start, count, digit_start + earlier, length, &shared.stage);
        write_keys(&writer, &shared.stage, pass, VIEW(KEY, keys_to, pass.keys_to));
        for (int word = 0; word < VALUE_WORDS; ++word) {
            VALUE words[ITEMS];
            load_value_words(VIEW(const VALUE, values_from, pass.values_from) + word, first, length, pass,
                             words);
            stage_value_words(words, ranks, &shared);
            write_value_words(&writer, &shared.stage, VIEW(VALUE, values_to, pass.values_to) + word);
        }

        const bool has_group_per_tile = get_num_groups(0) * TILE >= key_count;
        if (has_group_per_tile) {
            return;
        }
        ticket = item_id() == 0 ? take_ticket(&header->tickets[pass.number]) : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
