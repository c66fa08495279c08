// The elements among which the first of a sort are sought: the whole input, or some of its blocks.
//
// If each block is ranked by its first element in the sort, the k first elements lie in the k first blocks.
// For a small k, the input is therefore read once, and all further work is on those blocks.
#pragma once

#include "algorithm/input.cl"
#include "algorithm/key_order.cl"

/// BITS is the unsigned integer with the size of an element, and `flip` is for ordered().
#define KEY_AT(first, index) ordered(CLKIT_DETAIL_JOIN(as_, BITS)(READ(input, first, index)), flip)

/// With IN_BLOCKS, `blocks` lists `wanted` blocks of BLOCK_LENGTH elements, in their order.
#define CANDIDATE_PARAMETERS \
    PARAMETERS(input), LENGTH_PARAMETERS(count), ulong flip, uint wanted, global const uchar *blocks
#define CANDIDATE_ARGUMENTS \
    ARGUMENTS(input), count_capacity, count_counter, count_counter_offset, flip, wanted, blocks

CLKIT_INLINE uint position_of(global const uchar* blocks, ulong candidate) {
    return IN_BLOCKS ? VIEW(const uint, blocks, 0)[candidate / BLOCK_LENGTH] * BLOCK_LENGTH +
                           candidate % BLOCK_LENGTH
                     : candidate;
}

/// Blocks past the input's end are listed only if all others are, and only the last real one is not whole.
CLKIT_INLINE ulong candidate_count(CANDIDATE_PARAMETERS) {
    const ulong count = LENGTH(count);
    if (!IN_BLOCKS || count <= (ulong)(wanted - 1) * BLOCK_LENGTH) {
        return count;
    }
    const ulong last = (ulong)(wanted - 1) * BLOCK_LENGTH;
    return last + min(count - position_of(blocks, last), (ulong)BLOCK_LENGTH);
}

#if IN_BLOCKS
#define CANDIDATE_KEY(first, index) KEY_AT(position_of(blocks, (first) + (index)), 0)
#else
#define CANDIDATE_KEY(first, index) KEY_AT(first, index)
#endif
