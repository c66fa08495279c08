// A whole sort of at most one tile by one work-item. The destination may be the source.
#include "algorithm/sort/pass.cl"

/// Sorts positions by one digit of their keys.
CLKIT_INLINE void sort_by_digit(global const KEY* keys, uint count, Pass digit, const ushort* from,
                                ushort* to) {
    uint next[RADIX] = {0};
    for (uint i = 0; i < count; ++i) {
        ++next[digit_of(keys[i], digit)];
    }
    for (uint i = 0, start = 0; i < RADIX; ++i) {
        const uint length = next[i];
        next[i] = start;
        start += length;
    }
    for (uint i = 0; i < count; ++i) {
        to[next[digit_of(keys[from[i]], digit)]++] = from[i];
    }
}

TILE_KERNEL void sort_one_tile(PASS_PARAMETERS) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    const uint count = count_of(pass, counter);
    global const KEY* keys = VIEW(const KEY, keys_from, pass.keys_from);
    global const VALUE* values = VIEW(const VALUE, values_from, pass.values_from);

    ushort origins[2][TILE];
    uint side = 0;
    for (uint i = 0; i < count; ++i) {
        origins[side][i] = i;
    }
    for (uint bit = 0; bit < pass.bit_count; bit += RADIX_BITS, side ^= 1) {
        Pass digit = pass;
        digit.first_bit += bit;
        digit.bit_count = min(pass.bit_count - bit, (uint)RADIX_BITS);
        sort_by_digit(keys, count, digit, origins[side], origins[side ^ 1]);
    }

    KEY held_keys[TILE];
    for (uint i = 0; i < count; ++i) {
        held_keys[i] = keys[origins[side][i]];
    }
    for (uint i = 0; i < count; ++i) {
        VIEW(KEY, keys_to, pass.keys_to)[i] = held_keys[i];
    }
    for (int word = 0; word < VALUE_WORDS; ++word) {
        VALUE held_words[TILE];
        for (uint i = 0; i < count; ++i) {
            held_words[i] = value_word(values, origins[side][i], word, pass);
        }
        for (uint i = 0; i < count; ++i) {
            VIEW(VALUE, values_to, pass.values_to)[i * VALUE_WORDS + word] = held_words[i];
        }
    }
}
