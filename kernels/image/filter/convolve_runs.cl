// A convolution of any size. A work-item makes RUN rows of one Part.
#include "column_run.cl"
#include "finish.cl"

/// `weights` holds one column after another.
kernel void convolve_runs(global const float4* restrict source, global float4* restrict destination,
                          int2 size, global const float* restrict weights, int2 radius,
                          float2 finish_parameters) {
    const int x = get_global_id(0) * COLUMNS;
    const int top = get_global_id(1) * RUN;
    if (x >= size.x || top >= size.y) {
        return;
    }
    const int2 taps = 2 * radius + 1;
    Part totals[RUN] = {(Part)(0.0f)};
    for (int column = 0; column < taps.x; ++column) {
        add_column(source, size, x - radius.x + column, top - radius.y, weights + column * taps.y, taps.y,
                   totals);
    }
#pragma unroll
    for (int n = 0; n < RUN; ++n) {
        if (top + n < size.y) {
            store_finished(totals[n], source, destination, x, top + n, size, finish_parameters);
        }
    }
}
