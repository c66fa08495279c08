// Runs of keys and their values in global memory, as one work-item of a CPU moves them.
#pragma once

#include "algorithm/sort/pass.cl"

typedef struct {
    uint begin;
    uint end;
} Span;

CLKIT_INLINE uint length_of(Span span) {
    return span.end - span.begin;
}

/// One of the two sides that records move between.
typedef struct {
    global KEY* keys;
    global VALUE* values;
} Side;

/// The side `from` or `to` in a kernel with PASS_PARAMETERS.
#define SIDE(name) \
    ((Side){VIEW(KEY, keys_##name, pass.keys_##name), VIEW(VALUE, values_##name, pass.values_##name)})

CLKIT_INLINE Side from_record(Side side, size_t first) {
    return (Side){side.keys + first, side.values + first * VALUE_WORDS};
}

CLKIT_DETAIL_OUT_OF_LINE void copy_records(Side from, Side to, size_t count) {
    for (size_t i = 0; i < count; ++i) {
        to.keys[i] = from.keys[i];
    }
    for (size_t i = 0; i < count * VALUE_WORDS; ++i) {
        to.values[i] = from.values[i];
    }
}

// OpenCL's own prefetch() has no effect on PoCL.
#if defined(__clang__) && defined(__x86_64__)
#define PREFETCH_FOR_WRITE(address) __builtin_prefetch((const void*)(size_t)(address), 1)
#else
#define PREFETCH_FOR_WRITE(address)
#endif

/// Moves each record of `span` to the `next` rank of its digit.
CLKIT_INLINE void move_by_digit(Side from, Side to, Span span, Pass pass, uint* next) {
    // A wide digit has more destinations than the first-level cache has lines. Stores that miss it wait for
    // each other, but prefetches overlap.
    const bool misses_cache = pass.bit_count > RADIX_BITS;
#pragma unroll 4
    for (size_t position = span.begin; position < span.end; ++position) {
        const KEY key = from.keys[position];
        const size_t rank = next[digit_of(key, pass)]++;
        if (misses_cache) {
            PREFETCH_FOR_WRITE(to.keys + rank);
            if (VALUE_WORDS > 0) {
                PREFETCH_FOR_WRITE(to.values + rank * VALUE_WORDS);
            }
        }
        to.keys[rank] = key;
        for (int word = 0; word < VALUE_WORDS; ++word) {
            to.values[rank * VALUE_WORDS + word] = value_word(from.values, (uint)position, word, pass);
        }
    }
}
