// The runs within one tile. A head is a position at which a run starts. Without the input `input`, every
// operand is 1.
#pragma once

#include "algorithm/scan/runs.cl"
#include "block/flags.cl"

#define SUM Runs
#define SUM_OF(a, b) join_runs(a, b)
#define SUM_ZERO NO_RUNS
#include "block/tile_prefix.cl"

#ifdef input_form
#define OWN_OPERAND(stage, i) (stage)[blocked(i)]
#else
#define OWN_OPERAND(stage, i) 1
#endif

#if GROUP_SIZE > 1

#ifdef input_form
/// A barrier must follow.
CLKIT_INLINE void stage_operands(PARAMETERS(input), ulong first, uint length, local OPERAND* stage) {
    OPERAND held[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        held[i] = OPERAND_IDENTITY;
    }
    FOR_STRIPED(i, length, held[i] = READ(input, first, striped(i)))
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        stage[striped(i)] = held[i];
    }
}
#endif

/// For the whole group. `heads` has the flags of this work-item's blocked positions. Returns the runs before
/// those.
CLKIT_INLINE Runs sum_tile_runs(local const OPERAND* stage, uint heads, Runs* total,
                                local GroupSum* group_sum) {
    OPERAND running = OPERAND_IDENTITY;
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        const OPERAND operand = OWN_OPERAND(stage, i);
        running = heads >> i & 1 ? operand : combine_operands(running, operand);
    }
    return group_exclusive_sum(make_runs(running, popcount(heads)), total, group_sum);
}

/// Replaces the operand at each head with the total of the run that ends there. Adding `before` last keeps a
/// large one from rounding away small floats.
CLKIT_INLINE void stage_totals_at_heads(local OPERAND* stage, uint heads, OPERAND before) {
    if (heads == 0) {
        return;
    }
    OPERAND running = OPERAND_IDENTITY;
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        const OPERAND operand = OWN_OPERAND(stage, i);
        if (heads >> i & 1) {
            stage[blocked(i)] = running;
        }
        running = heads >> i & 1 ? operand : combine_operands(running, operand);
    }
    local OPERAND* first_total = stage + blocked(first_flag(heads));
    *first_total = combine_operands(before, *first_total);
}

#endif
