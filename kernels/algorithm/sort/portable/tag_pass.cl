// chunk_pass.cl for a GPU without warps: each tile is sorted as tags, and its records follow those.
#pragma once

#include "tile_sort.cl"

typedef TileSort ChunkSort;

CLKIT_INLINE void load_and_tag(global const KEY* tile, uint length, Pass pass, KEY keys[ITEMS],
                               local uint* tags) {
    const int left = length - item_id();
#pragma unroll
    for (int i = 0; i < ITEMS; ++i) {
        keys[i] = i * GROUP_SIZE < left ? (tile + item_id())[i * GROUP_SIZE] : 0;
    }
#pragma unroll
    for (int i = 0; i < ITEMS; ++i) {
        const uint digit = i * GROUP_SIZE < left ? digit_of(keys[i], pass) : PADDING_BITS;
        (tags + item_id())[i * GROUP_SIZE] = make_tag(digit, striped(i));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/// How many of the sorted tags have a smaller digit, by a binary search without branches.
CLKIT_INLINE uint start_of_run(local const uint* sorted, uint digit) {
    const uint least = make_tag(digit, 0);
    uint start = 0;
#pragma unroll
    for (uint left = TILE; left > 1; left -= left / 2) {
        start += sorted[start + left / 2] < least ? left / 2 : 0;
    }
    return start + (sorted[start] < least);
}

/// Sets `shifts` to what turns a rank in the sorted tile into a position in the output, and moves `next` past
/// the tile.
CLKIT_INLINE void find_run_shifts(local const uint* sorted, uint next[DIGITS_PER_ITEM], local uint* shifts) {
    uint start = start_of_run(sorted, own_digit(0));
#pragma unroll
    for (uint i = 0; i < DIGITS_PER_ITEM; ++i) {
        const uint end = start_of_run(sorted, own_digit(i) + 1);
        shifts[own_digit(i)] = next[i] - start;
        next[i] += end - start;
        start = end;
    }
}

/// Frees the stage for keys and values. Without `volatile`, PoCL 7 repeats these loads after the barrier.
CLKIT_INLINE void take_tags(volatile local const uint* sorted, uint tags[ITEMS]) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        tags[i] = (sorted + item_id())[i * GROUP_SIZE];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

CLKIT_INLINE void scatter_keys(const KEY keys[ITEMS], const uint tags[ITEMS], local const uint* shifts,
                               local KEY* stage, global KEY* output) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        (stage + item_id())[i * GROUP_SIZE] = keys[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        if (bits_of(tags[i]) != PADDING_BITS) {
            output[shifts[bits_of(tags[i])] + striped(i)] = stage[origin_of(tags[i])];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

CLKIT_INLINE void scatter_value_word(global const VALUE* input, uint first, uint word, Pass pass,
                                     const uint tags[ITEMS], uint length, local const uint* shifts,
                                     local VALUE* stage, global VALUE* output) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        stage[striped(i)] = value_word(input, first + min(striped(i), length - 1), word, pass);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        if (bits_of(tags[i]) != PADDING_BITS) {
            const size_t position = shifts[bits_of(tags[i])] + striped(i);
            output[position * VALUE_WORDS + word] = stage[origin_of(tags[i])];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

CLKIT_INLINE void scatter_chunk(Chunk chunk, uint next[DIGITS_PER_ITEM], local ChunkSort* shared,
                                local uint* shifts, PASS_PARAMETERS) {
    for (uint first = chunk.begin; first < chunk.end; first += TILE) {
        const uint length = tile_length(first, chunk.end);
        KEY keys[ITEMS];
        load_and_tag(VIEW(const KEY, keys_from, pass.keys_from) + first, length, pass, keys,
                     shared->stage.tags);
        for (uint bit = 0; bit < RADIX_BITS; bit += NIBBLE_BITS) {
            sort_by_nibble(bit, shared);
        }
        find_run_shifts(shared->stage.tags, next, shifts);
        uint tags[ITEMS];
        take_tags(shared->stage.tags, tags);
        scatter_keys(keys, tags, shifts, shared->stage.keys, VIEW(KEY, keys_to, pass.keys_to));
        for (int word = 0; word < VALUE_WORDS; ++word) {
            scatter_value_word(VIEW(const VALUE, values_from, pass.values_from), first, word, pass, tags,
                               length, shifts, shared->stage.values, VIEW(VALUE, values_to, pass.values_to));
        }
    }
}
