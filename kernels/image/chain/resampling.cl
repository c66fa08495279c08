// Resizes, flips and turns as stages of a tile. For each, one function finds the corner of its input's area,
// and another makes the Run of one site.
#pragma once

#include "image/geometry/resize_axis.cl"
#include "image/geometry/resize_sum.cl"
#include "tile.cl"

/// The nearest position on one axis that is both in the area and in the image. Others are not needed, but the
/// tables have no entries for them.
CLKIT_INLINE int needed_index(int index, int corner, int extent, int size) {
    return clamp(index, 0, min(corner + extent, size) - 1);
}

CLKIT_INLINE int2 corner_before_resize(int2 corner, global const float* tables, Axis axis, bool is_down) {
    return is_down ? (int2)(corner.x, first_tap(tables, axis, max(corner.y, 0)))
                   : (int2)(first_tap(tables, axis, max(corner.x, 0)), corner.y);
}

/// The rows of a site that are summed side by side, so that none waits for its own last tap. A GPU has other
/// work-items for that, and needs the registers for them.
#define BATCH (LANES == 1 ? 2 : 4)
#define FOR_BATCH(n) _Pragma("unroll") for (int n = 0; n < BATCH; ++n)

#define ADD_TAP_TO_BATCH(sums, which, WEIGHT, VALUE) \
    FOR_BATCH(n) {                                   \
        const int tap = (which);                     \
        (sums)[n] += (WEIGHT) * (VALUE);             \
    }

/// What WEIGH_TAPS of resize_sum.cl does, for a batch of `sums`. WEIGHT and VALUE are expressions of `tap`
/// and `n`. The taps that need no bounds go in pairs, from both ends.
#define WEIGH_BATCH(sums, is_bounded, taps, WEIGHT, VALUE)                                           \
    FOR_BATCH(n) {                                                                                   \
        (sums)[n] = 0.0f;                                                                            \
    }                                                                                                \
    _Pragma("unroll 1") for (int pair = 0; pair < ((is_bounded) ? FIRST_CENTRAL(taps) : (taps) / 2); \
                             ++pair) {                                                               \
        ADD_TAP_TO_BATCH(sums, pair, WEIGHT, VALUE)                                                  \
        ADD_TAP_TO_BATCH(sums, (taps)-1 - pair, WEIGHT, VALUE)                                       \
    }                                                                                                \
    if (is_bounded) {                                                                                \
        Bounds bounds[BATCH];                                                                        \
        FOR_BATCH(n) {                                                                               \
            bounds[n] = no_bounds();                                                                 \
        }                                                                                            \
        FOR_ROLLED_TAPS(FIRST_CENTRAL(taps), END_OF_CENTRAL(taps)) {                                 \
            FOR_BATCH(n) {                                                                           \
                const Part weight = (WEIGHT);                                                        \
                const Part value = (VALUE);                                                          \
                (sums)[n] += weight * value;                                                         \
                bounds[n] = widened(bounds[n], value, weight);                                       \
            }                                                                                        \
        }                                                                                            \
        FOR_BATCH(n) {                                                                               \
            KEEP_WITHIN((sums)[n], bounds[n], taps, WEIGHT, VALUE, FOR_ROLLED_TAPS)                  \
        }                                                                                            \
    } else if ((taps) % 2 != 0) {                                                                    \
        ADD_TAP_TO_BATCH(sums, MIDDLE(taps), WEIGHT, VALUE)                                          \
    }

CLKIT_INLINE void resize_down(TILE Cell* tile, Stage stage, Site site, int2 corner, int2 input_corner,
                              global const float* tables, Axis axis, bool is_bounded, Run* run) {
    FOR_ROWS(batch, RUN / BATCH) {
        int starts[BATCH];
        global const float* weights[BATCH];
        FOR_BATCH(n) {
            const uint row = needed_index(corner.y + site.at.y + batch * BATCH + n, corner.y, stage.extent.y,
                                          stage.size.y);
            starts[n] = (first_tap(tables, axis, row) - input_corner.y) * stage.from.y;
            weights[n] = tables + weight_at(axis, row, 0);
        }
        FOR_PARTS(part) {
            const TILE Cell* const input =
                cell_at(tile, stage.from, (int2)(site.at.x + part * PART_PIXELS, 0));
            Part sums[BATCH];
            WEIGH_BATCH(sums, is_bounded, axis.taps, weights[n][(long)tap * axis.to],
                        get_part(input + tap * stage.from.y + starts[n]))
            FOR_BATCH(n) {
                run->values[part * RUN + batch * BATCH + n] = sums[n];
            }
        }
    }
}

