// The range, mean and spread of each work-group's pixels. Everything is added in a fixed order.
// With RANGE_ONLY, the mean and the spread stay 0.
#include "run.cl"
#include "sample.cl"

typedef struct {
    Pixels low;
    Pixels high;
    Pixels weight;
    Pixels mean;
    Pixels squares;  // The weighted sum of squared distances from the mean.
} Moments;

/// Chan's update, which unlike a sum of squares stays accurate when the spread is small beside the mean.
CLKIT_INLINE Moments merged(Moments a, Moments b) {
    Moments both = {b.low < a.low ? b.low : a.low, b.high > a.high ? b.high : a.high, a.weight + b.weight};
#if !RANGE_ONLY
    const Pixels share = both.weight > 0.0f ? b.weight / both.weight : (Pixels)(0.0f);
    const Pixels distance = b.mean - a.mean;
    both.mean = a.mean + share * distance;
    both.squares = a.squares + (b.squares + a.weight * share * distance * distance);
#endif
    return both;
}

CLKIT_INLINE Moments moments_of(Sample sample) {
    const Ints counts = sample.weight > 0.0f;
    const Moments one = {counts ? sample.value : (Pixels)(INFINITY),
                         counts ? sample.value : (Pixels)(-INFINITY), sample.weight, sample.value,
                         (Pixels)(0.0f)};
    return one;
}

/// Each group writes its Moments, which have a lane for each channel of each of PIXELS pixels.
kernel void measure(global const float4* restrict pixels, ulong count, global float* restrict results) {
    const Sample nothing = {(Pixels)(0.0f), (Pixels)(0.0f)};
    Moments own = moments_of(nothing);
    FOR_RUN(index, count) {
        own = merged(own, moments_of(sample_of(load_pixels(pixels + index, count - index))));
    }

    local Moments shared[GROUP_SIZE];
    const int item = get_local_id(0);
    for (int half_size = GROUP_SIZE / 2; half_size > 0; half_size /= 2) {
        if (item >= half_size && item < 2 * half_size) {
            shared[item] = own;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < half_size) {
            own = merged(own, shared[item + half_size]);
        }
    }
    if (item == 0) {
        ((global Moments*)results)[get_group_id(0)] = own;
    }
}
