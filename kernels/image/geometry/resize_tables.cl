// The taps of a resize. Positions are exact fractions, since a float is too coarse across a large image.
// A work-item makes up to MAX_TAPS weights of one new pixel.
#include "interpolation.cl"
#include "launch/parts.cl"
#include "resize_axis.cl"

long floored_quotient(long dividend, long divisor) {
    return (dividend < 0 ? dividend - divisor + 1 : dividend) / divisor;
}

long centre_of_new(Axis axis, int index) {
    return axis.offset + (2L * index + 1) * axis.new_half;
}

/// The curve's unit: a pixel of the coarser image, which is what antialiases.
long curve_unit(Axis axis) {
    return 2L * max(axis.new_half, axis.source_half);
}

int find_first_tap(Axis axis, int index) {
    const long reach = axis.method == NEAREST ? 0
                       : axis.method == AREA  ? axis.new_half
                       : axis.method == PHOTO ? (axis.taps - 1L) * axis.source_half
                                              : RADIUS_OF(axis.method) * curve_unit(axis) - axis.source_half;
    return floored_quotient(centre_of_new(axis, index) - reach, 2L * axis.source_half);
}

/// Keys's cubic, whose slope at a distance of 1 is `slope`.
float keys_cubic(float distance, float slope) {
    const float rest = fmax(2.0f - distance, 0.0f);
    return (distance - 1.0f) *
           (distance < 1.0f ? ((slope + 2.0f) * distance - 1.0f) * distance - 1.0f : slope * rest * rest);
}

/// A slope of -1 keeps as much detail as Lanczos, but would show ripples in an enlarged gradient.
float photo_slope(Axis axis) {
    return axis.source_half < axis.new_half ? -1.0f : -0.75f;
}

float cubic_b_spline(float distance) {
    const float outer = fmax(2.0f - distance, 0.0f);
    const float inner = fmax(1.0f - distance, 0.0f);
    return (outer * outer * outer - 4.0f * inner * inner * inner) / 6.0f;
}

float raw_weight(Axis axis, int index, int source_index) {
    const long offset = (2L * source_index + 1) * axis.source_half - centre_of_new(axis, index);
    if (axis.method == AREA) {
        const long overlap = min(offset + axis.source_half, (long)axis.new_half) -
                             max(offset - axis.source_half, -(long)axis.new_half);
        return (float)max(overlap, 0L) / (2.0f * axis.source_half);
    }
    if (axis.method == NEAREST) {
        return 1.0f;
    }
    const float distance = fabs((float)offset / (float)curve_unit(axis));
    if (axis.method == PHOTO) {
        // The sign decides which pixels bound the result, so a rounded distance must not miss the zero.
        return abs(offset) == curve_unit(axis) ? 0.0f : keys_cubic(distance, photo_slope(axis));
    }
    if (axis.method == B_SPLINE) {
        return cubic_b_spline(distance);
    }
    return distance < RADIUS_OF(axis.method) ? curve(axis.method, (float8)(distance)).s0 : 0.0f;
}

/// The sum of a new pixel's raw weights. Very many of them add up to the curve's integral.
float total_weight(Axis axis, int index, int first) {
    if (axis.taps > MAX_TAPS) {
        return INTEGRAL_OF(axis.method) * axis.new_half / axis.source_half;
    }
    float total = 0.0f;
    for (int tap = 0; tap < axis.taps; ++tap) {
        total += raw_weight(axis, index, first + tap);
    }
    return total;
}

kernel void make_tables(global float* tables, Axis across, Axis down, int zero_border) {
    const Axis axis = get_global_id(1) == 0 ? across : down;
    const int index = (uint)get_global_id(0) % axis.to;
    const long begin = (long)((uint)get_global_id(0) / axis.to) * MAX_TAPS;
    if (begin >= axis.taps) {
        return;
    }
    const int first = find_first_tap(axis, index);
    if (begin == 0) {
        ((global int*)tables)[first_tap_at(axis, index)] = first;
    }
    const float total = total_weight(axis, index, first);
    for (int tap = begin; tap < min((int)begin + MAX_TAPS, axis.taps); ++tap) {
        const bool is_blank = zero_border && (uint)(first + tap) >= (uint)axis.from;
        tables[weight_at(axis, index, tap)] = is_blank ? 0.0f : raw_weight(axis, index, first + tap) / total;
    }
}
