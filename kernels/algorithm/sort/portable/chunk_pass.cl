// Scattering the records of one group's chunk in a pass, for any GPU. It is done by
//
//   void scatter_chunk(Chunk, uint next[DIGITS_PER_ITEM], local ChunkSort*, local uint shifts[RADIX],
//   PASS_PARAMETERS)
//
// `next` has where the chunk's first key goes, for each of this work-item's digits.
#pragma once

#include "algorithm/sort/chunk_count.cl"
#include "block/lanes.cl"

#define DIGITS_PER_ITEM (RADIX / GROUP_SIZE)

CLKIT_INLINE uint own_digit(uint i) {
    return item_id() * DIGITS_PER_ITEM + i;
}

#if HAS_WARPS
#include "ballot_pass.cl"
#else
#include "tag_pass.cl"
#endif
