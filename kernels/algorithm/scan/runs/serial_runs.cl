// The runs within a tile that one work-item of a CPU walks through.
#pragma once

#include "tile_runs.cl"

#ifdef input_form
#include "algorithm/scan/serial_reduce.cl"
#define SERIAL_TOTAL(first, length) reduce_serially(ARGUMENTS(input), first, length)
#else
#define SERIAL_TOTAL(first, length) (length)
#endif

#ifdef keys_form
/// Returns their number.
CLKIT_INLINE uint find_heads(PARAMETERS(keys), ulong first, uint length, uchar* is_head) {
    if (length == 0) {
        return 0;
    }
    uint heads = is_head[0] = STARTS_RUN(keys, first, 0, first == 0);
    for (size_t i = 1; i < length; ++i) {
        is_head[i] = STARTS_RUN(keys, first, i, false);
        heads += is_head[i];
    }
    return heads;
}
#endif

/// The flags that are looked at together, to pass quickly through long runs.
#define FLAG_STRETCH 32

CLKIT_INLINE bool stretch_has_head(const uchar* is_head) {
    const ulong2 flags = as_ulong2(vload16(0, is_head) | vload16(1, is_head));
    return (flags.s0 | flags.s1) != 0;
}

/// The operands from the last head on.
CLKIT_INLINE uint last_run_length(const uchar* is_head, uint length, uint heads) {
    uint begin = heads == 0 ? 0 : length - 1;
    while (begin >= FLAG_STRETCH && !stretch_has_head(is_head + begin + 1 - FLAG_STRETCH)) {
        begin -= FLAG_STRETCH;
    }
    while (begin > 0 && !is_head[begin]) {
        --begin;
    }
    return length - begin;
}

#ifdef input_form
CLKIT_INLINE Runs serial_runs(PARAMETERS(input), ulong first, uint length, const uchar* is_head, uint heads) {
    const uint tail = last_run_length(is_head, length, heads);
    return make_runs(SERIAL_TOTAL(first + length - tail, tail), heads);
}
#define SERIAL_RUNS(first, length, is_head, heads) \
    serial_runs(ARGUMENTS(input), first, length, is_head, heads)
#else
#define SERIAL_RUNS(first, length, is_head, heads) make_runs(last_run_length(is_head, length, heads), heads)
#endif
