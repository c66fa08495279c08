// Onesweep's decoupled look-back: how tiles tell later ones how many keys have each digit.
//
// A status word is either a tile's own count or, raised by PREFIX_BASE, the count up to and including the
// tile. Its top bit alternates from pass to pass, which marks the words of the last pass as stale without
// clearing.
#pragma once

#include "algorithm/sort/pass.cl"
#include "block/ptx.cl"

#define PREFIX_BASE (TILE + 1)

/// Words start as 0, which must be stale in the first pass.
CLKIT_INLINE uint pass_mark(Pass pass) {
    return ~pass.number << 31;
}

// `column` is a digit's word in the row of the first tile.

CLKIT_INLINE void publish_count(global uint* column, uint tile, uint count, Pass pass) {
    store_relaxed_uint(column + tile * RADIX, count ^ pass_mark(pass));
}

CLKIT_INLINE void publish_prefix(global uint* column, uint tile, uint prefix, Pass pass) {
    publish_count(column, tile, prefix + PREFIX_BASE, pass);
}

/// Negative while the word is stale. Before the first tile lies a prefix of 0.
CLKIT_INLINE int load_status(global const uint* column, int tile, Pass pass) {
    return tile < 0 ? PREFIX_BASE : as_int(load_relaxed_uint(column + tile * RADIX) ^ pass_mark(pass));
}

/// The count in all earlier tiles. Reading LOOK_BACK of them at once hides the time that each takes.
CLKIT_INLINE uint look_back(global const uint* column, uint tile, Pass pass) {
    uint sum = 0;
    for (int nearest = (int)tile - 1;; nearest -= LOOK_BACK) {
        int statuses[LOOK_BACK];
#pragma unroll
        for (int i = 0; i < LOOK_BACK; ++i) {
            statuses[i] = load_status(column, nearest - i, pass);
        }
#pragma unroll
        for (int i = 0; i < LOOK_BACK; ++i) {
            while (statuses[i] < 0) {
                statuses[i] = load_status(column, nearest - i, pass);
            }
            sum += statuses[i];
            if (statuses[i] >= PREFIX_BASE) {
                return sum - PREFIX_BASE;
            }
        }
    }
}
