// Scattering the long segments on NVIDIA's GPUs: a pass of Onesweep, in which a chunk's counts take the place
// of the look-back.
#include "algorithm/sort/long_segments.cl"
#include "onesweep_phases.cl"

TILE_KERNEL void scatter_segments(PASS_PARAMETERS, CHUNK_PARAMETERS) {
    local Shared shared;
    if (!has_chunk(chunk_list, count_total, counts)) {
        return;
    }
    const SegmentChunk own = own_segment_chunk(chunk_list);
    const Swept swept = {.pass = pass};
    uint next = start_of_digit(counts, own, item_id());
    for (uint first = own.begin; first < own.end; first += TILE) {
        const uint length = tile_length(first, own.end);
        KEY keys[ITEMS];
        global const KEY* tile = VIEW(const KEY, keys_from, pass.keys_from) + first;
        load_keys(tile, length, keys);
        const bool is_free = may_reorder(tile, length, 0, pass);
        begin_tile(0, &shared);
        uint ranks[ITEMS];
        find_digits(keys, length, swept, ranks);
        const uint count = count_digits(ranks, &shared);
        const uint start = scan_warp_counts(count, shared.stage.warp_digits, &shared.group_sum);
        rank_digits(ranks, takes_atomics(is_free, count), &shared);
        stage_keys(keys, ranks, &shared);
        prefetch_values(first, length, PASS_ARGUMENTS);
        write_tile(begin_writing(start, count, next, length, &shared.stage), ranks, first, length, swept,
                   &shared, PASS_ARGUMENTS);
        next += count;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
