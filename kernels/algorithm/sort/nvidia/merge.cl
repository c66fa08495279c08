// Merges every WAYS sorted runs into one. Each work-item finds the rank of one key by binary searches, which
// is more work than a radix sort does but takes fewer launches.
#include "algorithm/sort/pass.cl"

#define OTHER_RUNS (WAYS - 1)

/// How many keys of the other runs go before the one at `position`. The runs hold `count` keys in all, and
/// are searched side by side so that their loads overlap.
CLKIT_INLINE uint count_earlier(global const KEY* keys, uint count, uint run_length, uint position,
                                Pass pass) {
    const KEY bits = compared_bits(keys[position], pass);
    const uint own_run = position / run_length;
    uint earlier[OTHER_RUNS] = {0};
    for (uint step = 1u << (31 - clz(run_length)); step != 0; step /= 2) {
#pragma unroll
        for (uint i = 0; i < OTHER_RUNS; ++i) {
            const bool wins_ties = i < own_run;
            const uint tried = earlier[i] + step;
            const uint probe = (wins_ties ? i : i + 1) * run_length + tried - 1;
            const KEY other = compared_bits(keys[min(probe, count - 1)], pass);
            const bool goes_before = wins_ties ? other <= bits : other < bits;
            earlier[i] = goes_before & (tried <= run_length) & (probe < count) ? tried : earlier[i];
        }
    }
    uint sum = 0;
#pragma unroll
    for (uint i = 0; i < OTHER_RUNS; ++i) {
        sum += earlier[i];
    }
    return sum;
}

TILE_KERNEL void merge_runs(PASS_PARAMETERS, uint run_length) {
    const uint position = get_global_id(0);
    const uint count = count_of(pass, counter);
    if (position >= count) {
        return;
    }
    global const KEY* keys = VIEW(const KEY, keys_from, pass.keys_from);
    const uint merged_length = WAYS * run_length;
    const uint first = position / merged_length * merged_length;
    const uint rank =
        first + position % run_length +
        count_earlier(keys + first, min(count - first, merged_length), run_length, position - first, pass);

    VIEW(KEY, keys_to, pass.keys_to)[rank] = keys[position];
    global VALUE* merged_values = VIEW(VALUE, values_to, pass.values_to);
    for (int word = 0; word < VALUE_WORDS; ++word) {
        merged_values[rank * VALUE_WORDS + word] =
            value_word(VIEW(const VALUE, values_from, pass.values_from), position, word, pass);
    }
}
