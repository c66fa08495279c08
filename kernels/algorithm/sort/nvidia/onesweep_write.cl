// Writing a sorted tile from local memory, in one of two ways.
//
// By rows, the group takes GROUP_SIZE consecutive ranks at a time, which suits any keys. But a warp's stores
// then begin and end inside sectors, which the L2 cache has to write twice. By runs, each warp takes whole
// runs of a digit and stores whole sectors of them, which is faster where the runs have similar lengths.
#pragma once

#include "onesweep_tile.cl"

#define SECTOR_BYTES 32
/// A run has ITEMS keys on average, and short ones leave lanes idle. Keys alone are not bound by the cache.
#define MAY_WRITE_RUNS (VALUE_WORDS > 0 && ITEMS * sizeof(KEY) >= LINE_BYTES)
/// One run of more keys than this would hold up its warp.
#define LONG_RUN (2 * ITEMS)
/// The positions that hold most runs from the start of their first sector.
#define WINDOW ((ITEMS / WARP_SIZE + 1) * WARP_SIZE)
#define COUNT_BITS 16

#define DIGITS_PER_WORD (32 / RADIX_BITS)
#define DIGIT_WORDS ((ITEMS + DIGITS_PER_WORD - 1) / DIGITS_PER_WORD)

/// Keeps the compiler from merging the steps before and after, where that would take more registers.
#define SETTLE_POINTER(pointer) __asm__("" : "+l"(pointer))
#define SETTLE_WORD(word) __asm__ volatile("" : "+r"(word))

typedef struct {
    union {
        WarpDigits warp_digits;
        KEY keys[TILE];
        VALUE values[TILE];
    };
    int shifts[RADIX];  // From a rank in the sorted tile to a position in the output.
} Stage;

typedef struct {
    bool is_by_runs;
    uint own_run;              // The start of this work-item's digit in the tile, above its count.
    uint length;               // Of the tile.
    uint digits[DIGIT_WORDS];  // By rows: that of each key that this work-item wrote, for its value.
} Writer;

typedef enum { OF_KEYS, OF_VALUES } Payload;

