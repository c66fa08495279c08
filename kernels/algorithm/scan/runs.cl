// What a stretch of the input adds up to, where it is divided into runs or segments.
#pragma once

#include "algorithm/input.cl"
#include "stored_operand.cl"

typedef struct {
    uint heads;           // The runs that start in it.
    StoredOperand total;  // Since its last head, or since its start.
} Runs;

CLKIT_INLINE Runs make_runs(OPERAND total, uint heads) {
    const Runs runs = {heads, store_operand(total)};
    return runs;
}

CLKIT_INLINE Runs join_runs(Runs a, Runs b) {
    const OPERAND earlier = load_operand(a.total);
    const OPERAND later = load_operand(b.total);
    return make_runs(b.heads != 0 ? later : COMBINE_OPERANDS(earlier, later), a.heads + b.heads);
}

#define NO_RUNS make_runs(OPERAND_IDENTITY, 0)
