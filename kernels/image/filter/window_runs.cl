// A form of window.cl for GPUs and the smallest windows. A work-item makes RUN rows of one column straight
// from the cache. It starts afresh, and the compiler drops the work for the rows above and below.
#pragma once

kernel void filter_window(global const float4* restrict source, global float4* restrict destination,
                          int2 size, Parameters parameters) {
    const int x = get_global_id(0);
    const int top = get_global_id(1) * RUN;
    if (x >= size.x || top >= size.y) {
        return;
    }
    uint columns[2 * RADIUS_X + 1];
#pragma unroll
    for (int tap = 0; tap <= 2 * RADIUS_X; ++tap) {
        columns[tap] = border_index(x - RADIUS_X + tap, size.x);
    }

    State state = {0};
    float4 results[RUN + 2 * RADIUS_Y];
#pragma unroll
    for (int line = 0; line < RUN + 2 * RADIUS_Y; ++line) {
        const int y = top - RADIUS_Y + line;
        global const float4* const row = row_at(source, y, size);
        float4 values[2 * RADIUS_X + 1];
#pragma unroll
        for (int tap = 0; tap <= 2 * RADIUS_X; ++tap) {
            const float4 pixel = row[columns[tap]];
            values[tap] = is_blank(x - RADIUS_X + tap, size.x) || is_blank(y, size.y) ? 0.0f : pixel;
        }
        results[line] = advance(&state, values, line % 2, parameters);
    }
    // From the bottom up, and never skipped: a store under a condition would draw its loads in after it, one
    // wait behind another. Rows below the image land on the last one, which is then written again.
#pragma unroll
    for (int n = RUN - 1; n >= 0; --n) {
        destination[(size_t)min(top + n, size.y - 1) * size.x + x] = results[n + 2 * RADIUS_Y];
    }
}
