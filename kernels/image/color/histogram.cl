// Counting each channel's values into bins. With LOCAL_COUNTS, a work-group counts in local memory first.
#include "run.cl"
#include "sample.cl"

#if PIXELS == 1
#define SAMPLE_LANES 4
#else
#define SAMPLE_LANES 16
#endif
#include "algorithm/histogram/bins.cl"

#define CHANNELS 4
#define IN_ALL_PIXELS(pixel) EACH_PIXEL((pixel).x, (pixel).y, (pixel).z, (pixel).w)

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

/// GPUs divide only approximately, which would move a straight colour off its edge. One step of Newton's
/// method gives the exact quotient wherever a float holds it.
CLKIT_INLINE Sample exact_sample_of(Pixels pixels) {
    Sample sample = sample_of(pixels);
#if REFINES_QUOTIENTS
    if (any(ALPHAS(pixels) != 1.0f)) {
        const Pixels error = fma(-sample.value, sample.weight, pixels) / sample.weight;
        sample.value += isfinite(error) ? error : (Pixels)(0.0f);
    }
#endif
    return sample;
}

/// Where each value counts, or -1.
CLKIT_INLINE Slots slots_of(Sample sample, BinScale scale) {
    const Ints first = CONVERT_INTS(EACH_PIXEL(0.0f, 1.0f, 2.0f, 3.0f)) * scale.count;
    const Ints found = first + bins_of(sample.value, scale);
    const Slots slots = {sample.weight > 0.0f ? found : (Ints)(-1)};
    return slots;
}

/// `counts` starts as zeros, and holds one channel's bins after another's.
kernel void count_bins(global const float4* restrict pixels, ulong count, float4 low, float4 high,
                       float4 least_per_unit, float4 most_per_unit, float slack, int bins,
                       global uint* counts, local uint* group_counts) {
    const BinScale scale = {IN_ALL_PIXELS(low),
                            IN_ALL_PIXELS(high),
                            IN_ALL_PIXELS(least_per_unit),
                            IN_ALL_PIXELS(most_per_unit),
                            slack,
                            bins};
    const int local_slots = LOCAL_COUNTS ? CHANNELS * bins : 0;
    for (int slot = get_local_id(0); slot < local_slots; slot += GROUP_SIZE) {
        group_counts[slot] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_RUN(index, count) {
        const Slots slots = slots_of(exact_sample_of(load_pixels(pixels + index, count - index)), scale);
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
