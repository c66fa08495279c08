// Finding the fewest digits that leave buckets of at most BUCKET_TILE keys: see buckets.cl. A small sample
// places the window and names the candidates, which are then tried on one key in KEYS_PER_PROBE. A wrong
// finding costs only time.
#include "block/ptx.cl"
#include "onesweep_plan.cl"

#define SUM KEY
#include "block/group_sum.cl"

#define FEWEST_DIGITS 2
// The host says how many CHOICES of digits there are from that on, and gives MIN_SAVED_PASSES.

/// So many of one row of the sample in a bucket need no trial, whose probes would all queue for one tally.
#define CROWD (GROUP_SIZE / 80)

/// So many probes share a sector.
#define PROBE_RUN 8
/// Chance alone can take a tally past that of a full bucket. So a probe weighs little until the tally is one
/// and a half standard deviations above it.
#define FULL_TALLY (BUCKET_TILE / KEYS_PER_PROBE)
#define OVERFULL_TALLY ((uint)(FULL_TALLY + 1.5f * sqrt((float)FULL_TALLY)))
#define OVERFULL_WEIGHT 20
/// One group sorts this part of the keys in about the time that buckets save.
#define TOLERATED_PART 1024

#define GOLDEN_RATIO 0x9E3779B9u

/// The host has TRIAL_BYTES for it, and for a table of tallies for each choice.
typedef struct {
    KeyRange window;
    uint candidates;          // A bit for each choice that is worth trying.
    uint overflows[CHOICES];  // The weight of the probes that found their bucket full.
} Trial;
_Static_assert(sizeof(Trial) <= TRIAL_BYTES, "The host must make more room");

/// The seed moves the sample and the probes from call to call, so that no input can hide a large bucket from
/// them.
#define TRIAL_PARAMETERS ulong trial_offset, ulong tallies_offset, uint tally_slots, uint seed

CLKIT_INLINE Bucketing bucketing_of(uint choice, KeyRange window) {
    const uint digits = FEWEST_DIGITS + choice;
    const uint window_bits = KEY_BITS - clz(window.greatest - window.least);
    return (Bucketing){digits, sub_sat(window_bits, digits * RADIX_BITS), window};
}

CLKIT_INLINE uint scrambled(uint number, uint seed) {
    number = (number + seed) * GOLDEN_RATIO;
    return (number ^ number >> 16) * GOLDEN_RATIO;
}

/// Consecutive buckets get different slots, as long as they are far fewer.
CLKIT_INLINE uint slot_of(KEY bits, Bucketing bucketing, uint slots) {
    return mul_hi(bucket_number(bits, bucketing) * GOLDEN_RATIO, slots);
}

CLKIT_INLINE bool can_overflow(KEY bits, uint choice, uint candidates, KeyRange window, Pass pass) {
    return (candidates >> choice & 1) != 0 &&
           !is_one_value(bucket_around(bits, bucketing_of(choice, window), pass));
}

/// The sample has a key from each of TILE equal stretches, and each row of it spans them all.
CLKIT_INLINE KEY sample_key(uint row, uint seed, global const KEY* keys, uint count, Pass pass) {
    const uint fraction = upsample(blocked(row), scrambled(blocked(row), seed)) / TILE;
    return compared_bits(keys[mul_hi(fraction, count)], pass);
}

/// A bit for each choice that would save enough passes. Each work-item has the bits in which two keys differ.
CLKIT_INLINE uint gainful_choices(KEY differing, uint launches) {
    uint varying = 0;
#pragma unroll
    for (uint digit = 0; digit < MAX_PASSES; ++digit) {
        varying |= any_in_group((differing >> digit * RADIX_BITS) % RADIX != 0) << digit;
    }
    const uint passes = popcount(digits_to_sweep(varying, launches, false));
    return (1u << min(sub_sat(passes + 1, (uint)(FEWEST_DIGITS + MIN_SAVED_PASSES)), (uint)CHOICES)) - 1;
}

CLKIT_INLINE KEY warp_max(KEY value) {
#pragma unroll
    for (uint distance = 1; distance < WARP_SIZE; distance *= 2) {
        value = max(value, from_lane(value, lane_id() ^ distance));
    }
    return value;
}

