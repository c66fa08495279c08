// One axis of a separable filter of any radius. It filters the columns and stores them as rows, so running it
// twice filters both axes with reads that are always coalesced. A work-item makes RUN pixels of one column.
#include "column_run.cl"

/// Adds the taps in [begin, end) to `transposed`, which the first taps overwrite.
kernel void filter_and_transpose(global const float4* restrict source, global float4* restrict transposed,
                                 int2 size, global const float* restrict weights, int radius, int begin,
                                 int end) {
    const int x = get_global_id(0);
    const int top = get_global_id(1) * RUN;
    if (x >= size.x || top >= size.y) {
        return;
    }
    float4 totals[RUN] = {(float4)(0.0f)};
    add_column(source, size, x, top - radius + begin, weights + begin, end - begin, totals);
#pragma unroll
    for (int n = 0; n < RUN; ++n) {
        if (top + n < size.y) {
            global float4* const output = transposed + (size_t)x * size.y + top + n;
            *output = begin == 0 ? totals[n] : *output + totals[n];
        }
    }
}
