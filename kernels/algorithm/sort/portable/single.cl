// A whole sort of at most one tile in one launch, for any GPU. The destination may be the source.
#include "tile_sort.cl"

/// Gives the staged tags the next bits of their keys, and keeps their order.
CLKIT_INLINE void retag(global const KEY* keys, uint count, uint first_bit, Pass pass,
                        local TileSort* shared) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        const uint origin = first_bit == 0 ? striped(i) : origin_of(shared->stage.tags[striped(i)]);
        shared->stage.tags[striped(i)] =
            origin < count ? make_tag((uint)(compared_bits(keys[origin], pass) >> first_bit), origin)
                           : make_tag(PADDING_BITS, origin);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

CLKIT_INLINE void move_keys(global const KEY* from, global KEY* to, uint count, local const uint* tags) {
    KEY held[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        held[i] = striped(i) < count ? from[origin_of(tags[striped(i)])] : 0;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        if (striped(i) < count) {
            to[striped(i)] = held[i];
        }
    }
}

CLKIT_INLINE void move_value_word(global const VALUE* from, global VALUE* to, uint word, uint count,
                                  Pass pass, local const uint* tags) {
    VALUE held[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        held[i] = striped(i) < count ? value_word(from, origin_of(tags[striped(i)]), word, pass) : 0;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        if (striped(i) < count) {
            to[striped(i) * VALUE_WORDS + word] = held[i];
        }
    }
}

TILE_KERNEL void sort_one_tile(PASS_PARAMETERS) {
    local TileSort shared;
    const uint count = count_of(pass, counter);
    global const KEY* keys = VIEW(const KEY, keys_from, pass.keys_from);

    uint bit = 0;
    do {
        if (bit % TAG_BITS == 0) {
            retag(keys, count, bit, pass, &shared);
        }
        sort_by_nibble(bit % TAG_BITS, &shared);
        bit += NIBBLE_BITS;
    } while (bit < pass.bit_count);

    move_keys(keys, VIEW(KEY, keys_to, pass.keys_to), count, shared.stage.tags);
    for (int word = 0; word < VALUE_WORDS; ++word) {
        move_value_word(VIEW(const VALUE, values_from, pass.values_from),
                        VIEW(VALUE, values_to, pass.values_to), word, count, pass, shared.stage.tags);
    }
}
