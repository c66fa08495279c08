// A stable sort of at most one tile by one work-item. The destination may be the source.
#pragma once

#include "algorithm/sort/pass.cl"

/// Up to this many keys, comparing all pairs in vectors costs less than the counts of the digits.
#define MAX_COUNTED_KEYS 128
#define LANES 16

typedef CLKIT_DETAIL_JOIN(KEY, LANES) Keys;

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

/// Returns the half of `origins` that has the positions in their sorted order.
CLKIT_INLINE uint sort_by_all_digits(global const KEY* keys, uint count, Pass pass, ushort origins[2][TILE]) {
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
    return side;
}

/// A key's rank is the count of those that go before it. Each vector of keys meets every key once.
CLKIT_INLINE void sort_by_counting(global const KEY* keys, uint count, Pass pass, ushort* origins) {
    KEY bits[MAX_COUNTED_KEYS];
    for (uint i = 0; i < count; ++i) {
        bits[i] = compared_bits(keys[i], pass);
    }
    for (uint i = count; i % LANES != 0; ++i) {
        bits[i] = 0;
    }
    for (uint first = 0; first < count; first += LANES) {
        const Keys own = vload16(0, bits + first);
        const Keys positions = (KEY)first + (Keys)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        Keys ranks = 0;
        for (uint other = 0; other < count; ++other) {
            // Oclgrind takes a true lane for 255 when a comparison is added instead.
            ranks = select(ranks, ranks + 1,
                           (bits[other] < own) | ((bits[other] == own) & ((KEY)other < positions)));
        }
        KEY each[LANES];
        vstore16(ranks, 0, each);
        for (uint lane = 0; lane < min(count - first, (uint)LANES); ++lane) {
            origins[each[lane]] = first + lane;
        }
    }
}

/// Sorts the `count` records from `first`.
CLKIT_INLINE void sort_tile(uint first, uint count, PASS_PARAMETERS) {
    global const KEY* keys = VIEW(const KEY, keys_from, pass.keys_from) + first;
    ushort origins[2][TILE];
    uint side = 0;
    if (count <= MAX_COUNTED_KEYS) {
        sort_by_counting(keys, count, pass, origins[0]);
    } else {
        side = sort_by_all_digits(keys, count, pass, origins);
    }

    KEY held_keys[TILE];
    for (size_t i = 0; i < count; ++i) {
        held_keys[i] = keys[origins[side][i]];
    }
    for (size_t i = 0; i < count; ++i) {
        VIEW(KEY, keys_to, pass.keys_to)[first + i] = held_keys[i];
    }
    for (int word = 0; word < VALUE_WORDS; ++word) {
        VALUE held_words[TILE];
        for (size_t i = 0; i < count; ++i) {
            held_words[i] = value_word(VIEW(const VALUE, values_from, pass.values_from),
                                       first + origins[side][i], word, pass);
        }
        for (size_t i = 0; i < count; ++i) {
            VIEW(VALUE, values_to, pass.values_to)[(first + i) * VALUE_WORDS + word] = held_words[i];
        }
    }
}
