// The form of window.cl for GPUs. A work-item follows one column of its strip.
#pragma once

#include "strip.cl"

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void filter_window(
    global const float4* restrict source, global float4* restrict destination, int2 size, int strip_height,
    Parameters parameters) {
    local float4 staged[ROWS * STAGED_PITCH];
    const Strip strip = own_strip(size, strip_height);
    const int item = get_local_id(0);
    const bool is_inside = strip.left + item / PARTS < size.x;
    global Part* const column = (global Part*)(destination + strip.left) + item;

    State state = {0};
    float4 fetched[FETCHES];
    fetch_rows(source, size, strip.left, strip.top - RADIUS_Y, fetched);

    for (int top = strip.top - RADIUS_Y; top < strip.bottom + RADIUS_Y; top += ROWS) {
        stage_rows(fetched, staged);
        if (top + ROWS < strip.bottom + RADIUS_Y) {
            fetch_rows(source, size, strip.left, top + ROWS, fetched);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int row = 0; row < ROWS; ++row) {
            Part values[2 * RADIUS_X + 1];
#pragma unroll
            for (int tap = 0; tap <= 2 * RADIUS_X; ++tap) {
                values[tap] = ((local const Part*)staged)[(row * STAGED_PITCH + tap) * PARTS + item];
            }
            const Part result = advance(&state, values, row % 2, parameters);
            const int y = top + row - RADIUS_Y;
            if (is_inside && y >= strip.top && y < strip.bottom) {
                column[(size_t)y * size.x * PARTS] = result;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
