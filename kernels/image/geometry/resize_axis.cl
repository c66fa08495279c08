// How one axis of a resized image is made from the source's.
#pragma once

#include <clkit/detail/common.cl>

/// Mirrors the host's struct of this name.
typedef struct {
    long offset;  // Where the first new pixel starts, in the units below.
    ulong table;
    int method;
    int from;         // The source's length, and
    int to;           // the destination's.
    int taps;         // Source pixels for each new one.
    int source_half;  // Half the length of a source pixel, and
    int new_half;     // of a new one, in any unit that makes both whole.
} Axis;

// From `table` on, the tables hold a row with the first source index of each new pixel, and then a row of
// weights for each tap.

typedef float4 __attribute__((aligned(4))) FourWeights;

CLKIT_INLINE size_t first_tap_at(Axis axis, int index) {
    return axis.table + index;
}

CLKIT_INLINE size_t weight_at(Axis axis, int index, int tap) {
    return axis.table + (size_t)(1 + tap) * axis.to + index;
}

CLKIT_INLINE int first_tap(global const float* tables, Axis axis, int index) {
    return ((global const int*)tables)[first_tap_at(axis, index)];
}
