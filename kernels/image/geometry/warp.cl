// Warps that interpolate by METHOD. Source positions have FRACTION_BITS bits after the point, since
// a float is too coarse across a large image.
#include "image/common/border.cl"
#include "image/common/tiling.cl"
#include "interpolation.cl"

// How the positions are found. MAP is one of these.
#define MAP_AFFINE 0
#define MAP_PERSPECTIVE 1
#define MAP_IMAGE 2

#define ONE (1L << FRACTION_BITS)
#define RADIUS RADIUS_OF(METHOD)
#define TAPS (2 * RADIUS)

/// Finds the weights along one axis, and returns the index of the first.
CLKIT_INLINE int find_taps(long position, float weights[TAPS]) {
    const long from_centre = position - ONE / 2;
    const float fraction = (float)(uint)(from_centre & (ONE - 1)) * (1.0f / ONE);
    const float8 offsets = (float8)(0, 1, 2, 3, 4, 5, 6, 7) - (RADIUS - 1);
    const union {
        float8 all;
        float tap[8];
    } raw = {curve(METHOD, offsets > 0.0f ? offsets - fraction : fraction - offsets)};
    float total = 0.0f;
#pragma unroll
    for (int tap = 0; tap < TAPS; ++tap) {
        total += raw.tap[tap];
    }
#pragma unroll
    for (int tap = 0; tap < TAPS; ++tap) {
        // The other curves add up to 1 by themselves.
        weights[tap] = raw.tap[tap] * (METHOD == LANCZOS ? 1.0f / total : 1.0f);
    }
    return (int)(from_centre >> FRACTION_BITS) - (RADIUS - 1);
}

CLKIT_INLINE float4 weigh_square(global const float4* source, int2 size, int left, int top,
                                 const float across[TAPS], const float down[TAPS], bool is_inside) {
    float4 sum = 0.0f;
#pragma unroll
    for (int row = 0; row < TAPS; ++row) {
        float4 line = 0.0f;
#pragma unroll
        for (int column = 0; column < TAPS; ++column) {
            line += across[column] * (is_inside ? (source + (size_t)(top + row) * size.x + left)[column]
                                                : pixel_at(source, left + column, top + row, size));
        }
        sum += down[row] * line;
    }
    return sum;
}

CLKIT_INLINE float4 interpolate(global const float4* source, int2 size, long x, long y) {
    if (METHOD == NEAREST) {
        return pixel_at(source, x >> FRACTION_BITS, y >> FRACTION_BITS, size);
    }
    float across[TAPS];
    float down[TAPS];
    const int left = find_taps(x, across);
    const int top = find_taps(y, down);
    if (left >= 0 && top >= 0 && left + TAPS <= size.x && top + TAPS <= size.y) {
        return weigh_square(source, size, left, top, across, down, true);
    }
    if (BORDER == CLKIT_BORDER_ZERO && (left <= -TAPS || top <= -TAPS || left >= size.x || top >= size.y)) {
        return 0.0f;
    }
    return weigh_square(source, size, left, top, across, down, false);
}

/// A position that is NaN stands for no pixel.
CLKIT_INLINE float4 interpolate_at(global const float4* source, int2 size, float2 position) {
    if (isnan(position.x) || isnan(position.y)) {
        return 0.0f;
    }
    const long2 fixed =
        convert_long2(clamp(position, -(float)MAX_DISTANCE, (float)MAX_DISTANCE) * (float)ONE);
    return interpolate(source, size, fixed.x, fixed.y);
}

#if MAP == MAP_AFFINE

/// The top left pixel's centre comes from `origin`, and its neighbours' from a step further.
kernel void warp(global const float4* restrict source, int2 source_size, global float4* restrict destination,
                 int2 size, long2 origin, long2 column_step, long2 row_step) {
    FOR_TILE_ROWS(y, size.y) {
        FOR_TILE_COLUMNS(x, size.x) {
            destination[(size_t)y * size.x + x] =
                interpolate(source, source_size, origin.x + y * row_step.x + x * column_step.x,
                            origin.y + y * row_step.y + x * column_step.y);
        }
    }
}

#elif MAP == MAP_PERSPECTIVE

/// The same in homogeneous coordinates. A pixel whose weight is not above 0 lies beyond the horizon.
kernel void warp_perspective(global const float4* restrict source, int2 source_size,
                             global float4* restrict destination, int2 size, float4 origin,
                             float4 column_step, float4 row_step) {
    FOR_TILE_ROWS(y, size.y) {
        FOR_TILE_COLUMNS(x, size.x) {
            const float4 point = (float)x * column_step + ((float)y * row_step + origin);
            destination[(size_t)y * size.x + x] =
                interpolate_at(source, source_size, point.z > 0.0f ? point.xy / point.z : (float2)(NAN));
        }
    }
}

#else

/// `destination` may be `map`.
kernel void remap(global const float4* restrict source, int2 source_size, global float4* destination,
                  int2 size, global const float4* map, float2 scale) {
    FOR_TILE_ROWS(y, size.y) {
        FOR_TILE_COLUMNS(x, size.x) {
            const size_t index = (size_t)y * size.x + x;
            destination[index] = interpolate_at(source, source_size, map[index].xy * scale);
        }
    }
}

#endif
