// Counting each channel's values into bins. With LOCAL_COUNTS, a work-group counts in local memory first.
#include "run.cl"
#include "sample.cl"

#define CHANNELS 4

#if !LOCAL_COUNTS
#define COUNT(slot) atomic_inc(counts + (slot))
#elif GROUP_SIZE > 1
#define COUNT(slot) atomic_inc(group_counts + (slot))
#else
#define COUNT(slot) ++group_counts[slot]
#endif

typedef union {
    Ints all;
    int lane[CHANNELS * PIXELS];
} Slots;

/// Where each value counts, or -1.
CLKIT_INLINE Slots slots_of(Sample sample, float4 low, float4 bins_per_unit, int bins) {
    const Pixels position = (sample.value - EACH_PIXEL(low.x, low.y, low.z, low.w)) *
                            EACH_PIXEL(bins_per_unit.x, bins_per_unit.y, bins_per_unit.z, bins_per_unit.w);
    const Ints first = CONVERT_INTS(EACH_PIXEL(0.0f, 1.0f, 2.0f, 3.0f)) * bins;
    const Slots slots = {sample.weight > 0.0f ? first + CONVERT_INTS(limited(position, 0.0f, bins - 1))
                                              : (Ints)(-1)};
    return slots;
}

/// `counts` starts as zeros, and holds one channel's bins after another's.
kernel void count_bins(global const float4* restrict pixels, ulong count, float4 low, float4 bins_per_unit,
                       int bins, global uint* counts, local uint* group_counts) {
    const int local_slots = LOCAL_COUNTS ? CHANNELS * bins : 0;
    for (int slot = get_local_id(0); slot < local_slots; slot += GROUP_SIZE) {
        group_counts[slot] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_RUN(index, count) {
        const Slots slots =
            slots_of(sample_of(load_pixels(pixels + index, count - index)), low, bins_per_unit, bins);
#pragma unroll
        for (int lane = 0; lane < CHANNELS * PIXELS; ++lane) {
            if (slots.lane[lane] >= 0) {
                COUNT(slots.lane[lane]);
            }
        }
    }

    barrier(CLK_LOCAL_MEM_FENCE);
    for (int slot = get_local_id(0); slot < local_slots; slot += GROUP_SIZE) {
        if (group_counts[slot] != 0) {
            atomic_add(counts + slot, group_counts[slot]);
        }
    }
}
