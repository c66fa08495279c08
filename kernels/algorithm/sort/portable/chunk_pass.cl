// Scattering the records of one group's chunk in a pass, for any GPU. Each tile is ranked by all bits of the
// digit at once, so a record passes through local memory only once.
#pragma once

#include "algorithm/sort/chunk_count.cl"
#include "row_ranks.cl"

#define SUM uint
#include "block/group_sum.cl"

#define DIGITS_PER_ITEM (RADIX / GROUP_SIZE)

typedef struct {
    union {
        uint counts[COUNT_ROWS * RADIX];
        KEY keys[TILE];
        VALUE values[TILE];
    } stage;
    GroupSum group_sum;
} ChunkSort;

CLKIT_INLINE local uint* row_counts(uint row, local ChunkSort* shared) {
    return shared->stage.counts + row * RADIX;
}

CLKIT_INLINE uint own_digit(uint i) {
    return item_id() * DIGITS_PER_ITEM + i;
}

/// The positions past the end get the last digit, after which they stay last.
CLKIT_INLINE void load_tile(global const KEY* tile, uint length, Pass pass, KEY keys[ITEMS],
                            uint digits[ITEMS]) {
    global const KEY* own = tile + held_position(0);
    const uint stride = held_position(1) - held_position(0);
    if (length == TILE) {
#pragma unroll
        for (uint i = 0; i < ITEMS; ++i) {
            keys[i] = own[i * stride];
            digits[i] = digit_of(keys[i], pass);
        }
    } else {
#pragma unroll
        for (uint i = 0; i < ITEMS; ++i) {
            const bool is_inside = (int)(i * stride) < (int)(length - held_position(0));
            keys[i] = is_inside ? own[i * stride] : 0;
            digits[i] = is_inside ? digit_of(keys[i], pass) : RADIX - 1;
        }
    }
}

CLKIT_INLINE void clear_counts(local ChunkSort* shared) {
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL_FOR_WARPS
    for (uint row = 0; row < COUNT_ROWS; ++row) {
#pragma unroll
        for (uint i = 0; i < DIGITS_PER_ITEM; ++i) {
            row_counts(row, shared)[own_digit(i)] = 0;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/// Replaces each count with the rank in the tile of the first such key. Sets `shifts` to what turns such a
/// rank into a position in the output, and moves `next` past the tile.
CLKIT_INLINE void scan_row_counts(uint next[DIGITS_PER_ITEM], local ChunkSort* shared, local uint* shifts) {
    uint own_total = 0;
#pragma unroll
    for (uint i = 0; i < DIGITS_PER_ITEM; ++i) {
        UNROLL_FOR_WARPS
        for (uint row = 0; row < COUNT_ROWS; ++row) {
            own_total += row_counts(row, shared)[own_digit(i)];
        }
    }
    uint total;
    uint running = group_exclusive_sum(own_total, &total, &shared->group_sum);
#pragma unroll
    for (uint i = 0; i < DIGITS_PER_ITEM; ++i) {
        const uint shift = next[i] - running;
        UNROLL_FOR_WARPS
        for (uint row = 0; row < COUNT_ROWS; ++row) {
            const uint count = row_counts(row, shared)[own_digit(i)];
            row_counts(row, shared)[own_digit(i)] = running;
            running += count;
        }
        shifts[own_digit(i)] = shift;
        next[i] = shift + running;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/// Leaves the keys in the stage in sorted order, and replaces each tag with where its key went.
CLKIT_INLINE void stage_keys(const KEY keys[ITEMS], uint tags[ITEMS], local ChunkSort* shared) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        tags[i] = tags[i] / RADIX + row_counts(own_row(), shared)[tags[i] % RADIX];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        shared->stage.keys[tags[i]] = keys[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/// Returns where the key of that rank in the tile lies in the output.
CLKIT_INLINE uint write_key(uint rank, local const KEY* stage, Pass pass, local const uint* shifts,
                            global KEY* output) {
    const KEY key = stage[rank];
    const uint place = shifts[digit_of(key, pass)] + rank;
    output[place] = key;
    return place;
}

CLKIT_INLINE void move_value_word(global const VALUE* input, uint first, uint length, uint word, Pass pass,
                                  const uint ranks[ITEMS], const uint places[ITEMS], local VALUE* stage,
                                  global VALUE* output) {
    const uint position = first + held_position(0);
    const uint stride = held_position(1) - held_position(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (length == TILE && !pass.numbers_values) {
        global const VALUE* own = input + (size_t)position * VALUE_WORDS + word;
#pragma unroll
        for (uint i = 0; i < ITEMS; ++i) {
            stage[ranks[i]] = own[i * stride * VALUE_WORDS];
        }
    } else {
#pragma unroll
        for (uint i = 0; i < ITEMS; ++i) {
            stage[ranks[i]] = value_word(input, min(position + i * stride, first + length - 1), word, pass);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_STRIPED(i, length, output[(size_t)places[i] * VALUE_WORDS + word] = stage[striped(i)])
}

/// `next` has where the chunk's first key goes, for each of this work-item's digits.
CLKIT_INLINE void scatter_chunk(Chunk chunk, uint next[DIGITS_PER_ITEM], local ChunkSort* shared,
                                local uint* shifts, PASS_PARAMETERS) {
    for (uint first = chunk.begin; first < chunk.end; first += TILE) {
        const uint length = tile_length(first, chunk.end);
        global const KEY* tile = VIEW(const KEY, keys_from, pass.keys_from) + first;
        KEY keys[ITEMS];
        uint ranks[ITEMS];
        load_tile(tile, length, pass, keys, ranks);
        const bool is_any_order = may_reorder(tile, length, 0, pass);
        clear_counts(shared);
        if (is_any_order) {
            rank_in_any_order(ranks, row_counts(own_row(), shared));
        } else {
            rank_in_order(ranks, row_counts(own_row(), shared));
        }
        scan_row_counts(next, shared, shifts);
        stage_keys(keys, ranks, shared);
        uint places[ITEMS];
        global KEY* output = VIEW(KEY, keys_to, pass.keys_to);
        FOR_STRIPED(i, length, places[i] = write_key(striped(i), shared->stage.keys, pass, shifts, output))
        for (int word = 0; word < VALUE_WORDS; ++word) {
            move_value_word(VIEW(const VALUE, values_from, pass.values_from), first, length, word, pass,
                            ranks, places, shared->stage.values, VIEW(VALUE, values_to, pass.values_to));
        }
    }
}
