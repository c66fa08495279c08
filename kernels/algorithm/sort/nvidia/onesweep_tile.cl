// A tile in the registers of a group on NVIDIA's GPUs. Each warp holds a contiguous run of it, and each
// work-item looks after one digit.
#pragma once

#include "algorithm/sort/peers.cl"
#include "block/ptx.cl"

#define SUM uint
#include "block/group_sum.cl"

#if GROUP_SIZE != RADIX
#error "A group has one work-item for each digit"
#endif

#define WARPS (GROUP_SIZE / WARP_SIZE)

/// First each warp's counts of the digits, then the ranks for its next keys.
typedef uint WarpDigits[WARPS][RADIX];

/// The position in the unsorted tile of this work-item's first element. The others follow a warp apart.
CLKIT_INLINE uint first_position(void) {
    return warp_id() * WARP_SIZE * ITEMS + lane_id();
}

CLKIT_INLINE void load_keys(global const KEY* tile, uint length, KEY keys[ITEMS]) {
    global const KEY* own = tile + first_position();
    if (length == TILE) {
#pragma unroll
        for (int i = 0; i < ITEMS; ++i) {
            keys[i] = own[i * WARP_SIZE];
        }
    } else {
        const int left = length - first_position();
#pragma unroll
        for (int i = 0; i < ITEMS; ++i) {
            keys[i] = i * WARP_SIZE < left ? own[i * WARP_SIZE] : 0;
        }
    }
}

CLKIT_INLINE void prefetch_values(uint first, uint length, PASS_PARAMETERS) {
    if (VALUE_WORDS == 1 && !pass.numbers_values) {
        prefetch_elements(VIEW(const VALUE, values_from, pass.values_from) + first, sizeof(VALUE), length,
                          TILE);
    }
}

/// `input` is one word of the first value of all, and the tile starts at `first`.
CLKIT_INLINE void load_value_words(global const VALUE* input, uint first, uint length, Pass pass,
                                   VALUE words[ITEMS]) {
    const uint position = first + first_position();
    global const VALUE* own = input + (size_t)position * VALUE_WORDS;
    const int left = length - first_position();
    if (pass.numbers_values) {
#pragma unroll
        for (int i = 0; i < ITEMS; ++i) {
            words[i] = position + i * WARP_SIZE;
        }
    } else if (length == TILE) {
#pragma unroll
        for (int i = 0; i < ITEMS; ++i) {
            words[i] = own[i * WARP_SIZE * VALUE_WORDS];
        }
    } else {
#pragma unroll
        for (int i = 0; i < ITEMS; ++i) {
            words[i] = i * WARP_SIZE < left ? own[i * WARP_SIZE * VALUE_WORDS] : 0;
        }
    }
}

CLKIT_INLINE void clear_counts(local WarpDigits warp_digits) {
#pragma unroll
    for (uint warp = 0; warp < WARPS; ++warp) {
        warp_digits[warp][item_id()] = 0;
    }
}

/// The count of this work-item's digit in the tile.
CLKIT_INLINE uint add_up_counts(local WarpDigits warp_digits) {
    uint count = 0;
#pragma unroll
    for (uint warp = 0; warp < WARPS; ++warp) {
        count += warp_digits[warp][item_id()];
    }
    return count;
}

/// Turns the warps' counts into ranks. Returns where this work-item's digit starts in the sorted tile.
CLKIT_INLINE uint scan_warp_counts(uint count, local WarpDigits warp_digits, local GroupSum* group_sum) {
    uint total;
    const uint start = group_exclusive_sum(count, &total, group_sum);
    uint rank = start;
#pragma unroll
    for (uint warp = 0; warp < WARPS; ++warp) {
        const uint in_warp = warp_digits[warp][item_id()];
        warp_digits[warp][item_id()] = rank;
        rank += in_warp;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return start;
}
