// One flag for each position of a tile. A work-item keeps those of its ITEMS positions in the bits of a word.
#pragma once

#include "lanes.cl"

#define WORD_BITS 32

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

#if GROUP_SIZE == 1

/// Writes the positions of the `total` flags that are 1 to `list`. A CPU keeps its flags in bytes.
CLKIT_INLINE void list_flagged(const uchar* flags, uint length, uint total, local ushort* list) {
    const bool is_sparse = total < length / 32;
    const size_t stretch = is_sparse ? sizeof(ulong) : length;
    for (size_t first = 0; first < length; first += stretch) {
        if (is_sparse && first + stretch <= length && as_ulong(vload8(0, flags + first)) == 0) {
            continue;
        }
        // Writing every position, and keeping some, leaves no branch to guess.
#pragma unroll 4
        for (size_t i = first; i < min(first + stretch, (size_t)length); ++i) {
            *list = i;
            list += flags[i];
        }
    }
}

#elif ITEMS < WORD_BITS

#if HAS_FIXED_WARPS && GROUP_SIZE % WORD_BITS == 0

typedef struct {
    uint words[TILE / WORD_BITS + 1];
} FlagExchange;

CLKIT_INLINE void post_flags(const bool flags[ITEMS], local FlagExchange* shared) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        (shared->words + warp_id())[i * (GROUP_SIZE / WARP_SIZE)] = lanes_where(flags[i]);
    }
}

CLKIT_INLINE uint blocked_flags(local const FlagExchange* shared) {
    return FLAGS_FROM(shared->words, blocked(0)) & BITS_BELOW(ITEMS);
}

#else

typedef struct {
    uint words[GROUP_SIZE];
} FlagExchange;

CLKIT_INLINE void post_flags(const bool flags[ITEMS], local FlagExchange* shared) {
    uint own = 0;
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        own |= (uint)flags[i] << i;
    }
    shared->words[item_id()] = own;
}

CLKIT_INLINE uint blocked_flags(local const FlagExchange* shared) {
    uint own = 0;
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        own |= (shared->words[blocked(i) % GROUP_SIZE] >> blocked(i) / GROUP_SIZE & 1) << i;
    }
    return own;
}

#endif

/// Flags each striped position `i` below `length` for which `condition` holds. After a barrier,
/// blocked_flags() gives each work-item the flags of its blocked positions.
#define POST_FLAGS(i, length, condition, shared)                        \
    {                                                                   \
        bool posted[ITEMS];                                             \
        if ((length) == TILE) {                                         \
            _Pragma("unroll") for (uint i = 0; i < ITEMS; ++i) {        \
                posted[i] = (condition);                                \
            }                                                           \
            post_flags(posted, shared);                                 \
        } else {                                                        \
            _Pragma("unroll") for (uint i = 0; i < ITEMS; ++i) {        \
                posted[i] = is_striped_below(i, length) && (condition); \
            }                                                           \
            post_flags(posted, shared);                                 \
        }                                                               \
    }

/// Writes the blocked positions whose flag is set to `list`. The tile has `total` such flags.
CLKIT_INLINE void list_flagged(uint flags, uint total, local ushort* list) {
    const uint dense = TILE / 8;
    if (STOPS_EARLY && total < dense) {
        for (; flags != 0; flags &= flags - 1) {
            *list++ = blocked(first_flag(flags));
        }
        return;
    }
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        if ((flags & 1u << i) != 0) {
            *list = blocked(i);
            ++list;
        }
    }
}

#endif
