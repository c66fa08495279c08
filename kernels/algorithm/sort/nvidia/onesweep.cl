// One pass of Onesweep, for NVIDIA's GPUs. Speed grows with the tile, because longer runs of a digit are
// written.
#include "onesweep_copy.cl"
#include "onesweep_phases.cl"
#include "onesweep_status.cl"
#include "onesweep_workspace.cl"

/// `pass` is one of so many `launches`, and the plan gives it its digit. Whichever runs first reads
/// `source_keys` as `opening` would, which has all the bits.
TILE_KERNEL void sweep(PASS_PARAMETERS, global const uchar* source_keys, Pass opening, uint launches) {
    local Shared shared;
    const uint key_count = count_of(pass, counter);
    if (get_group_id(0) * TILE >= key_count) {
        return;
    }
    global Header* header = header_of(workspace, pass);
    global uint* status = status_rows(workspace, pass) + item_id();

    uint ticket = item_id() == 0 ? take_ticket(&header->tickets[pass.number]) : 0;
    const uint digit = pass.number + header->digit_shifts[pass.number];
    if (pass.number < header->skipped_launches || pass.number + header->dropped_launches >= launches) {
        return;
    }
    const uint digit_count = header->histograms[digit][item_id()];
    const Swept all_digits = swept_in(opening, header->bucketing);
    const Swept swept = only_digit(all_digits, digit);
    if (pass.number == header->skipped_launches) {
        keys_from = source_keys;
        pass.keys_from = opening.keys_from;
        pass.numbers_values = opening.numbers_values;
    }
    global const KEY* input = VIEW(const KEY, keys_from, pass.keys_from);
    if (any_in_group(digit_count == key_count)) {
        return copy_tiles(key_count, status, PASS_ARGUMENTS);
    }
    uint total;
    const uint digit_start = group_exclusive_sum(digit_count, &total, &shared.group_sum);
    for (;;) {
        const uint tile = begin_tile(ticket, &shared);
        const uint first = tile * TILE;
        if (first >= key_count) {
            return;
        }
        const uint length = tile_length(first, key_count);

        KEY keys[ITEMS];
        load_keys(input + first, length, keys);
        const bool is_free =
            !swept.is_clamped && may_reorder(input + first, length, all_digits.pass.first_bit, swept.pass);
        prefetch_later_tile(input, sizeof(KEY), first, key_count);
        uint ranks[ITEMS];
        find_digits(keys, length, swept, ranks);
        const uint count = count_digits(ranks, &shared);
        publish_count(status, tile, count, pass);
        const uint start = scan_warp_counts(count, shared.stage.warp_digits, &shared.group_sum);
        rank_digits(ranks, takes_atomics(is_free, count), &shared);
        stage_keys(keys, ranks, &shared);

        prefetch_values(first, length, PASS_ARGUMENTS);
        const uint earlier = look_back(status, tile, pass);
        publish_prefix(status, tile, earlier + count, pass);
        write_tile(begin_writing(start, count, digit_start + earlier, length, &shared.stage), ranks, first,
                   length, swept, &shared, PASS_ARGUMENTS);

        const bool has_group_per_tile = get_num_groups(0) * TILE >= key_count;
        if (has_group_per_tile) {
            return;
        }
        ticket = item_id() == 0 ? take_ticket(&header->tickets[pass.number]) : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
