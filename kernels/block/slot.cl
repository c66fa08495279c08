// A SUM that one running group writes once, and others wait for. Each 32 bits of it travel below the launch's
// stamp, which no older word has, so nothing needs to clear the memory, and no write needs a fence. The
// host's side is src/core/runtime/stamped_words.hpp.
#pragma once

#include "group_sum.cl"
#include "ptx.cl"

typedef struct {
    ulong words[SUM_WORDS];
} Slot;

/// The first cache line holds the counter of tickets.
CLKIT_INLINE global Slot* slots_in(global uchar* words) {
    return (global Slot*)(words + LINE_BYTES);
}

CLKIT_INLINE void publish(global Slot* slot, SUM value, uint stamp) {
    const SumWords parts = {value};
#pragma unroll
    for (uint i = 0; i < SUM_WORDS; ++i) {
        store_relaxed_ulong(&slot->words[i], as_ulong((uint2)(parts.words[i], stamp)));
    }
}

/// Whether the sum is there yet.
CLKIT_INLINE bool try_read(global const Slot* slot, SUM* value, uint stamp) {
    SumWords parts;
    bool is_there = true;
#pragma unroll
    for (uint i = 0; i < SUM_WORDS; ++i) {
        const uint2 word = as_uint2(load_relaxed_ulong(&slot->words[i]));
        parts.words[i] = word.s0;
        is_there &= word.s1 == stamp;
    }
    *value = parts.value;
    return is_there;
}
