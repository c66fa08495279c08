// The type ELEMENT that the kernels of scans and reductions work on, how two combine, the IDENTITY that
// changes no result, and how they are loaded and stored.
//
// An element is an operand, unless RANKED or RUNS wraps that in a struct. WRAPS_INPUT says that the input
// holds operands to wrap, and not partial results. IS_NUMBER says whether ELEMENT is NUMBER, and IS_FLOAT
// whether it is also float or double.
#pragma once

#include "algorithm/input.cl"
#include "operand.cl"

#if defined(RANKED)
#include "ranked.cl"
#elif defined(RUNS)
#include "runs.cl"
#define ELEMENT Runs
#define IDENTITY NO_RUNS
#define COMBINE(a, b) join_runs(a, b)
#define STARTING_FROM(initial) make_runs(initial, 0)
#else
#define ELEMENT OPERAND
#define IDENTITY OPERAND_IDENTITY
#define COMBINE(a, b) combine_operands(a, b)
#define STARTING_FROM(initial) (initial)
#endif

CLKIT_INLINE ELEMENT combine(ELEMENT a, ELEMENT b) {
    return COMBINE(a, b);
}

CLKIT_INLINE ELEMENT element_at(PARAMETERS(input), ulong first, uint index) {
#if WRAPS_INPUT
    return make_ranked(READ(input, first, index), (uint)first + index);
#else
    return READ(input, first, index);
#endif
}

/// Stores the result of one of so many `groups`. A lone group's is final, and that of a Ranked is its index.
CLKIT_INLINE void store_total(VIEW_PARAMETERS(results), uint group, uint groups, ELEMENT total) {
#ifdef RANKED
    if (groups == 1) {
        *ELEMENTS(uint, results) = total.index;
        return;
    }
#endif
    ELEMENTS(ELEMENT, results)[group] = total;
}

/// The inputs of the scan's tile at `first`. With APPENDS_TOTAL, the last of `count` results has none.
CLKIT_INLINE uint inputs_in_tile(ulong first, ulong count) {
    return tile_length(first, count - APPENDS_TOTAL);
}
