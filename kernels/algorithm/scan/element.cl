// The type ELEMENT that the kernels of scans and reductions work on, how two combine, the IDENTITY that
// changes no result, and how they are loaded and stored.
//
// An element is an operand, unless RANKED or RUNS wraps that in a struct. Then WRAPS_INPUT is 1, or is 0
// where the input is partial results. IS_NUMBER says whether ELEMENT is NUMBER, and IS_FLOAT whether it is
// also float or double.
#pragma once

#include "algorithm/input.cl"
#include "operand.cl"

#if defined(RANKED)
#include "ranked.cl"
#elif defined(RUNS)
#include "runs.cl"
#else
#define ELEMENT OPERAND
#define IDENTITY OPERAND_IDENTITY
#define COMBINE(a, b) COMBINE_OPERANDS(a, b)
#endif

#ifndef STARTING_FROM
#define STARTING_FROM(initial) (initial)
#endif

#ifndef INPUT_PARAMETERS
#define INPUT_PARAMETERS PARAMETERS(input)
#define INPUT_ARGUMENTS ARGUMENTS(input)
#endif

#ifndef ELEMENT_AT
#define ELEMENT_AT(first, index) READ(input, first, index)
#endif

#ifndef OUTPUT_PARAMETERS
#define OUTPUT_PARAMETERS global uchar *output, ulong output_offset
#define STORE_RESULT(first, index, count, result) \
    ((VIEW(ELEMENT, output, output_offset) + (first))[index] = (result))
#endif

/// Whether an element takes more than a load.
#define IS_COMPUTED (WRAPS_INPUT || !IS_STORED(input))

CLKIT_INLINE ELEMENT combine(ELEMENT a, ELEMENT b) {
    return COMBINE(a, b);
}

CLKIT_INLINE ELEMENT element_at(INPUT_PARAMETERS, ulong first, uint index) {
    return ELEMENT_AT(first, index);
}

/// The inputs of the scan's tile at `first`. With APPENDS_TOTAL, the last of `count` results has none.
CLKIT_INLINE uint inputs_in_tile(ulong first, ulong count) {
    return tile_length(first, count - APPENDS_TOTAL);
}
