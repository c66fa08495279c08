// Predicts how many top digits leave buckets of at most BUCKET_TILE keys: see buckets.cl. A wrong prediction
// costs only time.
#include "../scan/ptx.cl"
#include "onesweep_workspace.cl"

/// An estimate is raised by this many standard deviations of what chance does to a count.
#define MARGIN 5.0f

/// A tile is a sample of the keys, whose buckets are hashed into slots.
#define SLOT_BITS 13
#define SLOTS (1 << SLOT_BITS)
#define GOLDEN_RATIO 0x9E3779B97F4A7C15ul

typedef struct {
    uint commonest[MAX_PASSES];  // The greatest count of each pass's digits.
    uint slots[SLOTS];
    uint pairs;
} Evidence;

PHASE float with_margin(float count) {
    return count + MARGIN * sqrt(count);
}

PHASE ulong scrambled(ulong bits) {
    bits *= GOLDEN_RATIO;
    return (bits ^ bits >> 32) * GOLDEN_RATIO;
}

PHASE void find_commonest_digits(global const Header* header, local Evidence* evidence) {
    if (item_id() < MAX_PASSES) {
        evidence->commonest[item_id()] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint number = 0; number < MAX_PASSES; ++number) {
        atomic_max(&evidence->commonest[number], header->histograms[number][item_id()]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/// The largest bucket if the digits are independent, and one bucket holds the keys by which all stand out.
PHASE float largest_bucket(uint top_passes, float count, Pass pass, local const Evidence* evidence) {
    float share = 1;
    float surplus = count;
    for (uint number = pass_count(pass) - top_passes; number < pass_count(pass); ++number) {
        share *= evidence->commonest[number] / count;
        surplus = min(surplus, evidence->commonest[number] - with_margin(count / RADIX));
    }
    return with_margin(share * count) + max(surplus, 0.0f);
}

/// Digits that depend on each other make large buckets out of even counts. Too many pairs of the sample then
/// share a slot.
PHASE bool sample_is_spread(global const KEY* keys, uint count, uint top_passes, Pass pass,
                            local Evidence* evidence) {
    KEY sample[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        sample[i] = keys[mul_hi((uint)(scrambled(striped(i)) >> 32), count)];
    }
    for (uint slot = item_id(); slot < SLOTS; slot += GROUP_SIZE) {
        evidence->slots[slot] = 0;
    }
    if (item_id() == 0) {
        evidence->pairs = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint pairs = 0;
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        const KEY bucket = compared_bits(sample[i], pass) >> (pass_count(pass) - top_passes) * RADIX_BITS;
        pairs += atomic_inc(&evidence->slots[scrambled(bucket) >> (64 - SLOT_BITS)]);
    }
    atomic_add(&evidence->pairs, pairs);
    barrier(CLK_LOCAL_MEM_FENCE);
    const float chance = 1.0f / SLOTS + (float)BUCKET_TILE / count;
    return evidence->pairs <= with_margin(chance * TILE * TILE / 2);
}

/// Top passes come in twos, so that the keys end on the side where all passes would leave them.
TILE_KERNEL void plan_buckets(PASS_PARAMETERS, uint min_count, uint max_top_passes) {
    local Evidence evidence;
    const uint count = count_of(pass, counter);
    if (count < min_count) {
        return;
    }
    global Header* header = header_of(workspace, pass);
    find_commonest_digits(header, &evidence);

    uint top_passes = 2;
    while (top_passes <= max_top_passes && largest_bucket(top_passes, count, pass, &evidence) > BUCKET_TILE) {
        top_passes += 2;
    }
    if (top_passes > max_top_passes) {
        return;
    }
    const bool is_spread =
        sample_is_spread(VIEW(const KEY, keys_from, pass.keys_from), count, top_passes, pass, &evidence);
    if (is_spread && item_id() == 0) {
        header->skipped_passes = pass_count(pass) - top_passes;
    }
}
