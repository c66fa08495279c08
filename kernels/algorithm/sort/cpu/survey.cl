// What one quick look at some keys shows. On keys that need sorting by their top bits, it ends at once.
#pragma once

#include "records.cl"

typedef struct {
    /// The keys agree in all but so many of their lowest bits. It is exact only if that saves a whole digit.
    uint differing_bits;
    uint is_in_order;
} Survey;

/// The keys between two decisions whether to go on, which the compiler makes vectors of.
#define SURVEY_STRETCH 256

CLKIT_INLINE bool are_identical(global const KEY* keys, size_t count) {
    KEY differing = 0;
    for (size_t i = 1; i < count; ++i) {
        differing |= keys[i] ^ keys[0];
    }
    return differing == 0;
}

/// There is at least one key. With `asks_only_order`, it ends at the first fall, and then saves no digit.
CLKIT_INLINE Survey survey_keys(global const KEY* keys, uint count, Pass pass, bool asks_only_order) {
    const KEY lower_digits = low_bits(sub_sat(pass.bit_count, (uint)RADIX_BITS));
    KEY differing = 0;
    KEY falls = 0;
    for (size_t first = 1; first < count && (falls == 0 || differing <= lower_digits);
         first += SURVEY_STRETCH) {
        const size_t end = min(first + SURVEY_STRETCH, (size_t)count);
        if (differing == 0 && are_identical(keys + first - 1, end - first + 1)) {
            continue;
        }
        for (size_t i = first; i < end; ++i) {
            const KEY before = compared_bits(keys[i - 1], pass);
            const KEY own = compared_bits(keys[i], pass);
            differing |= before ^ own;
            falls |= before > own;
        }
        differing = asks_only_order && falls != 0 ? ~(KEY)0 : differing;
    }
    const Survey survey = {differing <= lower_digits ? KEY_BITS - clz(differing) : pass.bit_count,
                           falls == 0};
    return survey;
}

/// Where the digit never falls, each count takes a binary search.
CLKIT_INLINE void count_rising_digits(global const KEY* keys, Span chunk, Pass pass, global uint* counts) {
    for (uint digit = 0; digit < RADIX; ++digit) {
        uint low = chunk.begin;
        for (uint high = chunk.end; low < high;) {
            const uint middle = low + (high - low) / 2;
            const bool is_past = digit_of(keys[middle], pass) > digit;
            low = is_past ? low : middle + 1;
            high = is_past ? middle : high;
        }
        counts[digit] = low - chunk.begin;
        chunk.begin = low;
    }
}
