// The MSD bucket path of the sort on NVIDIA's GPUs. After passes over only the top digits, the keys that
// agree in them lie together, as a bucket. One more launch sorts each bucket. It reads the side where the
// passes ended, which is the spare one if the last launch was left over, and writes the result.
#include "bucket_sort.cl"
#include "large_bucket.cl"
#include "onesweep_workspace.cl"

/// The greatest compared bits in a key's bucket, whose keys differ in the bits `within`.
CLKIT_INLINE KEY bucket_of(KEY key, KEY within, Pass pass) {
    return compared_bits(key, pass) | within;
}

/// For the whole warp, whose lanes probe evenly spaced keys. The end of the bucket of the key at `inside`,
/// which is at most `limit`.
CLKIT_INLINE uint end_of_bucket(global const KEY* keys, uint inside, uint limit, KEY within, Pass pass) {
    const KEY bucket = bucket_of(keys[inside], within, pass);
    while (inside + 1 < limit) {
        const uint step = (limit - inside + WARP_SIZE - 1) / WARP_SIZE;
        const uint probe = inside + lane_id() * step;
        const bool is_inside = probe < limit && bucket_of(keys[probe], within, pass) == bucket;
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

/// Cuts the keys into nearly equal parts between buckets, with a group of one warp for each cut.
kernel void find_cuts(PASS_PARAMETERS, ulong cuts_offset) {
    const uint low_digits = header_of(workspace, pass)->low_digits;
    if (low_digits == 0) {
        return;
    }
    READ_WHERE_PASSES_ENDED(header_of(workspace, pass))
    const uint count = count_of(pass, counter);
    uint cut = (ulong)count * get_group_id(0) / (get_num_groups(0) - 1);
    if (cut > 0) {
        cut = end_of_bucket(VIEW(const KEY, keys_from, pass.keys_from), cut - 1, count,
                            low_bits(low_digits * RADIX_BITS), pass);
    }
    if (lane_id() == 0) {
        VIEW(uint, workspace, cuts_offset)[get_group_id(0)] = cut;
    }
}

/// Each group walks from its cut to the next, and takes as many whole buckets at a time as fit a tile.
/// It has no reqd_work_group_size, with which the compiler would ignore the limit on registers.
kernel void sort_buckets(PASS_PARAMETERS, ulong cuts_offset) {
    local BucketSort shared;
    const uint low_digits = header_of(workspace, pass)->low_digits;
    if (low_digits == 0) {
        return;
    }
    const Records spare = {VIEW(KEY, keys_from, pass.keys_from), VIEW(VALUE, values_from, pass.values_from)};
    READ_WHERE_PASSES_ENDED(header_of(workspace, pass))
    global const KEY* keys = VIEW(const KEY, keys_from, pass.keys_from);
    const KEY within = low_bits(low_digits * RADIX_BITS);
    global const uint* cuts = VIEW(const uint, workspace, cuts_offset) + get_group_id(0);

    for (uint first = cuts[0], end = cuts[1]; first < end;) {
        const bool is_last = end - first <= TILE;
        const uint available = is_last ? end - first : TILE;
        const KEY first_bucket = bucket_of(keys[first], within, pass);
        const KEY last_bucket = bucket_of(keys[is_last ? end - 1 : first + TILE], within, pass);
        prefetch_elements(keys + first + available, sizeof(KEY), min(end - first - available, (uint)TILE),
                          TILE);
        if (!is_last && first_bucket == last_bucket) {
            const Records all = {VIEW(KEY, keys_to, pass.keys_to), VIEW(VALUE, values_to, pass.values_to)};

            const uint length = end_of_bucket(keys, first, end, within, pass) - first;
            sort_large_bucket(records_from(all, first), length, records_from(spare, first),
                              keys == spare.keys, low_digits, pass, &shared);
            first += length;
        } else {
            const KEY least = first_bucket - within;
            const KEY greatest = is_last ? last_bucket : last_bucket - within - 1;
            first +=
                sort_range(first, available, (KeyRange){least, greatest - least}, &shared, PASS_ARGUMENTS);
        }
    }
}
