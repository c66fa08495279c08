// What all sort kernels share: their arguments, and the digits of a key.
//
// KEY is uint or ulong, and holds the bits of a float or a double if FLOAT_KEYS is set. A value is
// VALUE_WORDS of the type VALUE; keys alone have 0 of them.
#pragma once

#include "algorithm/key_order.cl"

#define RADIX_BITS 8
#define RADIX (1 << RADIX_BITS)

/// The same as PassArguments on the host. Offsets are in bytes.
typedef struct {
    ulong keys_from;
    ulong keys_to;
    ulong values_from;
    ulong values_to;
    ulong counter;
    ulong workspace;
    ulong flip;  // The bits of a key to invert, for its sign and for a descending order.
    uint capacity;
    uint is_indirect;
    uint first_bit;
    uint bit_count;
    uint number;          // Of this pass, from 0.
    uint numbers_values;  // There are no values to read: each is the position of its key.
    uint is_order_lost;   // Nobody can tell if equal keys are swapped.
    uint padding;         // rusticl leaves unnamed padding at the end out of the size.
} Pass;

/// Every sort kernel has these parameters.
#define PASS_PARAMETERS                                                                    \
    global const uchar *keys_from, global uchar *keys_to, global const uchar *values_from, \
        global uchar *values_to, global const uchar *counter, global uchar *workspace, Pass pass

#define PASS_ARGUMENTS keys_from, keys_to, values_from, values_to, counter, workspace, pass

CLKIT_INLINE uint count_of(Pass pass, global const uchar* counter) {
    return pass.is_indirect ? min(*VIEW(const uint, counter, pass.counter), pass.capacity) : pass.capacity;
}

CLKIT_INLINE KEY low_bits(uint count) {
    return count == KEY_BITS ? ~(KEY)0 : ((KEY)1 << count) - 1;
}

/// All the bits that are compared, moved down to bit 0. Keys themselves are only ever moved.
CLKIT_INLINE KEY compared_bits(KEY key, Pass pass) {
    return ordered(key, pass.flip) >> pass.first_bit & low_bits(pass.bit_count);
}

/// The same where they are fewer than 32. Flipping last folds into one instruction with the mask.
CLKIT_INLINE uint digit_of(KEY key, Pass pass) {
    const uint flip = (uint)(pass.flip >> pass.first_bit);
    const uint mask = (1u << pass.bit_count) - 1;
    return ((uint)(ordered(key, 0) >> pass.first_bit) ^ flip) & mask;
}

#define CAN_LOSE_ORDER (VALUE_WORDS == 0 && !FLOAT_KEYS)

/// Whether a pass may swap the keys of a whole tile that have the same digit. They arrive sorted by the bits
/// from `lowest_bit` up to that digit, so it may if the tile's ends agree in those.
CLKIT_INLINE bool may_reorder(global const KEY* tile, uint length, uint lowest_bit, Pass pass) {
    return CAN_LOSE_ORDER && pass.is_order_lost && length == TILE &&
           ((tile[0] ^ tile[TILE - 1]) & low_bits(pass.first_bit)) >> lowest_bit == 0;
}

CLKIT_INLINE VALUE value_word(global const VALUE* values, uint position, uint word, Pass pass) {
    return pass.numbers_values ? (VALUE)position : values[(size_t)position * VALUE_WORDS + word];
}
