// Counting and scattering a chunk by one digit, where the records do not fit in the cache.
#pragma once

#include "records.cl"

/// Consecutive keys count in different copies, so that equal ones do not wait for each other.
#define COUNT_COPIES 4

/// Writes to fewer addresses than this stay in the cache and the TLB without bursts.
#define MIN_DIGITS_FOR_BURSTS 64
/// A shorter chunk would fill too few bursts.
#define MIN_LENGTH_FOR_BURSTS (4 * RADIX * BURST)
/// The records of a larger sort would leave the cache before they are read again.
#define MAX_CACHED_BYTES (16 << 20)

typedef uint16 CacheLine;

CLKIT_INLINE void count_digits(global const KEY* keys, Span chunk, Pass pass, global uint* sums,
                               uint stride) {
    uint counts[COUNT_COPIES][RADIX] = {{0}};
    size_t position = chunk.begin;
    for (; position + COUNT_COPIES <= chunk.end; position += COUNT_COPIES) {
#pragma unroll
        for (uint copy = 0; copy < COUNT_COPIES; ++copy) {
            ++counts[copy][digit_of(keys[position + copy], pass)];
        }
    }
    for (; position < chunk.end; ++position) {
        ++counts[0][digit_of(keys[position], pass)];
    }
    for (uint digit = 0; digit < RADIX; ++digit) {
        uint sum = 0;
        for (uint copy = 0; copy < COUNT_COPIES; ++copy) {
            sum += counts[copy][digit];
        }
        sums[digit * stride] = sum;
    }
}

/// Each digit collects a burst of BURST elements, which is then written at once. Writing to RADIX addresses
/// in turn would miss the cache and the TLB at nearly every key.
typedef struct {
    KEY keys[RADIX][BURST];
    VALUE values[RADIX][VALUE_WORDS ? BURST * VALUE_WORDS : 1];
} Bursts;

#ifdef __has_builtin
#if __has_builtin(__builtin_nontemporal_store)
#define STORE_PAST_CACHE(line, address) __builtin_nontemporal_store(line, address)
#endif
#endif
#ifndef STORE_PAST_CACHE
#define STORE_PAST_CACHE(line, address) (*(address) = (line))
#endif

/// Writes whole cache lines without fetching them first, and returns false if the bytes are not whole lines.
/// On x86 such stores are ordered only by a later atomic operation, and taking the next task is one.
CLKIT_INLINE bool stream(const void* from, global void* to, size_t bytes) {
    if (bytes % sizeof(CacheLine) != 0 || (size_t)to % sizeof(CacheLine) != 0) {
        return false;
    }
    for (size_t i = 0; i < bytes / sizeof(CacheLine); ++i) {
        STORE_PAST_CACHE(((const CacheLine*)from)[i], (global CacheLine*)to + i);
    }
    return true;
}

/// Writes `length` elements of a digit's burst, which belong just before `end`.
CLKIT_INLINE void write_burst(const Bursts* bursts, uint digit, size_t end, uint length, Side side,
                              bool may_stream) {
    const size_t slot = length == BURST ? 0 : (end - length) % BURST;
    const KEY* keys = &bursts->keys[digit][slot];
    const VALUE* values = &bursts->values[digit][slot * VALUE_WORDS];
    const Side to = from_record(side, end - length);
    if (!(may_stream && stream(keys, to.keys, length * sizeof(KEY)))) {
        for (size_t i = 0; i < length; ++i) {
            to.keys[i] = keys[i];
        }
    }
    if (!(may_stream && stream(values, to.values, length * VALUE_WORDS * sizeof(VALUE)))) {
        for (size_t i = 0; i < length * VALUE_WORDS; ++i) {
            to.values[i] = values[i];
        }
    }
}

/// For a digit's first and last burst.
CLKIT_DETAIL_OUT_OF_LINE void write_part_of_burst(const Bursts* bursts, uint digit, size_t end, uint length,
                                                  Side side) {
    write_burst(bursts, digit, end, length, side, false);
}

/// Like move_by_digit(), through bursts.
CLKIT_INLINE void move_in_bursts(Side from, Side to, Span chunk, Pass pass, const uint* starts,
                                 bool may_stream) {
    uint next[RADIX];
    for (uint digit = 0; digit < RADIX; ++digit) {
        next[digit] = starts[digit];
    }
    Bursts bursts __attribute__((aligned(sizeof(CacheLine))));
#pragma unroll 2
    for (size_t position = chunk.begin; position < chunk.end; ++position) {
        const KEY key = from.keys[position];
        const uint digit = digit_of(key, pass);
        const uint slot = next[digit]++ % BURST;
        bursts.keys[digit][slot] = key;
        for (int word = 0; word < VALUE_WORDS; ++word) {
            bursts.values[digit][slot * VALUE_WORDS + word] =
                value_word(from.values, (uint)position, word, pass);
        }
        if (slot == BURST - 1) {
            const uint collected = next[digit] - starts[digit];
            if (collected >= BURST) {
                write_burst(&bursts, digit, next[digit], BURST, to, may_stream);
            } else {
                write_part_of_burst(&bursts, digit, next[digit], collected, to);
            }
        }
    }
    for (uint digit = 0; digit < RADIX; ++digit) {
        const uint left = min(next[digit] % BURST, next[digit] - starts[digit]);
        write_part_of_burst(&bursts, digit, next[digit], left, to);
    }
}

/// The chunk has `counts` of each digit, which go to `starts` and on.
CLKIT_INLINE void scatter(Side from, Side to, Span chunk, const uint* counts, uint* starts, uint sort_length,
                          Pass pass) {
    uint commonest = 0;
    uint common_digits = 0;
    for (uint digit = 0; digit < RADIX; ++digit) {
        commonest = counts[digit] > counts[commonest] ? digit : commonest;
        common_digits += counts[digit] > length_of(chunk) / (2 * RADIX);
    }
    if (counts[commonest] == length_of(chunk) && !(VALUE_WORDS && pass.numbers_values)) {
        copy_records(from_record(from, chunk.begin), from_record(to, starts[commonest]), length_of(chunk));
    } else if (common_digits < MIN_DIGITS_FOR_BURSTS || length_of(chunk) < MIN_LENGTH_FOR_BURSTS) {
        move_by_digit(from, to, chunk, pass, starts);
    } else {
        move_in_bursts(from, to, chunk, pass, starts,
                       sort_length > MAX_CACHED_BYTES / (sizeof(KEY) + VALUE_WORDS * sizeof(VALUE)));
    }
}
