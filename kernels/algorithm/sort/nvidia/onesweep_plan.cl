// Which digit each of the host's launches of a pass sorts by. Digits that all keys share get none.
//
// The launches write to the two sides in turn. Those that are needed lie together and start with an even one,
// so only the last launch of all can be left over, and it is if their number has the other parity.
#pragma once

#include "onesweep_workspace.cl"

/// For one work-item. `digits` has a bit for each digit to sort by.
CLKIT_INLINE void plan_passes(global Header* header, uint digits, uint launches) {
    const uint idle = launches - popcount(digits);
    header->skipped_launches = idle - idle % 2;
    header->dropped_launches = idle % 2;
    for (uint digit = 0, launch = idle - idle % 2; digit < MAX_PASSES; ++digit) {
        if (digits >> digit & 1) {
            header->digit_shifts[launch] = digit - launch;
            ++launch;
        }
    }
}

/// The digits for a sort by passes alone, which must end on the side where all `launches` would. So may keep
/// shared ones, whose passes are copies. With `must_move`, the records cannot stay where they are.
CLKIT_INLINE uint digits_to_sweep(uint varying, uint launches, bool must_move) {
    uint digits = varying;
    while ((launches - popcount(digits)) % 2 != 0 || (digits == 0 && must_move)) {
        digits |= digits + 1;
    }
    return digits;
}
