// Looking colours up in a ColorLut: a curve for each channel, a cube, or the one and then the other.
#pragma once

#include "curves.cl"

// The host's table starts with a Grid for the curves and one for the cube. Their entries follow in that
// order.
typedef struct {
    float4 scale;   // From a colour to a position among the entries. Its last lane is their number on an
    float4 offset;  // axis, or 0 if there are none.
} Grid;

#define LUT_HEADER (2 * sizeof(Grid) / sizeof(float4))

/// Where colours lie in a grid: on each axis, the entry below and the share of the one above.
typedef struct {
    LaneInts entry[COLORS];
    Lanes share[COLORS];
} GridPosition;

/// NaN looks up the first entry.
CLKIT_INLINE GridPosition position_in(Grid grid, Planes colors) {
    const float scale[] = {grid.scale.x, grid.scale.y, grid.scale.z};
    const float offset[] = {grid.offset.x, grid.offset.y, grid.offset.z};
    const float last = grid.scale.w - 1.0f;
    GridPosition found;
    FOR_COLORS(c) {
        const Lanes position = limited(colors.color[c] * scale[c] + offset[c], 0.0f, last);
        found.entry[c] = CONVERT_LANE_INTS(limited(position, 0.0f, last - 1.0f));
        found.share[c] = position - CONVERT_LANES(found.entry[c]);
    }
    return found;
}

CLKIT_INLINE Planes through_curves(Planes colors, Grid grid, global const float4* curves) {
    const GridPosition position = position_in(grid, colors);
    FOR_COLORS(c) {
        const IntArray entries = {position.entry[c]};
        FloatArray below;
        FloatArray above;
        for (int lane = 0; lane < LANES; ++lane) {
            below.lane[lane] = ((global const float*)(curves + entries.lane[lane]))[c];
            above.lane[lane] = ((global const float*)(curves + entries.lane[lane] + 1))[c];
        }
        colors.color[c] = below.all + position.share[c] * (above.all - below.all);
    }
    return colors;
}

#define TETRAHEDRON 4

/// Tetrahedral interpolation, which keeps gray on the cube's diagonal. It walks from the cell's darkest
/// corner to its brightest, along the axis with the largest share first.
CLKIT_INLINE Planes through_cube(Planes colors, Grid grid, global const float4* cube) {
    const GridPosition position = position_in(grid, colors);
    const int side = (int)grid.scale.w;
    const LaneInts steps[] = {1, side, side * side};
    const Lanes red = position.share[0];
    const Lanes green = position.share[1];
    const Lanes blue = position.share[2];
    const Lanes higher = red >= green ? red : green;
    const Lanes lower = red >= green ? green : red;
    const Lanes most = blue > higher ? blue : higher;
    const Lanes least = blue < lower ? blue : lower;
    const Lanes middle = blue > higher ? higher : blue < lower ? lower : blue;
    const LaneInts first_step = blue > higher ? steps[2] : red >= green ? steps[0] : steps[1];
    const LaneInts last_step = blue < lower ? steps[2] : red >= green ? steps[1] : steps[0];

    const LaneInts darkest = position.entry[0] + position.entry[1] * steps[1] + position.entry[2] * steps[2];
    const LaneInts brightest = darkest + steps[0] + steps[1] + steps[2];
    const IntArray corners[] = {{darkest}, {darkest + first_step}, {brightest - last_step}, {brightest}};
    const FloatArray weights[] = {{1.0f - most}, {most - middle}, {middle - least}, {least}};
    PixelArray mixed;
    for (int lane = 0; lane < LANES; ++lane) {
        float4 sum = 0.0f;
#pragma unroll
        for (int corner = 0; corner < TETRAHEDRON; ++corner) {
            sum += weights[corner].lane[lane] * cube[corners[corner].lane[lane]];
        }
        mixed.pixel[lane] = sum;
    }
    Planes result = deinterleaved(mixed);
    result.alpha = colors.alpha;
    return result;
}

CLKIT_INLINE Planes clkit_apply_lut(Planes pixels, global const float4* table, float is_srgb) {
    const Grid curves = {table[0], table[1]};
    const Grid cube = {table[2], table[3]};
    Planes colors = straight(pixels);
    if (is_srgb != 0.0f) {
        FOR_COLORS(c) {
            colors.color[c] = light_to_srgb(colors.color[c], 1.0f);
        }
    }
    if (curves.scale.w != 0.0f) {
        colors = through_curves(colors, curves, table + LUT_HEADER);
    }
    if (cube.scale.w != 0.0f) {
        colors = through_cube(colors, cube, table + LUT_HEADER + (int)curves.scale.w);
    }
    if (is_srgb != 0.0f) {
        FOR_COLORS(c) {
            colors.color[c] = srgb_to_light(colors.color[c], 1.0f, false);
        }
    }
    return premultiplied(colors);
}
