// Telling the host of bad data. See src/core/runtime/data_faults.hpp.
#pragma once

#define FAULT_PARAMETERS global uint *fault_table, uint fault_slot
#define FAULT_ARGUMENTS fault_table, fault_slot

/// `number` is not 0. The message gets the greatest, so it is the same on every run.
#define REPORT_FAULT(number) atomic_max(fault_table + fault_slot, (uint)(number))
