// The neighbourhood filters as stages of a tile. Their radii and weights are arguments, so no new value needs
// a new program. Each but the first makes the Run of one site.
#pragma once

#include "image/filter/combine.cl"
#include "image/filter/finish.cl"
#include "image/filter/median.cl"
#include "image/filter/sobel.cl"
#include "tile.cl"

/// Adds `taps` taps to RUN sums whose inputs lie `stride` cells apart, as the taps do. So one load serves all
/// sums. The window of inputs is a ring, which takes RUN taps to come round.
CLKIT_INLINE void slide(const TILE Cell* input, int stride, global const float* weights, int weight_stride,
                        int taps, int combine, Part* sums) {
    Part window[RUN];
    FOR_RUN(n) {
        window[n] = get_part(input + n * stride);
        sums[n] = WITH_TAP(combine, sums[n], weights[0], window[n]);
    }
    input += RUN * stride;
    weights += weight_stride;
    for (int rest = taps - 1;; rest -= RUN, input += RUN * stride, weights += RUN * weight_stride) {
        FOR_RUN(tap) {
            // Where a Part is one pixel, the taps are those of a whole window, whose number is odd.
            if ((PART_PIXELS > 1 || tap % 2 == 0) && rest == tap) {
                return;
            }
            window[tap] = get_part(input + tap * stride);
            const float weight = weights[tap * weight_stride];
            FOR_RUN(n) {
                sums[n] = WITH_TAP(combine, sums[n], weight, window[(tap + 1 + n) % RUN]);
            }
        }
    }
}

/// The first half of a separable filter, as a whole stage. A site is RUN parts of one row. On a GPU,
/// neighbours take different rows, which an odd pitch spreads over the banks.
CLKIT_INLINE void filter_across(TILE Cell* tile, Stage stage, global const float* weights, int combine) {
    const int taps = 2 * stage.reach.x + 1;
    FOR_ROUNDS(round, stage) {
        const Site site = site_of(stage, round, (int2)(RUN * PART_PIXELS, 1), LANES == 1);
        Part sums[RUN];
        if (site.is_active) {
            FOR_RUN(n) {
                sums[n] = NEUTRAL(combine);
            }
            // Taps that lie a whole Part apart share their loads.
            int phase = 0;
            do {
                slide(cell_at(tile, stage.from, site.at) + phase, PART_PIXELS, weights + phase, PART_PIXELS,
                      (uint)(taps - phase + PART_PIXELS - 1) / PART_PIXELS, combine, sums);
            } while (++phase < PART_PIXELS && phase < taps);
        }
        share_tile();
        if (site.is_active) {
            FOR_RUN(n) {
                put_part(sums[n], cell_at(tile, stage.to, site.at) + n * PART_PIXELS);
            }
        }
    }
    share_tile();
}

/// The area of the pixels at the centres of a filter's windows, from its first and last stages.
CLKIT_INLINE int2 centres_of(Stage first, Stage last) {
    return (int2)(first.from.x + last.reach.y * first.from.y + first.reach.x, first.from.y);
}

/// The second half, or a whole convolution: `weights` holds one column after another. The pixels that
/// `finish` needs at the windows' centres are in the area `centres`.
CLKIT_INLINE void filter_down(TILE Cell* tile, Stage stage, Site site, global const float* weights,
                              int columns, int combine, int finish, int2 centres, float2 finish_parameters,
                              Run* run) {
    const int taps = 2 * stage.reach.y + 1;
    FOR_PARTS(part) {
        const int2 at = site.at + (int2)(part * PART_PIXELS, 0);
        Part sums[RUN];
        FOR_RUN(n) {
            sums[n] = NEUTRAL(combine);
        }
        for (int column = 0; column < columns; ++column) {
            slide(cell_at(tile, stage.from, at) + column, stage.from.y, weights + column * taps, 1, taps,
                  combine, sums);
        }
        FOR_RUN(n) {
            const Part centre =
                finish == FINISH_NONE ? 0.0f : get_part(cell_at(tile, centres, at) + n * centres.y);
            run->values[part * RUN + n] = finished(finish, sums[n], centre, finish_parameters);
        }
    }
}

/// For a filter that takes its window a row at a time, as those of image/filter/window.cl do. It starts
/// afresh, and the compiler drops the work for the rows above and below.
#define FILTER_BY_ROWS(tile, stage, site, RADIUS, State, ADVANCE, run)                               \
    FOR_PARTS(part) {                                                                                \
        const TILE Cell* const input = cell_at(tile, (stage).from, (site).at) + part * PART_PIXELS;  \
        State state = {0};                                                                           \
        _Pragma("unroll") for (int line = 0; line < RUN + 2 * (RADIUS); ++line) {                    \
            Part row[2 * (RADIUS) + 1];                                                              \
            _Pragma("unroll") for (int tap = 0; tap <= 2 * (RADIUS); ++tap) {                        \
                row[tap] = get_part(input + line * (stage).from.y + tap);                            \
            }                                                                                        \
            (run)->values[part * RUN + (line < 2 * (RADIUS) ? 0 : line - 2 * (RADIUS))] = (ADVANCE); \
        }                                                                                            \
    }

CLKIT_INLINE void filter_median3(TILE Cell* tile, Stage stage, Site site, Run* run){
    FILTER_BY_ROWS(tile, stage, site, 1, Median3, advance_median3(&state, row, line % 2), run)}

CLKIT_INLINE void filter_median5(TILE Cell* tile, Stage stage, Site site, Run* run){
    FILTER_BY_ROWS(tile, stage, site, 2, Median5, advance_median5(&state, row, line % 2), run)}

CLKIT_INLINE void filter_sobel(TILE Cell* tile, Stage stage, Site site, Run* run){
    FILTER_BY_ROWS(tile, stage, site, 1, Sobel, advance_sobel(&state, row), run)}

/// Changes nothing. A crop is only this and another corner.
CLKIT_INLINE void copy_site(TILE Cell* tile, Stage stage, Site site, Run* run) {
    FOR_PARTS(part) {
        FOR_RUN(n) {
            run->values[part * RUN + n] =
                get_part(cell_at(tile, stage.from, site.at + (int2)(part * PART_PIXELS, n)));
        }
    }
}
