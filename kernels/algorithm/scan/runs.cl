// The element of a scan over runs of equal keys, and what such a scan stores.
#pragma once

#include "algorithm/fault.cl"
#include "algorithm/input.cl"
#include "stored_operand.cl"

/// Describes a stretch of the input.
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

#define ELEMENT Runs
#define IDENTITY make_runs(OPERAND_IDENTITY, 0)
#define COMBINE(a, b) join_runs(a, b)
#define STARTING_FROM(initial) make_runs(initial, 0)

#if WRAPS_INPUT

#define INPUT_PARAMETERS PARAMETERS(input), PARAMETERS(keys)
#define INPUT_ARGUMENTS ARGUMENTS(input), ARGUMENTS(keys)
#define OUTPUT_PARAMETERS                                                                     \
    global uchar *distinct, ulong distinct_offset, global uchar *totals, ulong totals_offset, \
        global uchar *run_count, ulong run_count_offset, uint capacity, uint has_totals, FAULT_PARAMETERS
#define OUTPUT_ARGUMENTS                                                                                 \
    distinct, distinct_offset, totals, totals_offset, run_count, run_count_offset, capacity, has_totals, \
        FAULT_ARGUMENTS

/// As in the sort, all NaNs are equal.
CLKIT_INLINE bool keys_differ(keys_type a, keys_type b) {
    return (a != b) & ((a == a) | (b == b));
}

/// The first key stands in for its missing neighbour, so that no load needs a branch.
CLKIT_INLINE bool is_head(PARAMETERS(keys), ulong at) {
    return (at == 0) | keys_differ(READ(keys, at - (at != 0), 0), READ(keys, at, 0));
}

/// `runs` describes the input up to and including `at`.
CLKIT_INLINE void store_run_ends(PARAMETERS(keys), OUTPUT_PARAMETERS, ulong at, ulong count, Runs runs) {
    const uint run = runs.heads - 1;
    const bool is_last = at + 1 == count;
    const bool starts = is_head(ARGUMENTS(keys), at);
    const keys_type key = READ(keys, at, 0);
    const bool ends = is_last | keys_differ(key, READ(keys, at + !is_last, 0));
    if (starts && run < capacity) {
        VIEW(keys_type, distinct, distinct_offset)[run] = key;
    }
    if (ends && has_totals && run < capacity) {
        VIEW(OPERAND, totals, totals_offset)[run] = load_operand(runs.total);
    }
    if (is_last) {
        *VIEW(uint, run_count, run_count_offset) = min(runs.heads, capacity);
        if (runs.heads > capacity) {
            REPORT_FAULT(runs.heads);
        }
    }
}

#define ELEMENT_AT(first, index) \
    make_runs(READ(input, first, index), is_head(ARGUMENTS(keys), (first) + (index)))
#define STORE_RESULT(first, index, count, result) \
    store_run_ends(ARGUMENTS(keys), OUTPUT_ARGUMENTS, (first) + (index), count, result)

#endif
