// The MSD bucket path of the sort on NVIDIA's GPUs. After passes over only the numbers of bucketing.cl, the
// keys of each bucket lie together. One more launch sorts each bucket. It reads the side where the passes
// ended, which is the spare one if the last launch was left over, and writes the result.
#include "bucket_sort.cl"
#include "large_bucket.cl"
#include "onesweep_workspace.cl"

CLKIT_INLINE KeyRange bucket_of(KEY key, Bucketing bucketing, Pass pass) {
    return bucket_around(compared_bits(key, pass), bucketing, pass);
}

/// For the whole warp, whose lanes probe evenly spaced keys. The end of the `bucket` of the key at `inside`,
/// which is at most `limit`.
CLKIT_INLINE uint end_of_bucket(global const KEY* keys, KeyRange bucket, uint inside, uint limit, Pass pass) {
    while (inside + 1 < limit) {
        const uint step = (limit - inside + WARP_SIZE - 1) / WARP_SIZE;
        const uint probe = inside + lane_id() * step;
        const bool is_inside = probe < limit && compared_bits(keys[probe], pass) <= bucket.greatest;
        inside += (popcount(clkit_ballot(OWN_WARP, is_inside)) - 1) * step;
        limit = min(inside + step, limit);
    }
    return limit;
}

/// Both kernels are given the spare side as `from`, and the result as `to`.
#define READ_WHERE_PASSES_ENDED(header)    \
    if ((header)->dropped_launches == 0) { \
        keys_from = keys_to;               \
        values_from = values_to;           \
        pass.keys_from = pass.keys_to;     \
        pass.values_from = pass.values_to; \
    }

/// Cuts the keys into nearly equal parts, with a group of one warp for each cut. Only a bucket of equal keys
/// may be cut through.
kernel void find_cuts(PASS_PARAMETERS, ulong cuts_offset) {
    const Bucketing bucketing = header_of(workspace, pass)->bucketing;
    if (bucketing.digits == 0) {
        return;
    }
    READ_WHERE_PASSES_ENDED(header_of(workspace, pass))
    global const KEY* keys = VIEW(const KEY, keys_from, pass.keys_from);
    const uint count = count_of(pass, counter);
    uint cut = (ulong)count * get_group_id(0) / (get_num_groups(0) - 1);
    const KeyRange bucket = bucket_of(keys[sub_sat(cut, 1u)], bucketing, pass);
    if (cut > 0 && !is_one_value(bucket)) {
        // Most buckets end within a tile, which saves steps.
        const uint near = min(cut + TILE, count);
        const bool is_near = near == count || compared_bits(keys[near], pass) > bucket.greatest;
        cut = end_of_bucket(keys, bucket, cut - 1, is_near ? near : count, pass);
    }
    if (lane_id() == 0) {
        VIEW(uint, workspace, cuts_offset)[get_group_id(0)] = cut;
    }
}

/// Each group walks from its cut to the next, and takes as many whole buckets at a time as fit a tile.
TILE_KERNEL void sort_buckets(PASS_PARAMETERS, ulong cuts_offset) {
    local BucketSort shared;
    const Bucketing bucketing = header_of(workspace, pass)->bucketing;
    if (bucketing.digits == 0) {
        return;
    }
    const Records spare = {VIEW(KEY, keys_from, pass.keys_from), VIEW(VALUE, values_from, pass.values_from)};
    READ_WHERE_PASSES_ENDED(header_of(workspace, pass))
    global const KEY* keys = VIEW(const KEY, keys_from, pass.keys_from);
    global const uint* cuts = VIEW(const uint, workspace, cuts_offset) + get_group_id(0);

    for (uint first = cuts[0], end = cuts[1]; first < end;) {
        const bool is_last = end - first <= TILE;
        const uint available = is_last ? end - first : TILE;
        prefetch_values(first, available, PASS_ARGUMENTS);
        const KeyRange first_bucket = bucket_of(keys[first], bucketing, pass);
        const KeyRange last_bucket = bucket_of(keys[is_last ? end - 1 : first + TILE], bucketing, pass);
        const bool takes_last = is_last || is_one_value(last_bucket);
        if (!takes_last && first_bucket.least == last_bucket.least) {
            const Records result = {VIEW(KEY, keys_to, pass.keys_to), VIEW(VALUE, values_to, pass.values_to)};
            const uint length = end_of_bucket(keys, first_bucket, first, end, pass) - first;
            sort_large_bucket(records_from(result, first), length, records_from(spare, first),
                              keys == spare.keys, first_bucket, pass, &shared);
            first += length;
        } else {
            const KeyRange range = {first_bucket.least,
                                    takes_last ? last_bucket.greatest : last_bucket.least - 1};
            KEY held[ITEMS];
            load_keys(keys + first, available, held);
            first += sort_range(held, first, available, range, &shared, PASS_ARGUMENTS);
        }
    }
}
