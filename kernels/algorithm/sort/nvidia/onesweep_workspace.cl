// The workspace of the Onesweep sort (Adinets and Merrill, arXiv 2206.01784), which reads the keys once to
// count all their digits, and then once for each pass.
#pragma once

#include "algorithm/sort/pass.cl"

#define MAX_PASSES (KEY_BITS / RADIX_BITS)

/// Starts as zeros. A row of RADIX status words for each tile follows it.
typedef struct {
    uint skipped_passes;      // The low digits that are left to buckets.cl. An even number.
    uint tickets[RADIX - 1];  // One for each pass; the rest keeps the rows aligned.
    uint histograms[MAX_PASSES][RADIX];
} Header;

CLKIT_INLINE global Header* header_of(global uchar* workspace, Pass pass) {
    return VIEW(Header, workspace, pass.workspace);
}

/// For a `pass` that has all the bits.
CLKIT_INLINE uint pass_count(Pass pass) {
    return (pass.bit_count + RADIX_BITS - 1) / RADIX_BITS;
}

CLKIT_INLINE global uint* status_rows(global uchar* workspace, Pass pass) {
    return (global uint*)(header_of(workspace, pass) + 1);
}
