// The element of argmin and argmax: a number with its index.
#pragma once

#include "algorithm/input.cl"
#include "operand.cl"

typedef struct WRAPPER_LAYOUT {
    uint index;
    OPERAND value;
} Ranked;

CLKIT_INLINE Ranked make_ranked(OPERAND value, uint index) {
    const Ranked result = {index, value};
    return result;
}

/// Any number beats a NaN, and the lower index breaks a tie.
CLKIT_INLINE Ranked better_ranked(Ranked a, Ranked b) {
    const bool a_wins = (a.value KEEPS b.value) | ((a.value == a.value) & (b.value != b.value));
    const bool b_wins = (b.value KEEPS a.value) | ((b.value == b.value) & (a.value != a.value));
    const bool takes_b = b_wins | (!a_wins & (b.index < a.index));
    return make_ranked(takes_b ? b.value : a.value, takes_b ? b.index : a.index);
}

#define ELEMENT Ranked
#define IDENTITY make_ranked(OPERAND_IDENTITY, UINT_MAX)
#define COMBINE(a, b) better_ranked(a, b)

#if WRAPS_INPUT
#define ELEMENT_AT(first, index) make_ranked(READ(input, first, index), (uint)(first) + (index))
#endif
