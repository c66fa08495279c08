// The bin of a sample, which is floor((sample - low) * count / (high - low)) with no rounding. A sample that
// lies less than half its last digit below an edge is that edge in its type, and counts as on it.
//
// REAL is float or double, and has REAL_BITS. Samples come in vectors of SAMPLE_LANES, or one by one if that
// is not defined. The host chooses BIN_METHOD, which is one of the values of BinMethod in bin_scale.hpp.
#pragma once

#include <clkit/detail/common.cl>

#define BINS_BY_PRODUCT 0
#define BINS_BY_FMA 1
#define BINS_BY_ESTIMATE 2

#if REAL_BITS == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL_WORD long
#define FRACTION_BITS (DBL_MANT_DIG - 1)
#else
#define REAL_WORD int
#define FRACTION_BITS (FLT_MANT_DIG - 1)
#endif

#ifdef SAMPLE_LANES
#define EACH_LANE(name) CLKIT_DETAIL_JOIN(name, SAMPLE_LANES)
#else
#define EACH_LANE(name) name
#endif
typedef EACH_LANE(REAL) Reals;
typedef EACH_LANE(REAL_WORD) RealWords;
typedef EACH_LANE(int) BinIndices;
#define TO_REALS EACH_LANE(CLKIT_DETAIL_JOIN(convert_, REAL))
#define AS_REALS EACH_LANE(CLKIT_DETAIL_JOIN(as_, REAL))
#define AS_WORDS EACH_LANE(CLKIT_DETAIL_JOIN(as_, REAL_WORD))
#define MAGNITUDE_MASK ((REAL_WORD)(ULONG_MAX >> (65 - REAL_BITS)))

/// See the host's struct of this name. Each lane has its own range.
typedef struct {
    Reals low;
    Reals high;
    Reals least_per_unit;
    Reals most_per_unit;
    REAL slack;
    int count;
} BinScale;

/// `multiple` times 2 to the power of `exponent`, in units of the least subnormal.
typedef struct {
    long multiple;
    int exponent;
} Term;

/// A significand is cut into parts of this many bits, whose products with a count of bins fit a long.
#define PART_BITS 27
#define PARTS (FRACTION_BITS / PART_BITS + 1)
#define TERMS (3 * PARTS)

CLKIT_INLINE Term part_of_product(REAL number, int factor, int part) {
    const REAL_WORD bits = CLKIT_DETAIL_JOIN(as_, REAL_WORD)(number);
    const REAL_WORD magnitude = bits & MAGNITUDE_MASK;
    const int exponent = max((int)(magnitude >> FRACTION_BITS) - 1, 0);
    const REAL_WORD significand = magnitude - ((REAL_WORD)exponent << FRACTION_BITS);
    const int digits = (int)(significand >> (part * PART_BITS)) & ((1 << PART_BITS) - 1);
    const Term term = {(long)digits * (bits < 0 ? -factor : factor), exponent + part * PART_BITS};
    return term;
}

/// Whether the sum of the terms is negative. They are added from the least exponent up. Each shift rounds the
/// sum down, which cannot change the answer.
CLKIT_INLINE bool is_negative(Term* terms) {
#pragma unroll
    for (int round = 0; round < TERMS; ++round) {
#pragma unroll
        for (int n = round % 2; n + 1 < TERMS; n += 2) {
            const Term left = terms[n];
            const Term right = terms[n + 1];
            const bool swaps = left.exponent > right.exponent;
            terms[n].multiple = swaps ? right.multiple : left.multiple;
            terms[n].exponent = min(left.exponent, right.exponent);
            terms[n + 1].multiple = swaps ? left.multiple : right.multiple;
            terms[n + 1].exponent = max(left.exponent, right.exponent);
        }
    }
    const int widest_shift = 63;
    long sum = terms[0].multiple;
#pragma unroll
    for (int n = 1; n < TERMS; ++n) {
        sum = (sum >> min(terms[n].exponent - terms[n - 1].exponent, widest_shift)) + terms[n].multiple;
    }
    return sum < 0;
}

/// One lane of a BinScale.
typedef struct {
    REAL low;
    REAL high;
    int count;
    bool rounds_edges;
} ExactScale;

