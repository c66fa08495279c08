// Each group sorts one tile by all its bits, on NVIDIA's GPUs. The destination may be the source.
#include "bucket_sort.cl"

TILE_KERNEL void sort_one_tile(PASS_PARAMETERS) {
    local BucketSort shared;
    const uint first = get_group_id(0) * TILE;
    const uint count = count_of(pass, counter);
    if (first < count) {
        const KeyRange all = {.least = 0, .greatest = low_bits(pass.bit_count)};
        sort_range(first, tile_length(first, count), all, &shared, PASS_ARGUMENTS);
    }
}