/// A barrier. This work-item's digit has `count` keys from `start` in the tile, which go to `destination`.
CLKIT_INLINE Writer begin_writing(uint start, uint count, uint destination, uint length, local Stage* stage) {
    stage->shifts[item_id()] = destination - start;
    Writer writer = {.own_run = start << COUNT_BITS | count, .length = length};
    if (MAY_WRITE_RUNS) {
        writer.is_by_runs = !any_in_group(count > LONG_RUN || length != TILE);
    } else {
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return writer;
}

/// Where a run lies, as one lane sees it.
typedef struct {
    int index;  // Of the lane's first element in the run. Negative in the part of a sector before the run.
    int rank;   // Of the same element in the tile.
    int shift;
    uint count;
} Run;

/// How many elements before `destination` share its sector.
CLKIT_INLINE uint lead_of(uint destination, Payload payload, global const void* output) {
    const uint size = payload == OF_KEYS ? sizeof(KEY) : sizeof(VALUE);
    const bool fills_sectors = payload == OF_KEYS || (VALUE_WORDS == 1 && size >= sizeof(uint));
    return fills_sectors ? ((uint)(size_t)output / size + destination) % (SECTOR_BYTES / size) : 0;
}

/// For the whole warp. The run of the digit that the lane `owner` looks after.
CLKIT_INLINE Run run_of(uint owner, uint own_run, Payload payload, local const Stage* stage,
                        global const void* output) {
    const uint run = from_lane(own_run, owner);
    const uint start = run >> COUNT_BITS;
    const int shift = stage->shifts[warp_id() * WARP_SIZE + owner];
    const int index = lane_id() - lead_of(start + shift, payload, output);
    return (Run){index, start + index, shift, (ushort)run};
}

CLKIT_INLINE void write_in_run(Run run, int step, Payload payload, local const Stage* stage,
                               global void* output) {
    const long destination = run.rank + run.shift;
    if ((uint)(run.index + step) < run.count) {
        if (payload == OF_KEYS) {
            ((global KEY*)output)[destination + step] = stage->keys[run.rank + step];
        } else {
            ((global VALUE*)output)[(destination + step) * VALUE_WORDS] = stage->values[run.rank + step];
        }
    }
}

/// First the window of every run, without a branch, and then the rest of the few that are longer.
CLKIT_INLINE void write_runs(uint own_run, Payload payload, local const Stage* stage, global void* output) {
#pragma unroll
    for (uint owner = 0; owner < WARP_SIZE; ++owner) {
        const Run run = run_of(owner, own_run, payload, stage, output);
#pragma unroll
        for (int step = 0; step < WINDOW; step += WARP_SIZE) {
            write_in_run(run, step, payload, stage, output);
        }
    }
    const uint own_lead = lead_of((own_run >> COUNT_BITS) + stage->shifts[item_id()], payload, output);
    for (uint owners = clkit_ballot(OWN_WARP, own_lead + (ushort)own_run > WINDOW); owners != 0;) {
        const uint owner = WARP_SIZE - 1 - clz(owners);
        owners ^= 1u << owner;
        const Run run = run_of(owner, own_run, payload, stage, output);
#pragma unroll
        for (int step = WINDOW; step < LONG_RUN + SECTOR_BYTES / sizeof(uint) - 1; step += WARP_SIZE) {
            write_in_run(run, step, payload, stage, output);
        }
    }
}

CLKIT_INLINE void write_key_rows(local const Stage* stage, uint length, Pass pass, global KEY* output,
                                 uint digits[DIGIT_WORDS]) {
    global KEY* own = output + item_id();
    const int left = length - item_id();
#pragma unroll
    for (int i = 0; i < ITEMS; ++i) {
        const KEY key = (stage->keys + item_id())[i * GROUP_SIZE];
        const uint digit = digit_of(key, pass);
        global KEY* run = own + stage->shifts[digit];
        if (VALUE_WORDS > 0) {
            digits[i / DIGITS_PER_WORD] += digit << i % DIGITS_PER_WORD * RADIX_BITS;
            SETTLE_WORD(digits[i / DIGITS_PER_WORD]);
        }
        if (length == TILE || i * GROUP_SIZE < left) {
            SETTLE_POINTER(run);
            run[i * GROUP_SIZE] = key;
        }
    }
}

CLKIT_INLINE void write_value_rows(local const Stage* stage, uint length, const uint digits[DIGIT_WORDS],
                                   global VALUE* output) {
    global VALUE* own = output + item_id() * VALUE_WORDS;
    const int left = length - item_id();
#pragma unroll
    for (int i = 0; i < ITEMS; ++i) {
        const VALUE word = (stage->values + item_id())[i * GROUP_SIZE];
        const uint digit = (digits[i / DIGITS_PER_WORD] >> i % DIGITS_PER_WORD * RADIX_BITS) % RADIX;
        global VALUE* run = own + (long)stage->shifts[digit] * VALUE_WORDS;
        SETTLE_POINTER(run);
        if (length == TILE || i * GROUP_SIZE < left) {
            run[i * GROUP_SIZE * VALUE_WORDS] = word;
        }
    }
}

/// A constant length removes the bounds checks from whole tiles.
CLKIT_INLINE void write_keys(private Writer* writer, local const Stage* stage, Pass pass,
                             global KEY* output) {
    if (writer->is_by_runs) {
        write_runs(writer->own_run, OF_KEYS, stage, output);
    } else if (writer->length == TILE) {
        write_key_rows(stage, TILE, pass, output, writer->digits);
    } else {
        write_key_rows(stage, writer->length, pass, output, writer->digits);
    }
}

/// After the keys. `output` is one word of the first value of all.
CLKIT_INLINE void write_value_words(private const Writer* writer, local const Stage* stage,
                                    global VALUE* output) {
    if (writer->is_by_runs) {
        write_runs(writer->own_run, OF_VALUES, stage, output);
    } else if (writer->length == TILE) {
        write_value_rows(stage, TILE, writer->digits, output);
    } else {
        write_value_rows(stage, writer->length, writer->digits, output);
    }
}
