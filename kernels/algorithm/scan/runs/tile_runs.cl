// The runs within one tile. A head is a position at which a run starts.
#pragma once

#include "algorithm/scan/runs.cl"
#include "block/flags.cl"

#define SUM Runs
#define SUM_OF(a, b) join_runs(a, b)
#define SUM_ZERO NO_RUNS
#include "block/tile_prefix.cl"

#if GROUP_SIZE > 1 && defined(input_form)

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

/// `heads` has the flags of this work-item's blocked positions. With `keeps_totals`, the operand at each head
/// is replaced with the total of this work-item's operands in the run that ends there.
CLKIT_INLINE Runs sum_own_runs(local OPERAND* stage, uint heads, bool keeps_totals) {
    local OPERAND* own = stage + blocked(0);
    OPERAND running = OPERAND_IDENTITY;
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        const OPERAND operand = own[i];
        const bool is_head = (heads & 1u << i) != 0;
        if (keeps_totals && is_head) {
            own[i] = running;
        }
        running = is_head ? operand : combine_operands(running, operand);
    }
    return make_runs(running, popcount(heads));
}

/// Completes the total at this work-item's first head with what came `before` its operands.
CLKIT_INLINE void complete_first_total(local OPERAND* stage, uint heads, Runs before) {
    if (heads != 0) {
        local OPERAND* total = stage + blocked(first_flag(heads));
        *total = combine_operands(load_operand(before.total), *total);
    }
}

#endif
