// Weighted sums of any length down a column, for RUN pixels at once so that one load serves many taps.
#pragma once

#include "image/common/part.cl"

// Taps are summed in blocks, which keeps the rounding error of thousands of them small.
#define TAPS_PER_BLOCK (8 * RUN)

/// Adds `count` taps, at most RUN. `window` holds the RUN - 1 pixels before row `next`, and moves on by RUN.
CLKIT_INLINE void add_taps(global const float4* source, int2 size, int x, int next,
                           global const float* weights, int count, Part* window, Part* sums) {
#pragma unroll
    for (int n = 0; n < RUN; ++n) {
        window[RUN - 1 + n] = part_at(source, x, next + n, size);
    }
#pragma unroll
    for (int tap = 0; tap < RUN; ++tap) {
        if (tap < count) {
            const float weight = weights[tap];
#pragma unroll
            for (int n = 0; n < RUN; ++n) {
                sums[n] += weight * window[tap + n];
            }
        }
    }
#pragma unroll
    for (int n = 0; n < RUN - 1; ++n) {
        window[n] = window[RUN + n];
    }
}

/// Adds to `totals[n]` the weighted sum of the pixels from (x, top + n) down.
CLKIT_INLINE void add_column(global const float4* source, int2 size, int x, int top,
                             global const float* weights, int taps, Part* totals) {
    Part window[2 * RUN - 1];
#pragma unroll
    for (int n = 0; n < RUN - 1; ++n) {
        window[n] = part_at(source, x, top + n, size);
    }
    for (int block = 0; block < taps; block += TAPS_PER_BLOCK) {
        Part sums[RUN] = {(Part)(0.0f)};
        for (int tap = block; tap < min(block + TAPS_PER_BLOCK, taps); tap += RUN) {
            add_taps(source, size, x, top + tap + RUN - 1, weights + tap, taps - tap, window, sums);
        }
#pragma unroll
        for (int n = 0; n < RUN; ++n) {
            totals[n] += sums[n];
        }
    }
}
