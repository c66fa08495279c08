// One axis of a sum, minimum or maximum over a window of any radius, at a constant cost for each pixel (van
// Herk; Gil and Werman). It filters the columns and stores them as rows, so running it twice filters both
// axes.
//
// A work-item makes a block of whole runs, no taller than the window, in COLUMNS columns. Each of the block's
// windows is a tail of its first window and a head of the rows below that. Nothing is ever subtracted, so no
// pixel leaves a trace outside its window.
//
// The work has three phases, each in steps of one run. A huge window's steps are shared among several
// launches.
#include "combine.cl"

typedef struct {
    float4 value;
    float4 excess;  // What rounding has added to a sum, as in Kahan's summation.
} Total;

CLKIT_INLINE void include(Total* total, float4 value) {
#if COMBINE == COMBINE_SUM
    const float4 corrected = value - total->excess;
    const float4 sum = total->value + corrected;
    total->excess = fabs(sum) < INFINITY ? (sum - total->value) - corrected : 0.0f;
    total->value = sum;
#else
    total->value = COMBINED(COMBINE, total->value, value);
#endif
}

CLKIT_INLINE void clear(Total* totals) {
    for (int column = 0; column < COLUMNS; ++column) {
        totals[column].value = NEUTRAL(COMBINE);
        totals[column].excess = 0.0f;
    }
}

/// Up to RUN rows, whose border is worked out once for all the columns.
typedef struct {
    global const float4* rows[RUN];
    int top;
    int count;
    int height;
} Run;

CLKIT_INLINE Run run_at(global const float4* image, int2 size, int top, int count) {
    Run run = {.top = top, .count = count, .height = size.y};
#pragma unroll
    for (int n = 0; n < RUN; ++n) {
        run.rows[n] = row_at(image, top + n, size);
    }
    return run;
}

CLKIT_INLINE float4 read_run(const Run* run, int n, int column) {
    const float4 pixel = run->rows[n][column];
    return n >= run->count ? NEUTRAL(COMBINE) : is_blank(run->top + n, run->height) ? 0.0f : pixel;
}

CLKIT_INLINE void include_run(const Run* run, int columns, Total* totals) {
    for (int column = 0; column < columns; ++column) {
        float4 combined = NEUTRAL(COMBINE);
#pragma unroll
        for (int n = 0; n < RUN; ++n) {
            const float4 pixel = read_run(run, n, column);
            combined = COMBINED(COMBINE, combined, pixel);
        }
        include(&totals[column], combined);
    }
}

/// The steps of a phase that this launch makes.
typedef struct {
    int begin;
    int end;
    bool starts;  // Whether its first step is among them.
} Phase;

/// The next phase, which has `count` steps. `steps` is the launch's range, counted from that phase on.
CLKIT_INLINE Phase next_phase(int2* steps, int count) {
    const Phase phase = {clamp(steps->x, 0, count), clamp(steps->y, 0, count),
                         (steps->x <= 0) & (steps->y > 0)};
    *steps -= count;
    return phase;
}

CLKIT_INLINE int runs_in(int rows) {
    return (rows + RUN - 1) / RUN;
}

/// Adds the `period` rows beyond each end of the image.
CLKIT_INLINE void include_periods(global const float4* source, int2 size, int columns, int period,
                                  Phase phase, Total* totals) {
    for (int offset = phase.begin * RUN; offset < phase.end * RUN; offset += RUN) {
        const Run above = run_at(source, size, offset - period, period - offset);
        const Run below = run_at(source, size, size.y + offset, period - offset);
        include_run(&above, columns, totals);
        include_run(&below, columns, totals);
    }
}

CLKIT_INLINE void repeat(Total* totals, int columns, float repeats) {
    for (int column = 0; column < columns; ++column) {
        totals[column].value *= repeats;
        totals[column].excess = 0.0f;
    }
}

/// Makes RUN rows of one column. `tail` combines the first window's rows below `leaving`, and `head` those
/// between that window and `entering`.
CLKIT_INLINE void filter_run(const Run* leaving, const Run* entering, int column, float4 tail, Total* head,
                             float4* results) {
    float4 own = NEUTRAL(COMBINE);
#pragma unroll
    for (int n = RUN - 1; n >= 0; --n) {
        const float4 pixel = read_run(leaving, n, column);
        own = COMBINED(COMBINE, own, pixel);
        results[n] = own;
    }
    const float4 shared = COMBINED(COMBINE, tail, head->value);
    own = NEUTRAL(COMBINE);
#pragma unroll
    for (int n = 0; n < RUN; ++n) {
        const float4 ends = COMBINED(COMBINE, results[n], own);
        results[n] = COMBINED(COMBINE, shared, ends);
        const float4 pixel = read_run(entering, n, column);
        own = COMBINED(COMBINE, own, pixel);
    }
    include(head, own);
}

