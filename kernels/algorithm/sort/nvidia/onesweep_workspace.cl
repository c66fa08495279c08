// The workspace of the Onesweep sort (Adinets and Merrill, arXiv 2206.01784), which reads the keys once to
// count all their digits, and then once for each pass.
#pragma once

#include "bucketing.cl"

#define MAX_PASSES (KEY_BITS / RADIX_BITS)

/// Starts as zeros, which is the plan in which launch n sorts by digit n: see onesweep_plan.cl. A row of
/// RADIX status words for each tile follows it.
typedef struct {
    Bucketing bucketing;   // See buckets.cl.
    uint finished_groups;  // Of the running launch.
    uint skipped_launches;
    uint dropped_launches;
    int digit_shifts[MAX_PASSES];  // From a launch's number to its digit.
    // One for each launch; the rest keeps the rows aligned.
    uint tickets[RADIX - sizeof(Bucketing) / sizeof(uint) - 3 - MAX_PASSES];
    uint histograms[MAX_PASSES][RADIX];
} Header;

CLKIT_INLINE global Header* header_of(global uchar* workspace, Pass pass) {
    return VIEW(Header, workspace, pass.workspace);
}

CLKIT_INLINE global uint* status_rows(global uchar* workspace, Pass pass) {
    return (global uint*)(header_of(workspace, pass) + 1);
}
