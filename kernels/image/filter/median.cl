// The median of 3x3 or 5x5 pixels, by sorting networks. Each row is sorted once for all the windows above and
// below it. Compilers drop the comparisons whose results no median needs.
#pragma once

#include "image/common/part.cl"

CLKIT_INLINE void order(Part* values, int low, int high) {
    const Part least = LESSER(values[low], values[high]);
    values[high] = GREATER(values[high], values[low]);
    values[low] = least;
}

typedef struct {
    Part values[3];
} Sorted;

typedef struct {
    Sorted above;
    Sorted middle;
} Median3;

CLKIT_INLINE Sorted sorted(Part a, Part b, Part c) {
    Sorted result = {{a, b, c}};
    order(result.values, 0, 1);
    order(result.values, 1, 2);
    order(result.values, 0, 1);
    return result;
}

/// With the rows and then the columns sorted, the median is that of the rising diagonal.
CLKIT_INLINE Part median_of_rows(Sorted a, Sorted b, Sorted c) {
    const Part low = GREATER(a.values[0], b.values[0]);
    const Part middle = sorted(a.values[1], b.values[1], c.values[1]).values[1];
    const Part high = LESSER(a.values[2], b.values[2]);
    return sorted(GREATER(low, c.values[0]), middle, LESSER(high, c.values[2])).values[1];
}

/// Two windows start with the two rows that they share, so a compiler compares those only once.
CLKIT_INLINE Part advance_median3(Median3* state, const Part* row, bool is_odd) {
    const Sorted below = sorted(row[0], row[1], row[2]);
    const Part median = is_odd ? median_of_rows(state->above, state->middle, below)
                               : median_of_rows(state->middle, below, state->above);
    state->above = state->middle;
    state->middle = below;
    return median;
}

// Two windows, one above the other, share four rows. Of those 20 values, only the middle six can be a median.
#define CANDIDATES 6
#define FIRST_CANDIDATE 7

typedef struct {
    Part even_rows[2][5];  // The newest first.
    Part odd_row[5];
    Part pair[10];  // The newest even row and the one above it.
    Part candidates[CANDIDATES];
} Median5;

CLKIT_INLINE void copy_five(const Part* from, Part* to) {
#pragma unroll
    for (int n = 0; n < 5; ++n) {
        to[n] = from[n];
    }
}

CLKIT_INLINE void sort_five(Part* values) {
    order(values, 0, 3), order(values, 1, 4);
    order(values, 0, 2), order(values, 1, 3);
    order(values, 0, 1), order(values, 2, 4);
    order(values, 1, 2), order(values, 3, 4);
    order(values, 2, 3);
}

/// Merges two sorted lists of five, whose elements lie `stride` apart.
CLKIT_INLINE void merge_fives(const Part* a, const Part* b, int stride, Part* merged) {
#pragma unroll
    for (int n = 0; n < 5; ++n) {
        merged[2 * n] = a[n * stride];
        merged[2 * n + 1] = b[n * stride];
        order(merged, 2 * n, 2 * n + 1);
    }
    order(merged, 1, 8);
    order(merged, 1, 4), order(merged, 3, 6), order(merged, 5, 8);
    order(merged, 1, 2), order(merged, 3, 4), order(merged, 5, 6), order(merged, 7, 8);
}

/// The middle of Batcher's odd-even merge of two sorted lists of ten.
CLKIT_INLINE void find_candidates(const Part* a, const Part* b, Part* candidates) {
    Part evens[10];
    Part odds[10];
    merge_fives(a, b, 2, evens);
    merge_fives(a + 1, b + 1, 2, odds);
#pragma unroll
    for (int n = 0; n < CANDIDATES; n += 2) {
        candidates[n] = odds[(FIRST_CANDIDATE + n) / 2];
        candidates[n + 1] = evens[(FIRST_CANDIDATE + n) / 2 + 1];
        order(candidates, n, n + 1);
    }
}

/// The sixth smallest of both sorted lists: the least that the greatest of any six can be.
CLKIT_INLINE Part median_of(const Part* candidates, const Part* row) {
    Part median = candidates[CANDIDATES - 1];
#pragma unroll
    for (int n = 0; n < 5; ++n) {
        const Part greatest = GREATER(row[n], candidates[CANDIDATES - 2 - n]);
        median = LESSER(median, greatest);
    }
    return median;
}

CLKIT_INLINE Part advance_median5(Median5* state, const Part* row, bool is_odd) {
    Part newest[5];
    copy_five(row, newest);
    sort_five(newest);
    if (is_odd) {
        copy_five(newest, state->odd_row);
        return median_of(state->candidates, newest);
    }
    Part pair[10];
    merge_fives(state->odd_row, newest, 1, pair);
    find_candidates(state->pair, pair, state->candidates);
    const Part median = median_of(state->candidates, state->even_rows[1]);
    copy_five(pair, state->pair);
    copy_five(pair + 5, state->pair + 5);
    copy_five(state->even_rows[0], state->even_rows[1]);
    copy_five(newest, state->even_rows[0]);
    return median;
}
