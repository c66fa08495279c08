// Telling the host of bad data. See src/core/runtime/data_faults.hpp.
#pragma once

#include <clkit/detail/common.cl>

#define FAULT_PARAMETERS global uint *fault_table, uint fault_slot, global uint *fault_flag
#define FAULT_ARGUMENTS fault_table, fault_slot, fault_flag

/// The host expects no fault, or looks for it itself.
#define NO_FAULT_SLOT 0

/// `number` is not 0. The message gets the greatest, so it is the same on every run. The flag may lie in the
/// host's memory, so only the first fault writes it.
CLKIT_INLINE void report_fault(uint number, FAULT_PARAMETERS) {
    if (fault_slot != NO_FAULT_SLOT && atomic_max(fault_table + fault_slot, number) == 0) {
        *fault_flag = 1;
    }
}

#define REPORT_FAULT(number) report_fault(number, FAULT_ARGUMENTS)

/// For an output with room for `capacity` of `total` results. A host that waits for the count gets the total.
CLKIT_INLINE void store_count(uint total, uint capacity, global uint* count, FAULT_PARAMETERS) {
    *count = fault_slot == NO_FAULT_SLOT ? total : min(total, capacity);
    if (total > capacity) {
        REPORT_FAULT(total);
    }
}