/// Compares sample * count with low * (count - edge) + high * edge, in integers. Both sides are doubled, so
/// that half a digit is whole.
CLKIT_INLINE bool reaches_edge(REAL sample, int edge, ExactScale scale) {
    // A sample reaches an edge that it equals, but not one that is just half a digit above it.
    const int factor = scale.rounds_edges ? -2 : 2;
    Term terms[TERMS];
#pragma unroll
    for (int part = 0; part < PARTS; ++part) {
        terms[part] = part_of_product(sample, factor * scale.count, part);
        terms[PARTS + part] = part_of_product(scale.low, factor * (edge - scale.count), part);
        terms[2 * PARTS + part] = part_of_product(scale.high, factor * -edge, part);
    }
    terms[0].multiple -= scale.rounds_edges ? scale.count : 0;
    return is_negative(terms) == scale.rounds_edges;
}

/// The sample's bin, which is known to be from `first` to `last`.
CLKIT_INLINE int search_bins(REAL sample, int first, int last, ExactScale scale) {
    while (first < last) {
        const int middle = (first + last + 1) / 2;
        const bool is_reached = reaches_edge(sample, middle, scale);
        first = is_reached ? middle : first;
        last = is_reached ? last : middle - 1;
    }
    return first;
}

CLKIT_INLINE BinIndices search_each_lane(Reals samples, BinIndices first, BinIndices last, BinScale scale) {
#ifdef SAMPLE_LANES
    if (!any(first != last)) {
        return first;
    }
    union {
        Reals all;
        REAL lane[SAMPLE_LANES];
    } each = {samples}, lows = {scale.low}, highs = {scale.high};
    union {
        BinIndices all;
        int lane[SAMPLE_LANES];
    } found = {first}, lasts = {last};
#pragma unroll 4
    for (int n = 0; n < SAMPLE_LANES; ++n) {
        const ExactScale exact = {lows.lane[n], highs.lane[n], scale.count, scale.slack > 0};
        found.lane[n] = search_bins(each.lane[n], found.lane[n], lasts.lane[n], exact);
    }
    return found.all;
#else
    const ExactScale exact = {scale.low, scale.high, scale.count, scale.slack > 0};
    return search_bins(samples, first, last, exact);
#endif
}

/// Only the last operation on the way to `excess` rounds, and not at all near the edge.
CLKIT_INLINE BinIndices is_below_edge(Reals samples, BinIndices edges, BinScale scale) {
    const REAL count = scale.count;
    const Reals scaled_edges = scale.low * count + TO_REALS(edges) * (scale.high - scale.low);
    const Reals excess = fma(samples, (Reals)(count), -scaled_edges);
    const Reals first_digit =
        AS_REALS(AS_WORDS(samples) & (MAGNITUDE_MASK >> FRACTION_BITS << FRACTION_BITS));
    const REAL half_last_digit = (REAL)0.5f / ((REAL_WORD)1 << FRACTION_BITS);
    return EACH_LANE(convert_int)(excess < 0 && excess <= first_digit * (-half_last_digit * count));
}

/// Rounds down, to a bin from `first` to the last.
CLKIT_INLINE BinIndices bins_at(Reals positions, REAL first, BinScale scale) {
    const REAL last = scale.count - 1;
    const Reals raised = positions > first ? positions : (Reals)(first);
    return EACH_LANE(convert_int)(raised < last ? raised : (Reals)(last));
}

/// A sample outside the range gets the first or the last bin.
CLKIT_INLINE BinIndices bins_of(Reals samples, BinScale scale) {
    const Reals least = (samples - scale.low) * scale.least_per_unit;
    const Reals most = (samples - scale.low) * scale.most_per_unit + scale.slack;
#if BIN_METHOD == BINS_BY_PRODUCT
    return bins_at(least, 0, scale);
#elif BIN_METHOD == BINS_BY_FMA
    const BinIndices edges = bins_at(most, 1, scale);
    return is_below_edge(samples, edges, scale) ? edges - 1 : edges;
#else
    // A NaN comes from 0 times infinity, and bounds nothing.
    const Reals count = (REAL)scale.count;
    const BinIndices last = bins_at(most < count ? most : count, 0, scale);
    return search_each_lane(samples, bins_at(least, 0, scale), last, scale);
#endif
}

/// The bits of each magnitude, with its sign. Comparing these is exact even where floats flush subnormals.
CLKIT_INLINE RealWords signed_bits(Reals numbers) {
    const RealWords bits = AS_WORDS(numbers);
    return bits < 0 ? -(bits & MAGNITUDE_MASK) : bits;
}

/// False for a NaN.
CLKIT_INLINE BinIndices is_in_range(Reals samples, BinScale scale) {
    const RealWords bits = signed_bits(samples);
    return EACH_LANE(convert_int)(bits >= signed_bits(scale.low) && bits <= signed_bits(scale.high));
}
