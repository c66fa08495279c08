// Each group sorts one tile by all its bits, on NVIDIA's GPUs. The destination may be the source.
#include "bucket_sort.cl"

/// The values that start with the bits that the tile's keys share. Dealing by those bits would part no keys.
CLKIT_INLINE KeyRange range_of_tile(const KEY keys[ITEMS], KEY first_key, uint length, Pass pass,
                                    local uint* shared_bits) {
    if (item_id() == 0) {
        *shared_bits = KEY_BITS;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const KEY first_bits = compared_bits(first_key, pass);
    const int left = length - first_position();
    KEY differing = 0;
#pragma unroll
    for (int i = 0; i < ITEMS; ++i) {
        differing |= i * WARP_SIZE < left ? compared_bits(keys[i], pass) ^ first_bits : 0;
    }
    atomic_min(shared_bits, (uint)clz(differing));
    barrier(CLK_LOCAL_MEM_FENCE);
    const KEY varying = low_bits(KEY_BITS - *shared_bits);
    return (KeyRange){first_bits & ~varying, first_bits | varying};
}

TILE_KERNEL void sort_one_tile(PASS_PARAMETERS) {
    local BucketSort shared;
    local uint shared_bits;
    const uint first = get_group_id(0) * TILE;
    const uint count = count_of(pass, counter);
    if (first < count) {
        const uint length = tile_length(first, count);
        global const KEY* tile = VIEW(const KEY, keys_from, pass.keys_from) + first;
        KEY keys[ITEMS];
        load_keys(tile, length, keys);
        const KeyRange range = range_of_tile(keys, tile[0], length, pass, &shared_bits);
        sort_range(keys, first, length, range, &shared, PASS_ARGUMENTS);
    }
}