/// Of the sample's keys within `bounds`. Its least is the greater if there are none.
CLKIT_INLINE KeyRange range_within(const KEY sample[ITEMS], KeyRange bounds, local KeyRange* warp_ranges) {
    KeyRange own = {~(KEY)0, 0};
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        if (sample[i] >= bounds.least && sample[i] <= bounds.greatest) {
            own = (KeyRange){min(own.least, sample[i]), max(own.greatest, sample[i])};
        }
    }
    own = (KeyRange){~warp_max(~own.least), warp_max(own.greatest)};
    if (lane_id() == 0) {
        warp_ranges[warp_id()] = own;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    own = warp_ranges[lane_id() % WARP_COUNT];
    return (KeyRange){~warp_max(~own.least), warp_max(own.greatest)};
}

/// Without a least or greatest key that lies far from all others, as one that stands for "none" does.
CLKIT_INLINE KeyRange range_of_sample(const KEY sample[ITEMS], local KeyRange* warp_ranges) {
    const KeyRange all = range_within(sample, (KeyRange){0, ~(KEY)0}, warp_ranges);
    barrier(CLK_LOCAL_MEM_FENCE);
    const KeyRange inner = range_within(
        sample, (KeyRange){add_sat(all.least, (KEY)1), sub_sat(all.greatest, (KEY)1)}, warp_ranges);
    if (inner.least > inner.greatest) {
        return all;
    }
    const KEY reach = (inner.greatest - inner.least) / 2;
    return (KeyRange){max(all.least, sub_sat(inner.least, reach)),
                      min(all.greatest, add_sat(inner.greatest, reach))};
}

/// The shortest with a power of two of values. If the sample does not share all the bits above those, it lies
/// in the middle, which leaves room for the tails.
CLKIT_INLINE KeyRange window_around(KeyRange sample, Pass pass) {
    const uint bits =
        max((uint)(KEY_BITS - clz(sample.greatest - sample.least)), (uint)FEWEST_DIGITS * RADIX_BITS);
    const KEY span = low_bits(bits);
    KEY least = sample.least & ~span;
    if (sample.greatest - least > span) {
        const KEY room = span - (sample.greatest - sample.least);
        least = min(sub_sat(sample.least, room / 2), low_bits(pass.bit_count) - span) &
                ~(span >> FEWEST_DIGITS * RADIX_BITS);
    }
    return (KeyRange){least, least + span};
}

/// `bits` is this work-item's key in one row of the sample.
CLKIT_INLINE uint without_crowds(uint candidates, KEY bits, KeyRange window, Pass pass,
                                 local uint (*slots)[GROUP_SIZE]) {
#pragma unroll
    for (uint choice = 0; choice < CHOICES; ++choice) {
        slots[choice][item_id()] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint choice = 0; choice < CHOICES; ++choice) {
        local uint* slot = &slots[choice][slot_of(bits, bucketing_of(choice, window), GROUP_SIZE)];
        const bool is_crowded =
            can_overflow(bits, choice, candidates, window, pass) && atomic_inc(slot) >= CROWD;
        candidates &= ~((uint)any_in_group(is_crowded) << choice);
    }
    return candidates;
}

