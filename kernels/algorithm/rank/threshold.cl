// Radix selection: each pass counts the next digit of the keys that agree with the threshold so far, and the
// counts give the threshold's next digit. After PASSES, it is the key of the last element that is wanted.
#pragma once

#include "candidates.cl"

#define DIGITS (1 << DIGIT_BITS)
#define DIGITS_PER_ITEM (DIGITS / GROUP_SIZE)

typedef struct {
    ulong prefix;  // The digits that are known.
    ulong rank;    // Among the keys that start with those, from 0.
} Threshold;

/// The workspace has one for each pass, and starts as zeros. The host knows its size.
typedef struct {
    Threshold threshold;  // Before the pass.
    uint counts[DIGITS];
} SelectionPass;

CLKIT_INLINE uint bits_after_pass(uint pass) {
    return (PASSES - 1 - pass) * DIGIT_BITS;
}

/// For the whole group. Every group works out from the last pass's counts what holds before `pass`, which
/// saves a launch. With no elements, the result means nothing.
CLKIT_INLINE Threshold threshold_before(uint pass, global const SelectionPass* passes, uint wanted,
                                        ulong count, local Threshold* found, local GroupSum* group_sum) {
    const Threshold start = {0, min((ulong)wanted, count) - 1};
    const Threshold known = pass <= 1 ? start : passes[pass - 1].threshold;
    global const uint* counts = passes[sub_sat(pass, 1u)].counts + item_id() * DIGITS_PER_ITEM;
    uint own = 0;
    for (uint i = 0; i < DIGITS_PER_ITEM && pass > 0; ++i) {
        own += counts[i];
    }
    SUM total;
    ulong rank = known.rank - group_exclusive_sum(own, &total, group_sum);
    for (uint i = 0; i < DIGITS_PER_ITEM; ++i) {
        const uint next = pass > 0 ? counts[i] : 0;
        if (rank < next) {
            found->prefix = known.prefix << DIGIT_BITS | (item_id() * DIGITS_PER_ITEM + i);
            found->rank = rank;
        }
        rank -= next;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return pass == 0 ? start : *found;
}
