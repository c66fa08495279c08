// Adding the last few partial sums of histogram.cl to their bins. These are the largest, so it is a
// compensated sum: counts come out exact wherever a float can hold them.
#pragma once

#include <clkit/atomics.cl>

// Mesa simplifies away a rounding error unless contraction is off.
#pragma OPENCL FP_CONTRACT OFF

/// Knuth's two-sum: what rounding takes from `a + b`.
CLKIT_INLINE float rounding_error(float a, float b) {
    const float sum = a + b;
    const float from_b = sum - a;
    const float error = (a - (sum - from_b)) + (b - from_b);
    return isfinite(sum) && isfinite(error) ? error : 0;
}

/// Returns the old sum.
CLKIT_INLINE float add_in_group(global float* sum, float value) {
#if GROUP_SIZE == 1
    const float old = *sum;
    *sum = old + value;
    return old;
#else
    return clkit_atomic_add_f32(sum, value);
#endif
}

#define FOR_OWN(entry, count) for (uint entry = get_local_id(0); entry < (count); entry += GROUP_SIZE)

/// For one group, and at most MAX_LAST_PARTIALS entries. It overwrites `values`.
TILE_KERNEL void add_last_partials(global const uchar* partial_bins, global uchar* partial_values, uint count,
                                   global uchar* sums, ulong sum_offset, ulong bin_count) {
    local float rounded[MAX_LAST_PARTIALS];
    global const ulong* bins = (global const ulong*)partial_bins;
    global float* values = (global float*)partial_values;
    global float* destination = (global float*)(sums + sum_offset);

    FOR_OWN(entry, count) {
        const float value = values[entry];
        values[entry] = bins[entry] < bin_count
                            ? rounding_error(add_in_group(destination + bins[entry], value), value)
                            : 0;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    // A bin's errors must meet each other before they meet its sum, which one of its entries holds meanwhile.
    FOR_OWN(entry, count) {
        rounded[entry] =
            values[entry] != 0 ? as_float(atomic_xchg((global uint*)destination + bins[entry], 0)) : 0;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    FOR_OWN(entry, count) {
        if (values[entry] != 0) {
            add_in_group(destination + bins[entry], values[entry]);
        }
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    FOR_OWN(entry, count) {
        if (rounded[entry] != 0) {
            add_in_group(destination + bins[entry], rounded[entry]);
        }
    }
}
