// How the MSD bucket path divides the keys: a window of their compared bits is cut into equal buckets, whose
// numbers have a few digits. A key outside the window counts as its nearer end.
#pragma once

#include "algorithm/sort/pass.cl"

/// Narrow keys that leave part of their range empty have few passes to save, and clamping them costs as much.
#define MAY_CLAMP (KEY_BITS > 32)

/// Of compared bits, with both ends.
typedef struct {
    KEY least;
    KEY greatest;
} KeyRange;

typedef struct {
    uint digits;       // Of a bucket's number. 0 in a sort without buckets.
    uint bucket_bits;  // Those in which the keys of a bucket differ.
    KeyRange window;   // Whole buckets.
} Bucketing;

/// Otherwise a bucket's number is simply the top bits of its keys.
CLKIT_INLINE bool is_clamped(Bucketing bucketing, Pass pass) {
    return MAY_CLAMP && bucketing.digits != 0 &&
           bucketing.window.greatest - bucketing.window.least != low_bits(pass.bit_count);
}

CLKIT_INLINE KEY within_window(KEY bits, KeyRange window) {
    return MAY_CLAMP ? clamp(bits, window.least, window.greatest) : bits;
}

CLKIT_INLINE uint bucket_number(KEY bits, Bucketing bucketing) {
    return (uint)((within_window(bits, bucketing.window) - bucketing.window.least) >> bucketing.bucket_bits);
}

/// All that a key may be in the same bucket as `bits`.
CLKIT_INLINE KeyRange bucket_around(KEY bits, Bucketing bucketing, Pass pass) {
    const KEY least = within_window(bits, bucketing.window) & ~low_bits(bucketing.bucket_bits);
    const KEY greatest = least | low_bits(bucketing.bucket_bits);
    return (KeyRange){least == bucketing.window.least ? 0 : least,
                      greatest == bucketing.window.greatest ? low_bits(pass.bit_count) : greatest};
}

/// Such a bucket needs no sorting, however large it is.
CLKIT_INLINE bool is_one_value(KeyRange bucket) {
    return bucket.least == bucket.greatest;
}

/// What the passes sort by: the bits of `pass`, or the number of the bucket that those are clamped into.
typedef struct {
    bool is_clamped;
    Pass pass;
    Bucketing bucketing;
} Swept;

/// `whole` has all the compared bits.
CLKIT_INLINE Swept swept_in(Pass whole, Bucketing bucketing) {
    Swept swept = {is_clamped(bucketing, whole), whole, bucketing};
    if (!swept.is_clamped) {
        swept.pass.first_bit += bucketing.bucket_bits;
        swept.pass.bit_count -= bucketing.bucket_bits;
    }
    return swept;
}

// These two take `swept.is_clamped` by itself, so that a constant can keep the choice out of a loop.

CLKIT_INLINE KEY swept_bits(KEY key, bool is_clamped, Swept swept) {
    const KEY bits = compared_bits(key, swept.pass);
    return is_clamped ? bucket_number(bits, swept.bucketing) : bits;
}

/// After only_digit().
CLKIT_INLINE uint swept_digit(KEY key, bool is_clamped, Swept swept) {
    return is_clamped ? (uint)swept_bits(key, true, swept) % RADIX : digit_of(key, swept.pass);
}

CLKIT_INLINE Swept only_digit(Swept swept, uint digit) {
    const uint lower_bits = digit * RADIX_BITS;
    if (swept.is_clamped) {
        swept.bucketing.bucket_bits += lower_bits;
    } else {
        swept.pass.first_bit += lower_bits;
        swept.pass.bit_count = min(sub_sat(swept.pass.bit_count, lower_bits), (uint)RADIX_BITS);
    }
    return swept;
}
