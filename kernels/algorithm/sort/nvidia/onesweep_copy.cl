// A pass of Onesweep in which all keys have the same digit is a copy.
#pragma once

#include "onesweep_status.cl"
#include "onesweep_tile.cl"

/// It still publishes its status, so that the next pass finds stale words.
CLKIT_INLINE void copy_tiles(uint key_count, global uint* status, PASS_PARAMETERS) {
    for (uint tile = get_group_id(0); tile * TILE < key_count; tile += get_num_groups(0)) {
        const uint first = tile * TILE;
        const uint length = tile_length(first, key_count);
        const int left = length - first_position();
        publish_count(status, tile, 0, pass);

        KEY keys[ITEMS];
        load_keys(VIEW(const KEY, keys_from, pass.keys_from) + first, length, keys);
        global KEY* own_keys = VIEW(KEY, keys_to, pass.keys_to) + first + first_position();
#pragma unroll
        for (int i = 0; i < ITEMS; ++i) {
            if (i * WARP_SIZE < left) {
                own_keys[i * WARP_SIZE] = keys[i];
            }
        }
        for (int word = 0; word < VALUE_WORDS; ++word) {
            VALUE words[ITEMS];
            load_value_words(VIEW(const VALUE, values_from, pass.values_from) + word, first, length, pass,
                             words);
            global VALUE* own_words = VIEW(VALUE, values_to, pass.values_to) +
                                      (size_t)(first + first_position()) * VALUE_WORDS + word;
#pragma unroll
            for (int i = 0; i < ITEMS; ++i) {
                if (i * WARP_SIZE < left) {
                    own_words[i * WARP_SIZE * VALUE_WORDS] = words[i];
                }
            }
        }
    }
}