/// One weight for each pixel of a Part.
CLKIT_INLINE Part weights_from(global const float* weights) {
#if PART_PIXELS == 1
    return *weights;
#elif PART_PIXELS == 4
    return (*(global const FourWeights*)weights).s0000111122223333;
#else
    return *(global const LoosePart*)weights;
#endif
}

CLKIT_INLINE void resize_across(TILE Cell* tile, Stage stage, Site site, int2 corner, int2 input_corner,
                                global const float* tables, Axis axis, bool is_bounded, Run* run) {
    FOR_PARTS(part) {
        const int x = corner.x + site.at.x + part * PART_PIXELS;
        int offsets[PART_PIXELS];
#pragma unroll
        for (int n = 0; n < PART_PIXELS; ++n) {
            offsets[n] =
                first_tap(tables, axis, needed_index(x + n, corner.x, stage.extent.x, stage.size.x)) -
                input_corner.x;
        }
        // A Part that lies across an edge reads into the padding around the tables.
        global const float* const weights =
            tables + weight_at(axis, 0, 0) + clamp(x, 1 - PART_PIXELS, stage.size.x - 1);
        FOR_ROWS(batch, RUN / BATCH) {
            const TILE Cell* const input = cell_at(tile, stage.from, (int2)(0, site.at.y + batch * BATCH));
            Part sums[BATCH];
            WEIGH_BATCH(sums, is_bounded, axis.taps, weights_from(weights + (long)tap * axis.to),
                        gather_part(input + n * stage.from.y + tap, offsets))
            FOR_BATCH(n) {
                run->values[part * RUN + batch * BATCH + n] = sums[n];
            }
        }
    }
}

/// The mean of 2x2 pixels, which needs no tables. Its input's corner is twice its own.
CLKIT_INLINE void halve(TILE Cell* tile, Stage stage, Site site, Run* run) {
    FOR_PARTS(part) {
        FOR_RUN(n) {
            const TILE Cell* const upper =
                cell_at(tile, stage.from, 2 * (site.at + (int2)(part * PART_PIXELS, n)));
            const TILE Cell* const lower = upper + stage.from.y;
            const Part left = get_part(upper) + get_part(lower);
            const Part right = get_part(upper + PART_PIXELS) + get_part(lower + PART_PIXELS);
#if PART_PIXELS == 4
            const Part sum = (Part)(left.s0123, left.s89ab, right.s0123, right.s89ab) +
                             (Part)(left.s4567, left.scdef, right.s4567, right.scdef);
#elif PART_PIXELS == 16
            const Part sum = EVENS(left, right) + ODDS(left, right);
#else
            const Part sum = left + right;
#endif
            run->values[part * RUN + n] = 0.25f * sum;
        }
    }
}

/// Mirrors the host's struct of this name.
typedef struct {
    int2 origin;       // Where the top left pixel comes from, and
    int2 column_step;  // how far from there its neighbours to the right
    int2 row_step;     // and below come from.
} Arrangement;

CLKIT_INLINE int2 source_of(int2 at, Arrangement arrangement) {
    return arrangement.origin + at.x * arrangement.column_step + at.y * arrangement.row_step;
}

CLKIT_INLINE int2 corner_before_rearranging(int2 corner, Stage stage, Arrangement arrangement) {
    return min(source_of(corner, arrangement), source_of(corner + stage.extent - 1, arrangement));
}

CLKIT_INLINE void rearrange(TILE Cell* tile, Stage stage, Site site, int2 corner, int2 input_corner,
                            Arrangement arrangement, Run* run) {
    const TILE Cell* const first = cell_at(tile, stage.from, source_of(corner, arrangement) - input_corner);
    const int column_step = arrangement.column_step.x + arrangement.column_step.y * stage.from.y;
    const int row_step = arrangement.row_step.x + arrangement.row_step.y * stage.from.y;
    FOR_PARTS(part) {
        int offsets[PART_PIXELS];
#pragma unroll
        for (int n = 0; n < PART_PIXELS; ++n) {
            offsets[n] = min(site.at.x + part * PART_PIXELS + n, stage.extent.x - 1) * column_step;
        }
        FOR_ROWS(row, RUN) {
            run->values[part * RUN + row] =
                gather_part(first + min(site.at.y + row, stage.extent.y - 1) * row_step, offsets);
        }
    }
}
