// chunk_pass.cl for a GPU with warps of any width. Each warp ranks a stretch of the tile with ballots, by all
// bits of the digit at once, so a record passes through local memory only once.
#pragma once

#include "algorithm/sort/pass.cl"

#define SUM uint
#include "block/group_sum.cl"

/// Warps count their digits in rows. Where they are narrower than this, neighbours take turns on one row.
#define ITEMS_PER_ROW (HAS_FIXED_WARPS ? CLKIT_WARP_WIDTH : 16)
#define COUNT_ROWS ((GROUP_SIZE + ITEMS_PER_ROW - 1) / ITEMS_PER_ROW)
#define TURNS ((WARP_COUNT + COUNT_ROWS - 1) / COUNT_ROWS)

typedef struct {
    ushort counts[COUNT_ROWS][RADIX];
    union {
        KEY keys[TILE];
        VALUE values[TILE];
    } stage;
    GroupSum group_sum;
} ChunkSort;

/// The position in the tile of a work-item's record `i`. A warp holds consecutive ones, lane by lane.
CLKIT_INLINE uint warp_striped(uint i) {
    return warp_id() * WARP_SIZE * ITEMS + i * OWN_WARP_SIZE + lane_id();
}

/// The positions past the end get the last digit, after which they stay last.
CLKIT_INLINE uint held_digit(const KEY keys[ITEMS], uint i, uint length, Pass pass) {
    return warp_striped(i) < length ? digit_of(keys[i], pass) : RADIX - 1;
}

CLKIT_INLINE void clear_counts(local ChunkSort* shared) {
    UNROLL_FOR_WARPS
    for (uint row = 0; row < COUNT_ROWS; ++row) {
#pragma unroll
        for (uint i = 0; i < DIGITS_PER_ITEM; ++i) {
            shared->counts[row][own_digit(i)] = 0;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

CLKIT_INLINE LaneSet lanes_with(uint digit) {
    LaneSet lanes = lanes_where(true);
    UNROLL_FOR_WARPS
    for (uint bit = 0; bit < RADIX_BITS; ++bit) {
        const bool is_set = (digit >> bit & 1) != 0;
        lanes &= lanes_where(is_set) ^ (is_set ? 0u : UINT_MAX);
    }
    return lanes;
}

/// For the whole warp. Lanes with one digit take consecutive ranks, and the first of them updates its count.
CLKIT_INLINE uint take_rank(uint digit, local ushort* counts) {
    const LaneSet peers = lanes_with(digit);
    const uint earlier_peers = count_earlier_lanes(peers);
    const uint count = counts[digit];
    warp_barrier();
    if (earlier_peers == 0) {
        counts[digit] = count + count_lanes(peers);
    }
    warp_barrier();
    return count + earlier_peers;
}

/// Gives each key its rank among those of its row that have its digit.
CLKIT_INLINE void rank_in_rows(const KEY keys[ITEMS], uint length, Pass pass, uint ranks[ITEMS],
                               local ChunkSort* shared) {
    for (uint turn = 0; turn < TURNS; ++turn) {
        if (warp_id() % TURNS == turn) {
#pragma unroll
            for (uint i = 0; i < ITEMS; ++i) {
                ranks[i] = take_rank(held_digit(keys, i, length, pass), shared->counts[warp_id() / TURNS]);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

/// Replaces each count with the rank in the tile of the first such key. Sets `shifts` to what turns such a
/// rank into a position in the output, and moves `next` past the tile.
CLKIT_INLINE void scan_row_counts(uint next[DIGITS_PER_ITEM], local ChunkSort* shared, local uint* shifts) {
    uint own_total = 0;
#pragma unroll
    for (uint i = 0; i < DIGITS_PER_ITEM; ++i) {
        UNROLL_FOR_WARPS
        for (uint row = 0; row < COUNT_ROWS; ++row) {
            own_total += shared->counts[row][own_digit(i)];
        }
    }
    uint total;
    uint running = group_exclusive_sum(own_total, &total, &shared->group_sum);
#pragma unroll
    for (uint i = 0; i < DIGITS_PER_ITEM; ++i) {
        const uint shift = next[i] - running;
        UNROLL_FOR_WARPS
        for (uint row = 0; row < COUNT_ROWS; ++row) {
            const uint count = shared->counts[row][own_digit(i)];
            shared->counts[row][own_digit(i)] = running;
            running += count;
        }
        shifts[own_digit(i)] = shift;
        next[i] = shift + running;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/// Leaves the keys in the stage in sorted order, and in `ranks` where each went.
CLKIT_INLINE void stage_keys(const KEY keys[ITEMS], uint length, Pass pass, uint ranks[ITEMS],
                             local ChunkSort* shared) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        ranks[i] += shared->counts[warp_id() / TURNS][held_digit(keys, i, length, pass)];
        shared->stage.keys[ranks[i]] = keys[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/// Sets `places` to where this work-item's striped ranks lie in the output.
CLKIT_INLINE void write_keys(local const KEY* stage, uint length, Pass pass, local const uint* shifts,
                             uint places[ITEMS], global KEY* output) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        const KEY key = stage[striped(i)];
        places[i] = shifts[digit_of(key, pass)] + striped(i);
        if (is_striped_below(i, length)) {
            output[places[i]] = key;
        }
    }
}

CLKIT_INLINE void move_value_word(global const VALUE* input, uint first, uint length, uint word, Pass pass,
                                  const uint ranks[ITEMS], const uint places[ITEMS], local VALUE* stage,
                                  global VALUE* output) {
    VALUE held[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        held[i] = value_word(input, first + min(warp_striped(i), length - 1), word, pass);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        stage[ranks[i]] = held[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        if (is_striped_below(i, length)) {
            output[(size_t)places[i] * VALUE_WORDS + word] = stage[striped(i)];
        }
    }
}

CLKIT_INLINE void scatter_chunk(Chunk chunk, uint next[DIGITS_PER_ITEM], local ChunkSort* shared,
                                local uint* shifts, PASS_PARAMETERS) {
    for (uint first = chunk.begin; first < chunk.end; first += TILE) {
        const uint length = tile_length(first, chunk.end);
        KEY keys[ITEMS];
#pragma unroll
        for (uint i = 0; i < ITEMS; ++i) {
            keys[i] = (VIEW(const KEY, keys_from, pass.keys_from) + first)[min(warp_striped(i), length - 1)];
        }
        clear_counts(shared);
        uint ranks[ITEMS];
        rank_in_rows(keys, length, pass, ranks, shared);
        scan_row_counts(next, shared, shifts);
        stage_keys(keys, length, pass, ranks, shared);
        uint places[ITEMS];
        write_keys(shared->stage.keys, length, pass, shifts, places, VIEW(KEY, keys_to, pass.keys_to));
        for (int word = 0; word < VALUE_WORDS; ++word) {
            move_value_word(VIEW(const VALUE, values_from, pass.values_from), first, length, word, pass,
                            ranks, places, shared->stage.values, VIEW(VALUE, values_to, pass.values_to));
        }
    }
}