/// The first group clears the header and prepares the trial. The others clear its tallies.
TILE_KERNEL void sample_keys(PASS_PARAMETERS, TRIAL_PARAMETERS, uint min_count, uint launches) {
    local KeyRange warp_ranges[WARP_COUNT];
    local uint slots[CHOICES][GROUP_SIZE];
    if (get_group_id(0) > 0) {
        for (uint slot = get_global_id(0) - GROUP_SIZE; slot < CHOICES * tally_slots;
             slot += get_global_size(0) - GROUP_SIZE) {
            VIEW(uint, workspace, tallies_offset)[slot] = 0;
        }
        return;
    }
    for (uint word = item_id(); word < sizeof(Header) / sizeof(uint); word += GROUP_SIZE) {
        ((global uint*)header_of(workspace, pass))[word] = 0;
    }
    global const KEY* keys = VIEW(const KEY, keys_from, pass.keys_from);
    const uint count = count_of(pass, counter);
    Trial trial = {.window = {0, low_bits(pass.bit_count)}};
    if (count >= min_count) {
        KEY sample[ITEMS];
#pragma unroll
        for (uint row = 0; row < ITEMS; ++row) {
            sample[row] = sample_key(row, seed, keys, count, pass);
        }
        if (MAY_CLAMP) {
            trial.window = window_around(range_of_sample(sample, warp_ranges), pass);
        }
        const uint gainful = gainful_choices(sample[0] ^ compared_bits(keys[0], pass), launches);
        trial.candidates = without_crowds(gainful, sample[0], trial.window, pass, slots);
    }
    if (item_id() == 0) {
        *VIEW(Trial, workspace, trial_offset) = trial;
    }
}

CLKIT_INLINE uint probe_position(uint probe, uint seed) {
    const uint run = probe / PROBE_RUN;
    return (run * KEYS_PER_PROBE + mul_hi(scrambled(run, seed), (uint)KEYS_PER_PROBE)) * PROBE_RUN +
           probe % PROBE_RUN;
}

CLKIT_INLINE bool is_tolerated(uint overflows, uint count) {
    return overflows / OVERFULL_WEIGHT <= count / KEYS_PER_PROBE / TOLERATED_PART;
}

/// For the whole group. Returns the candidates that remain.
CLKIT_INLINE uint add_overflows(const uint tallies[CHOICES], uint candidates, uint count,
                                global Trial* trial) {
#pragma unroll
    for (uint choice = 0; choice < CHOICES; ++choice) {
        const uint full = count_in_group(tallies[choice] >= FULL_TALLY);
        if (full != 0) {
            const uint own = full + (OVERFULL_WEIGHT - 1) * count_in_group(tallies[choice] >= OVERFULL_TALLY);
            const uint earlier = item_id() == 0 ? atomic_add(&trial->overflows[choice], own) : 0;
            candidates &= ~((uint)any_in_group(!is_tolerated(earlier + own, count)) << choice);
        }
    }
    return candidates;
}

CLKIT_INLINE void take_best_candidate(global const Trial* trial, uint count, global Header* header) {
    for (uint choice = 0; choice < CHOICES; ++choice) {
        if ((trial->candidates >> choice & 1) != 0 &&
            is_tolerated(load_relaxed_uint(&trial->overflows[choice]), count)) {
            header->bucketing = bucketing_of(choice, trial->window);
            return;
        }
    }
}

TILE_KERNEL void try_candidates(PASS_PARAMETERS, TRIAL_PARAMETERS) {
    global Trial* trial = VIEW(Trial, workspace, trial_offset);
    const KeyRange window = trial->window;
    uint candidates = trial->candidates;
    if (candidates == 0) {
        return;
    }
    global const KEY* keys = VIEW(const KEY, keys_from, pass.keys_from);
    const uint count = count_of(pass, counter);
    const uint probes = count / (KEYS_PER_PROBE * PROBE_RUN) * PROBE_RUN;
    for (uint first = get_group_id(0) * GROUP_SIZE; first < probes && candidates != 0;
         first += get_global_size(0)) {
        const uint probe = first + item_id();
        const KEY bits = compared_bits(keys[probe_position(min(probe, probes - 1), seed)], pass);
        uint tallies[CHOICES];
#pragma unroll
        for (uint choice = 0; choice < CHOICES; ++choice) {
            global uint* tally = VIEW(uint, workspace, tallies_offset) + choice * tally_slots +
                                 slot_of(bits, bucketing_of(choice, window), tally_slots);
            tallies[choice] = probe < probes && can_overflow(bits, choice, candidates, window, pass)
                                  ? atomic_inc(tally)
                                  : 0;
        }
        candidates = add_overflows(tallies, candidates, count, trial);
    }
    global Header* header = header_of(workspace, pass);
    if (item_id() == 0 && finishes_last(&header->finished_groups, get_num_groups(0))) {
        take_best_candidate(trial, count, header);
    }
}
