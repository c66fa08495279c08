// Sorting a bucket that fits in the cache, from its lowest digit up.
#pragma once

#include "survey.cl"

/// Long buckets have wider digits and so fewer moves. In short ones, the many counts would cost more.
#define WIDE_BITS 12
#define MIN_WIDE_LENGTH (2 << WIDE_BITS)

/// The keys of a bucket agree in at least their highest RADIX_BITS.
#define MAX_DIGITS(width) ((KEY_BITS - RADIX_BITS + (width)-1) / (width))

CLKIT_INLINE uint digits_in(Pass pass, uint width) {
    return (pass.bit_count + width - 1) / width;
}

/// `counts` gets a row for each digit of `width` bits.
CLKIT_INLINE void count_all_digits(global const KEY* keys, uint count, Pass pass, uint width, uint* counts) {
    const uint digits = digits_in(pass, width);
    for (uint i = 0; i < digits << width; ++i) {
        counts[i] = 0;
    }
#pragma unroll 4
    for (size_t i = 0; i < count; ++i) {
        const KEY bits = compared_bits(keys[i], pass);
#pragma unroll
        for (uint row = 0; row < MAX_DIGITS(width); ++row) {
            if (row < digits) {
                ++counts[(row << width) + (size_t)(bits >> (row * width) & ((1 << width) - 1))];
            }
        }
    }
}

CLKIT_INLINE void counts_to_starts(uint* counts, uint size) {
    for (uint digit = 0, start = 0; digit < size; ++digit) {
        const uint length = counts[digit];
        counts[digit] = start;
        start += length;
    }
}

/// Returns the side that has the result.
CLKIT_INLINE Side sort_by_digits(Side from, Side to, uint count, Pass pass, uint width, uint* counts) {
    // Only counting gains from a constant width.
    if (width == WIDE_BITS) {
        count_all_digits(from.keys, count, pass, WIDE_BITS, counts);
    } else {
        count_all_digits(from.keys, count, pass, RADIX_BITS, counts);
    }
    // Brings the other side into the cache, faster than the scattered writes of a move would.
    copy_records(from, to, count);
    for (uint row = 0; row < digits_in(pass, width); ++row, counts += 1 << width) {
        Pass digit = pass;
        digit.first_bit += row * width;
        digit.bit_count = min(pass.bit_count - row * width, width);
        if (counts[digit_of(from.keys[0], digit)] != count) {
            counts_to_starts(counts, 1 << digit.bit_count);
            move_by_digit(from, to, (Span){0, count}, digit, counts);
            const Side emptied = from;
            from = to;
            to = emptied;
        }
    }
    return from;
}

/// With `changes_side`, the result is on the side `to`.
CLKIT_INLINE void finish(Side from, Side to, uint count, Pass pass, bool changes_side) {
    pass.numbers_values = false;
    const Side result = changes_side ? to : from;
    const Survey survey =
        pass.bit_count == 0 ? (Survey){0, true} : survey_keys(from.keys, count, pass, false);
    if (!survey.is_in_order) {
        pass.bit_count = survey.differing_bits;
        uint counts[MAX_DIGITS(WIDE_BITS) << WIDE_BITS];
        const bool is_wide =
            count >= MIN_WIDE_LENGTH && digits_in(pass, WIDE_BITS) < digits_in(pass, RADIX_BITS);
        from = sort_by_digits(from, to, count, pass, is_wide ? WIDE_BITS : RADIX_BITS, counts);
    }
    if (from.keys != result.keys) {
        copy_records(from, result, count);
    }
}