/// The same for a window that is shorter than a run, from row `top` on, by visiting every tap.
CLKIT_INLINE void filter_run_directly(global const float4* source, int2 size, int top, int taps, int column,
                                      float4 start, float4* results) {
#pragma unroll
    for (int n = 0; n < RUN; ++n) {
        results[n] = start;
    }
    for (int tap = 0; tap < taps; ++tap) {
        const Run run = run_at(source, size, top + tap, RUN);
#pragma unroll
        for (int n = 0; n < RUN; ++n) {
            const float4 pixel = read_run(&run, n, column);
            results[n] = COMBINED(COMBINE, results[n], pixel);
        }
    }
}

#if COLUMNS == 1
/// A GPU's work-items swap their results, so that neighbours store neighbouring pixels and fill whole cache
/// lines. `output` is that of the group's first column, and `extent` counts the columns and rows that exist
/// from there.
CLKIT_INLINE void store_run(const float4* results, local float4 (*swapped)[RUN + 1], global float4* output,
                            int column, size_t pitch, int2 extent) {
    const uint item = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int n = 0; n < RUN; ++n) {
        swapped[item][n] = results[n];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int n = 0; n < RUN; ++n) {
        const int x = item / RUN + n * (GROUP_COLUMNS / RUN);
        const int y = item % RUN;
        if (x < extent.x && y < extent.y) {
            output[x * pitch + y] = swapped[x][y];
        }
    }
}
#else
CLKIT_INLINE void store_run(const float4* results, local float4 (*swapped)[RUN + 1], global float4* output,
                            int column, size_t pitch, int2 extent) {
#pragma unroll
    for (int n = 0; n < RUN; ++n) {
        if (n < extent.y) {
            output[column * pitch + n] = results[n];
        }
    }
}
#endif

/// A sum's window also takes in `repeats` whole periods of the border on each side, and is then scaled.
/// `tails` is work space: a row for each run of each block. If `steps` leaves some out, it is followed by a
/// row of Totals for each block, which carries them from launch to launch.
kernel __attribute__((reqd_work_group_size(GROUP_COLUMNS, 1, 1))) void filter_and_transpose(
    global const float4* restrict source, global float4* restrict transposed, global float4* restrict tails,
    int2 size, int radius, int block_height, int period, float repeats, float scale, int2 steps) {
    local float4 swapped[GROUP_COLUMNS][RUN + 1];
    const int group_left = get_group_id(0) * GROUP_COLUMNS * COLUMNS;
    const int left = get_global_id(0) * COLUMNS;
    const int top = get_group_id(1) * block_height;
    const int columns = COLUMNS == 1 ? 1 : min(COLUMNS, size.x - left);
    const int rows = min(block_height, size.y - top);
    const int taps = 2 * radius + 1;
    // Work-items beyond the edge still help to store.
    source += min(left, size.x - 1);
    transposed += (size_t)group_left * size.y + top;
    global Total* carried = (global Total*)(tails + get_num_groups(1) * (block_height / RUN) * size.x) +
                            get_group_id(1) * size.x + left;
    tails += get_group_id(1) * (block_height / RUN) * size.x + left;
    const int own_columns = min(columns, size.x - left);

    Total totals[COLUMNS];
    clear(totals);
    if (steps.x > 0) {
        for (int column = 0; column < own_columns; ++column) {
            totals[column] = carried[column];
        }
    }
    const bool has_repeats = (COMBINE == COMBINE_SUM) & (repeats > 0);
    const Phase periods = next_phase(&steps, has_repeats ? runs_in(period) : 0);
    const Phase first_window = next_phase(&steps, runs_in(taps));
    const Phase block = next_phase(&steps, runs_in(rows));

    include_periods(source, size, columns, period, periods, totals);
    if (has_repeats & first_window.starts) {
        repeat(totals, columns, repeats);
    }
    // Up the first window, noting the tail below each run.
    for (int step = first_window.begin; step < first_window.end; ++step) {
        const int first = (runs_in(taps) - 1 - step) * RUN;
        for (int column = 0; column < columns; ++column) {
            if (first < rows && column < own_columns) {
                tails[(size_t)(first / RUN) * size.x + column] = totals[column].value;
            }
        }
        if (first > 0) {
            const Run run = run_at(source, size, top - radius + first, taps - first);
            include_run(&run, columns, totals);
        }
    }

    if (block.starts) {
        clear(totals);
    }
    for (int first = block.begin * RUN; first < block.end * RUN; first += RUN) {
        const Run leaving = run_at(source, size, top - radius + first, taps - first);
        const Run entering = run_at(source, size, top + radius + 1 + first, RUN);
        for (int column = 0; column < columns; ++column) {
            const float4 tail = column < own_columns ? tails[(size_t)(first / RUN) * size.x + column] : 0.0f;
            float4 results[RUN];
            if (taps < RUN) {
                filter_run_directly(source, size, top - radius, taps, column, tail, results);
            } else {
                filter_run(&leaving, &entering, column, tail, &totals[column], results);
            }
#pragma unroll
            for (int n = 0; n < RUN; ++n) {
                results[n] *= COMBINE == COMBINE_SUM ? scale : 1.0f;
            }
            store_run(results, swapped, transposed + first, column, size.y,
                      (int2)(size.x - group_left, rows - first));
        }
    }
    if (steps.y < 0) {
        for (int column = 0; column < own_columns; ++column) {
            carried[column] = totals[column];
        }
    }
}
