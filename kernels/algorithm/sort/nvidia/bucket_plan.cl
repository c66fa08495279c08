// Predicts how many top digits leave buckets of at most BUCKET_TILE keys: see buckets.cl. A wrong prediction
// costs only time.
#include "block/ptx.cl"
#include "onesweep_plan.cl"

/// An estimate is raised by this many standard deviations of what chance does to a count.
#define MARGIN 5.0f

/// Small counts stray further than MARGIN allows: chance alone gives a bucket this many keys of the sample.
#define CHANCE_CROWD 12u

/// A tile is a sample of the keys, whose buckets are hashed into slots. Other bits of the hash pick a
/// second slot.
#define SLOTS 8192u
#define SECOND_SLOTS 2048u
#define GOLDEN_RATIO 0x9E3779B97F4A7C15ul

typedef struct {
    uint commonest[MAX_PASSES];  // The greatest count of each pass's digits.
    uint slots[SLOTS];
    uint second_slots[SECOND_SLOTS];
    uint pairs;
} Evidence;

CLKIT_INLINE float with_margin(float count) {
    return count + MARGIN * sqrt(count);
}

CLKIT_INLINE uint hash_of(ulong bits) {
    bits *= GOLDEN_RATIO;
    return (uint)((bits ^ bits >> 32) * GOLDEN_RATIO >> 32);
}

CLKIT_INLINE void find_commonest_digits(global const Header* header, local Evidence* evidence) {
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
CLKIT_INLINE float largest_bucket(uint low_digits, uint varying, float count,
                                  local const Evidence* evidence) {
    float share = 1;
    float surplus = count;
    for (uint number = low_digits; number < MAX_PASSES; ++number) {
        if (varying >> number & 1) {
            share *= evidence->commonest[number] / count;
            surplus = min(surplus, evidence->commonest[number] - with_margin(count / RADIX));
        }
    }
    return with_margin(share * count) + max(surplus, 0.0f);
}

/// The hashes of the buckets of a sample of the keys.
CLKIT_INLINE void take_sample(global const KEY* keys, uint count, uint low_digits, Pass pass,
                              uint hashes[ITEMS]) {
    KEY sample[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        sample[i] = keys[mul_hi(hash_of(striped(i)), count)];
    }
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        hashes[i] = hash_of(compared_bits(sample[i], pass) >> low_digits * RADIX_BITS);
    }
}

CLKIT_INLINE void fill_slots(const uint hashes[ITEMS], local Evidence* evidence) {
    for (uint slot = item_id(); slot < SLOTS; slot += GROUP_SIZE) {
        evidence->slots[slot] = 0;
    }
    for (uint slot = item_id(); slot < SECOND_SLOTS; slot += GROUP_SIZE) {
        evidence->second_slots[slot] = 0;
    }
    if (item_id() == 0) {
        evidence->pairs = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint pairs = 0;
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        pairs += atomic_inc(&evidence->slots[hashes[i] % SLOTS]);
    }
    atomic_add(&evidence->pairs, pairs);
    barrier(CLK_LOCAL_MEM_FENCE);
}

/// Many large buckets show as too many pairs of the sample that share a slot.
CLKIT_INLINE bool has_too_many_pairs(uint count, local const Evidence* evidence) {
    const float chance = 1.0f / SLOTS + (float)BUCKET_TILE / count;
    return evidence->pairs > with_margin(chance * TILE * TILE / 2);
}

/// One large bucket crowds its slot. So can a few that each fit a tile, but the second slots part those.
CLKIT_INLINE bool finds_crowded_bucket(const uint hashes[ITEMS], uint count, local Evidence* evidence) {
    const uint limit = max((uint)with_margin((float)BUCKET_TILE / count * TILE), CHANCE_CROWD);
    bool is_found = false;
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        if (evidence->slots[hashes[i] % SLOTS] > limit) {
            is_found |= atomic_inc(&evidence->second_slots[hashes[i] / SLOTS % SECOND_SLOTS]) == limit;
        }
    }
    return is_found;
}

/// Digits that depend on each other make large buckets out of even counts, which only a sample can show.
CLKIT_INLINE bool sample_is_spread(global const KEY* keys, uint count, uint low_digits, Pass pass,
                                   local Evidence* evidence) {
    uint hashes[ITEMS];
    take_sample(keys, count, low_digits, pass, hashes);
    fill_slots(hashes, evidence);
    return !any_in_group(has_too_many_pairs(count, evidence) ||
                         finds_crowded_bucket(hashes, count, evidence));
}

/// Sorting the buckets takes as long as a pass, so they must save at least so many.
#define MIN_SAVED_PASSES 2

/// It takes the fewest top digits that will do, out of those that vary.
TILE_KERNEL void plan_buckets(PASS_PARAMETERS, uint min_count, uint launches) {
    local Evidence evidence;
    const uint count = count_of(pass, counter);
    if (count < min_count) {
        return;
    }
    global Header* header = header_of(workspace, pass);
    find_commonest_digits(header, &evidence);

    global const KEY* keys = VIEW(const KEY, keys_from, pass.keys_from);
    const uint varying = header->varying_digits;
    // Sorting by passes alone may end with a copy.
    const uint passes = popcount(digits_to_sweep(varying, launches, false));
    for (uint low_digits = MAX_PASSES - 1; low_digits > 0; --low_digits) {
        const uint top = varying >> low_digits << low_digits;
        if ((varying >> low_digits & 1) != 0 && top != varying &&
            popcount(top) + MIN_SAVED_PASSES <= passes &&
            largest_bucket(low_digits, varying, count, &evidence) <= BUCKET_TILE &&
            sample_is_spread(keys, count, low_digits, pass, &evidence)) {
            if (item_id() == 0) {
                header->low_digits = low_digits;
                plan_passes(header, top, launches);
            }
            return;
        }
    }
}
