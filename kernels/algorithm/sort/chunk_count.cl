// Counting the digits in one group's chunk of the keys, on a GPU.
#pragma once

#include "pass.cl"

typedef struct {
    uint begin;
    uint end;
} Chunk;

/// Neighbouring work-items count in different copies, so that equal keys do not all meet in one atomic.
#define COUNT_COPIES 4

typedef uint DigitCounts[RADIX][COUNT_COPIES];

CLKIT_INLINE void count_chunk(global const KEY* keys, Chunk chunk, Pass pass, local DigitCounts counts) {
    for (uint digit = item_id(); digit < RADIX; digit += GROUP_SIZE) {
        for (uint copy = 0; copy < COUNT_COPIES; ++copy) {
            counts[digit][copy] = 0;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint first = chunk.begin; first < chunk.end; first += TILE) {
        KEY held[ITEMS];
#pragma unroll
        for (uint i = 0; i < ITEMS; ++i) {
            held[i] = keys[min(first + striped(i), chunk.end - 1)];
        }
#pragma unroll
        for (uint i = 0; i < ITEMS; ++i) {
            if (first + striped(i) < chunk.end) {
                atomic_inc(&counts[digit_of(held[i], pass)][item_id() % COUNT_COPIES]);
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

CLKIT_INLINE uint sum_of_copies(local DigitCounts counts, uint digit) {
    uint sum = 0;
    for (uint copy = 0; copy < COUNT_COPIES; ++copy) {
        sum += counts[digit][copy];
    }
    return sum;
}
