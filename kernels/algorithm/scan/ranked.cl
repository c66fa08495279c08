// The element of argmin and argmax: a number with its index.
#pragma once

#include "algorithm/input.cl"
#include "stored_operand.cl"

typedef struct {
    uint index;
    StoredOperand value;
} Ranked;

CLKIT_INLINE Ranked make_ranked(OPERAND value, uint index) {
    const Ranked result = {index, store_operand(value)};
    return result;
}

/// Any number beats a NaN, and the lower index breaks a tie.
CLKIT_INLINE Ranked better_ranked(Ranked a, Ranked b) {
    const OPERAND first = load_operand(a.value);
    const OPERAND second = load_operand(b.value);
    const bool a_wins = (first KEEPS second) | ((first == first) & (second != second));
    const bool b_wins = (second KEEPS first) | ((second == second) & (first != first));
    const bool takes_b = b_wins | (!a_wins & (b.index < a.index));
    return make_ranked(takes_b ? second : first, takes_b ? b.index : a.index);
}

#define ELEMENT Ranked
#define IDENTITY make_ranked(OPERAND_IDENTITY, UINT_MAX)
#define COMBINE(a, b) better_ranked(a, b)
