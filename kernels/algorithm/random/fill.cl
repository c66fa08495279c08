// Random fills. A work-item makes one block of Philox, which CONVERT turns into the bits of four elements or
// of two. WORD is the unsigned integer with an element's size.
#include <clkit/random.cl>

#include "block/tile.cl"

#define PER_BLOCK (sizeof(uint4) / sizeof(WORD))

CLKIT_INLINE uint4 uniform_integers(uint4 bits) {
    return bits;
}

CLKIT_INLINE uint4 uniform_floats(uint4 bits) {
    return as_uint4(clkit_uniform(bits));
}

CLKIT_INLINE uint4 normal_floats(uint4 bits) {
    return as_uint4(clkit_normal(bits));
}

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

CLKIT_INLINE uint4 uniform_doubles(uint4 bits) {
    return as_uint4(convert_double2(as_ulong2(bits) >> (64 - DBL_MANT_DIG)) * (DBL_EPSILON / 2));
}
#endif

/// The destination starts `skipped` elements into the block `first_block`.
TILE_KERNEL void fill_random(global uchar* destination, ulong destination_offset, ulong count, ulong seed,
                             ulong first_block, uint skipped) {
    const union {
        uint4 whole;
        WORD elements[PER_BLOCK];
    } block = {CONVERT(clkit_random_bits(seed, first_block + get_global_id(0)))};
    global WORD* results = VIEW(WORD, destination, destination_offset);
    // Before the destination's start, this wraps around to beyond its end.
    const ulong first = (ulong)get_global_id(0) * PER_BLOCK - skipped;

    if (first < count && count - first >= PER_BLOCK && (size_t)(results + first) % sizeof(uint4) == 0) {
        *(global uint4*)(results + first) = block.whole;
        return;
    }
#pragma unroll
    for (uint i = 0; i < PER_BLOCK; ++i) {
        if (first + i < count) {
            results[first + i] = block.elements[i];
        }
    }
}
