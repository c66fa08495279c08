// The launches before Onesweep's passes.
#include "block/ptx.cl"
#include "onesweep_plan.cl"

/// The counts have one column for each bank of local memory, and each pass has this many of the columns.
#define COPIES (WARP_SIZE / MAX_PASSES)

kernel void clear_header(global uchar* workspace, Pass pass) {
    ((global uint*)header_of(workspace, pass))[get_global_id(0)] = 0;
}

/// Each lane starts at another column and goes round, so a warp never has two atomics in one bank.
CLKIT_INLINE void count_key(KEY bits, local uint (*counts)[WARP_SIZE]) {
    const uint first_digit = lane_id() / COPIES;
    const KEY digits = rotate(bits, (KEY)(KEY_BITS - first_digit * RADIX_BITS));
#pragma unroll
    for (uint step = 0; step < MAX_PASSES; ++step) {
        const uint digit = (uint)(digits >> step * RADIX_BITS) % RADIX;
        atomic_inc(&counts[digit][(lane_id() + step * COPIES) % WARP_SIZE]);
    }
}

CLKIT_INLINE void count_tile(global const KEY* tile, uint length, bool is_clamped, Swept swept,
                             local uint (*counts)[WARP_SIZE]) {
    if (length == TILE) {
        KEY held[ITEMS];
#pragma unroll
        for (uint i = 0; i < ITEMS; ++i) {
            held[i] = tile[striped(i)];
        }
#pragma unroll
        for (uint i = 0; i < ITEMS; ++i) {
            count_key(swept_bits(held[i], is_clamped, swept), counts);
        }
    } else {
        for (uint index = item_id(); index < length; index += GROUP_SIZE) {
            count_key(swept_bits(tile[index], is_clamped, swept), counts);
        }
    }
}

CLKIT_INLINE void add_to_histograms(local uint (*counts)[WARP_SIZE], global Header* header) {
    for (uint bin = item_id(); bin < MAX_PASSES * RADIX; bin += GROUP_SIZE) {
        const uint number = bin / RADIX;
        const uint digit = bin % RADIX;
        uint sum = 0;
#pragma unroll
        for (uint copy = 0; copy < COPIES; ++copy) {
            sum += counts[digit][number * COPIES + (copy + digit) % COPIES];
        }
        if (sum != 0) {
            atomic_add(&header->histograms[number][digit], sum);
        }
    }
}

/// For the whole group, once all digits are counted. A digit is shared if that in one key's `bits` has the
/// count of all.
CLKIT_INLINE void plan_varying_digits(global Header* header, KEY bits, uint count, uint launches,
                                      bool must_move) {
    if (warp_id() == 0) {
        const uint number = lane_id() % MAX_PASSES;
        const uint digit = (uint)(bits >> number * RADIX_BITS) % RADIX;
        const uint varying =
            clkit_ballot(OWN_WARP, lane_id() < MAX_PASSES &&
                                       load_relaxed_uint(&header->histograms[number][digit]) != count);
        if (lane_id() == 0) {
            // Buckets are sorted from either side, once a pass has left the source.
            const bool has_buckets = header->bucketing.digits != 0;
            plan_passes(header,
                        has_buckets ? max(varying, 1u) : digits_to_sweep(varying, launches, must_move),
                        launches);
        }
    }
}

/// Counts the digits of all passes, and clears the status words of their tiles, which have `pass_tile` keys.
/// From `min_planned` keys on, the last group to finish makes the plan.
TILE_KERNEL void count_all_digits(PASS_PARAMETERS, uint pass_tile, uint min_planned, uint launches,
                                  uint must_move) {
    local uint counts[RADIX][WARP_SIZE];
    const uint count = count_of(pass, counter);
    global const KEY* keys = VIEW(const KEY, keys_from, pass.keys_from);
    global Header* header = header_of(workspace, pass);
    const Swept swept = swept_in(pass, header->bucketing);

    const uint status_words = (count + pass_tile - 1) / pass_tile * RADIX;
    for (uint word = get_global_id(0); word < status_words; word += get_global_size(0)) {
        status_rows(workspace, pass)[word] = 0;
    }
    if (get_group_id(0) * TILE >= count) {
        return;
    }
    for (uint digit = warp_id(); digit < RADIX; digit += GROUP_SIZE / WARP_SIZE) {
        counts[digit][lane_id()] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint first = get_group_id(0) * TILE; first < count; first += get_num_groups(0) * TILE) {
        if (swept.is_clamped) {
            count_tile(keys + first, tile_length(first, count), true, swept, counts);
        } else {
            count_tile(keys + first, tile_length(first, count), false, swept, counts);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    add_to_histograms(counts, header);
    if (count < min_planned) {
        return;
    }
    const KEY first_bits = swept_bits(keys[0], swept.is_clamped, swept);
    const uint groups = min((uint)get_num_groups(0), (count + TILE - 1) / TILE);
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (any_in_group(item_id() == 0 && finishes_last(&header->finished_groups, groups))) {
        plan_varying_digits(header, first_bits, count, launches, must_move);
    }
}
