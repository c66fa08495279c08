// The kernel `filter_window`, for a filter that takes a small window one row at a time. Before including
// this, the filter includes part.cl and defines:
//
//   Parameters  what the host passes, by value
//   State       what it remembers of the rows above, which starts as zeros
//   Part advance(State* state, const Part* row, bool is_odd, const Parameters parameters)
//
// `row` holds the 2 * RADIUS_X + 1 values of the window's bottom row, and `is_odd` alternates from row to
// row. The result is that of the pixel RADIUS_Y rows higher.
#pragma once

#if CHANNELS == 16
#include "window_tiles.cl"
#elif defined(RUN)
#include "window_runs.cl"
#else
#include "window_strips.cl"
#endif
