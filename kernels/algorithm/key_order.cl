// The order of the sort, in which -0.0 equals +0.0, and all NaNs are equal and come last.
#pragma once

#include "block/tile.cl"

#ifdef COMPARED
/// For numbers of the type COMPARED.
CLKIT_INLINE bool sorts_before(COMPARED a, COMPARED b) {
    return (a < b) | ((a == a) & (b != b));
}

CLKIT_INLINE bool keys_differ(COMPARED a, COMPARED b) {
    return (a != b) & ((a == a) | (b == b));
}

/// Whether an element of an input is the first of its run of equal keys. The very first element stands in for
/// its missing neighbour, so that no load needs a branch.
#define STARTS_RUN(name, first, index, is_very_first) \
    ((is_very_first) |                                \
     keys_differ(READ(name, (first) + (is_very_first), (long)(index)-1), READ(name, first, index)))
#define STRIPED_STARTS_RUN(name, first, i) \
    STARTS_RUN(name, first, striped(i), (i) == 0 && item_id() == 0 && (first) == 0)
#endif

#ifdef KEY
// KEY is uint or ulong, and holds the bits of a float or a double if FLOAT_KEYS is set.

#define KEY_BITS (8 * sizeof(KEY))
#define SIGN_BIT ((KEY)1 << (KEY_BITS - 1))
#define INFINITY_BITS ((KEY)(sizeof(KEY) == 4 ? 0x7F800000ul : 0x7FF0000000000000ul))

/// An unsigned integer that is less for a key that goes first. `flip` has the bits to invert, for a sign and
/// for a descending order.
CLKIT_INLINE KEY ordered(KEY key, ulong flip) {
#if FLOAT_KEYS && CLKIT_PTX_CAPABILITY
    if (sizeof(KEY) == sizeof(float)) {
        // On NVIDIA's GPUs, adding 0 turns -0.0 into +0.0 and every NaN into the greatest one.
        uint bits = (uint)key;
        __asm__("add.rn.f32 %0, %0, 0f00000000;" : "+r"(bits));
        return bits ^ ((int)bits >> 31 | SIGN_BIT) ^ (KEY)flip;
    }
#endif
#if FLOAT_KEYS
    // -0.0 is not above SIGN_BIT, so it ends up as +0.0 does.
    const KEY number = key > SIGN_BIT ? ~key : key | SIGN_BIT;
    key = (key & ~SIGN_BIT) > INFINITY_BITS ? ~(KEY)0 : number;
#endif
    return key ^ (KEY)flip;
}
#endif
