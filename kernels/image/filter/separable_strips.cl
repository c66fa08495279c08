// A separable filter in one pass over memory, for GPUs and radii that fit in registers.
#include "combine.cl"
#include "finish.cl"
#include "strip.cl"

#define TAPS_X (2 * RADIUS_X + 1)
#define TAPS_Y (2 * RADIUS_Y + 1)
#define FILTERED_PITCH PADDED(COLUMNS)

// Passed by value, so that each weight is an operand in constant memory and takes no register.
// Functions take it by value too: rusticl crashes on a pointer to a parameter.
typedef struct {
    float x[TAPS_X];
    float y[TAPS_Y];
} Weights;

/// Each work-item filters a run of ROWS neighbouring pixels in one row, so that one load serves many taps.
CLKIT_INLINE void filter_rows(local const Part* staged, local Part* filtered, const Weights weights) {
    const uint item = get_local_id(0);
    const uint row = item / PARTS % ROWS;
    const uint first = item / PARTS / ROWS * ROWS;
    staged += (row * STAGED_PITCH + first) * PARTS + item % PARTS;
    filtered += (row * FILTERED_PITCH + first) * PARTS + item % PARTS;

    Part sums[ROWS];
#pragma unroll
    for (int column = 0; column < ROWS + TAPS_X - 1; ++column) {
        const Part value = staged[column * PARTS];
#pragma unroll
        for (int n = 0; n < ROWS; ++n) {
            const int tap = column - n;
            if (tap >= 0 && tap < TAPS_X) {
                sums[n] =
                    WITH_TAP(COMBINE, tap == 0 ? (Part)(NEUTRAL(COMBINE)) : sums[n], weights.x[tap], value);
            }
        }
    }
#pragma unroll
    for (int n = 0; n < ROWS; ++n) {
        filtered[n * PARTS] = sums[n];
    }
}

/// Adds one row's value to every sum that it is part of, and returns the sum that this completes.
CLKIT_INLINE Part advance_column(Part value, Part* pending, const Weights weights) {
#pragma unroll
    for (int tap = TAPS_Y - 1; tap > 0; --tap) {
        pending[tap] = WITH_TAP(COMBINE, pending[tap - 1], weights.y[tap], value);
    }
    pending[0] = WITH_TAP(COMBINE, (Part)(NEUTRAL(COMBINE)), weights.y[0], value);
    return pending[TAPS_Y - 1];
}

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void filter_strips(
    global const float4* restrict source, global float4* restrict destination, int2 size, int strip_height,
    Weights weights, float2 finish_parameters) {
    local float4 staged[ROWS * STAGED_PITCH];
    local float4 filtered[ROWS * FILTERED_PITCH];
    const Strip strip = own_strip(size, strip_height);
    const int item = get_local_id(0);
    const bool is_inside = strip.left + item / PARTS < size.x;
    global const Part* const source_column = (global const Part*)(source + strip.left) + item;
    global Part* const column = (global Part*)(destination + strip.left) + item;

#ifdef __AMDGCN__
    // AMD's compiler would keep the weights in scalar registers, of which there are too few.
#pragma unroll
    for (int tap = 0; tap < TAPS_X; ++tap) {
        __asm__("" : "+v"(weights.x[tap]));
    }
#endif
    Part pending[TAPS_Y];
#pragma unroll
    for (int tap = 0; tap < TAPS_Y; ++tap) {
        pending[tap] = 0.0f;
    }
    float4 fetched[FETCHES];
    fetch_rows(source, size, strip.left, strip.top - RADIUS_Y, fetched);

    for (int top = strip.top - RADIUS_Y; top < strip.bottom + RADIUS_Y; top += ROWS) {
        stage_rows(fetched, staged);
        if (top + ROWS < strip.bottom + RADIUS_Y) {
            fetch_rows(source, size, strip.left, top + ROWS, fetched);
        }
        // These rows passed by a moment ago, so they come from the cache.
        Part centres[ROWS];
#pragma unroll
        for (int row = 0; row < ROWS; ++row) {
            const int y = clamp(top + row - RADIUS_Y, strip.top, strip.bottom - 1);
            centres[row] =
                FINISH != FINISH_NONE && is_inside ? source_column[(size_t)y * size.x * PARTS] : 0.0f;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        filter_rows((local const Part*)staged, (local Part*)filtered, weights);
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int row = 0; row < ROWS; ++row) {
            const Part value = ((local const Part*)filtered)[row * FILTERED_PITCH * PARTS + item];
            const Part sum = advance_column(value, pending, weights);
            const int y = top + row - RADIUS_Y;
            if (is_inside && y >= strip.top && y < strip.bottom) {
                column[(size_t)y * size.x * PARTS] = finished(FINISH, sum, centres[row], finish_parameters);
            }
        }
    }
}
