// One flag for each position of a tile. A work-item keeps those of its ITEMS positions in the bits of a word.
#pragma once

#include "tile.cl"

#define WORD_BITS 32
#if ITEMS >= WORD_BITS && GROUP_SIZE > 1
#error "A work-item's flags do not fit a word"
#endif

/// The bits below `count`, which is at most WORD_BITS.
#define BITS_BELOW(count) ((uint)((1ul << (count)) - 1))

/// The WORD_BITS flags from `position` on, in an array of words that has one to spare.
#define FLAGS_FROM(words, position)                                                           \
    ((uint)(upsample((words)[(position) / WORD_BITS + 1], (words)[(position) / WORD_BITS]) >> \
            (position) % WORD_BITS))

/// These take flags of which at least one is set.
CLKIT_INLINE uint first_flag(uint flags) {
    return popcount(~flags & (flags - 1));
}

CLKIT_INLINE uint last_flag(uint flags) {
    return WORD_BITS - 1 - clz(flags);
}

#if GROUP_SIZE > 1

#if CLKIT_PTX_CAPABILITY
#include "ptx.cl"

typedef struct {
    uint words[TILE / WORD_BITS + 1];
} FlagExchange;

/// Turns the flags of a work-item's striped positions into those of its blocked ones. It has a barrier.
CLKIT_INLINE uint blocked_flags(uint flags, local FlagExchange* shared) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        shared->words[i * (GROUP_SIZE / WARP_SIZE) + warp_id()] = clkit_ballot(OWN_WARP, flags >> i & 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return FLAGS_FROM(shared->words, blocked(0)) & BITS_BELOW(ITEMS);
}

#else

typedef struct {
    uint words[GROUP_SIZE];
} FlagExchange;

CLKIT_INLINE uint blocked_flags(uint flags, local FlagExchange* shared) {
    shared->words[item_id()] = flags;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint own = 0;
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        own |= (shared->words[blocked(i) % GROUP_SIZE] >> blocked(i) / GROUP_SIZE & 1) << i;
    }
    return own;
}

#endif

/// Appends the blocked positions whose flag is set to a list, in which `next` is free.
CLKIT_INLINE void list_flagged(uint flags, uint next, local ushort* list) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        if (flags >> i & 1) {
            list[next++] = blocked(i);
        }
    }
}

#endif
