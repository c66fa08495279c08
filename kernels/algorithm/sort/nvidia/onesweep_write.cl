// Writing a sorted tile from local memory, in one of two ways.
//
// By rows, the group takes GROUP_SIZE consecutive ranks at a time, which suits any keys. But a warp's stores
// then begin and end inside sectors, which the L2 cache has to write twice. By runs, each warp takes whole
// runs of a digit and stores whole sectors of them, which is faster where the runs have similar lengths.
#pragma once

#include "bucketing.cl"
#include "onesweep_tile.cl"

#define SECTOR_BYTES 32
/// A run has ITEMS keys on average, and short ones leave lanes idle. Keys alone are not bound by the cache.
#define MAY_WRITE_RUNS (VALUE_WORDS > 0 && ITEMS * sizeof(KEY) >= LINE_BYTES)
/// One run of more keys than this would hold up its warp.
#define LONG_RUN (2 * ITEMS)
/// The positions that hold most runs from the start of their first sector.
#define WINDOW ((ITEMS / WARP_SIZE + 1) * WARP_SIZE)
/// So many runs are read before any is written, which hides the time that a read takes.
#define RUN_BATCH 4

#define DIGITS_PER_WORD (32 / RADIX_BITS)
#define DIGIT_WORDS ((ITEMS + DIGITS_PER_WORD - 1) / DIGITS_PER_WORD)

/// Keeps the compiler from merging the steps before and after, where that would take more registers.
#define SETTLE_POINTER(pointer) __asm__("" : "+l"(pointer))
#define SETTLE_WORD(word) __asm__ volatile("" : "+r"(word))

/// A window is read whole, so it may reach past the tile at either end.
typedef struct __attribute__((aligned(16))) {
    int shifts[RADIX];  // From a rank in the sorted tile to a position in the output.
    union {
        WarpDigits warp_digits;
        KEY keys[TILE + WINDOW];
        VALUE values[TILE + WINDOW];
    };
} Stage;

typedef struct {
    bool is_by_runs;
    uint start;  // Of this work-item's digit in the tile.
    uint count;
    uint length;               // Of the tile.
    uint digits[DIGIT_WORDS];  // By rows: that of each key that this work-item wrote, for its value.
} Writer;

typedef enum { OF_KEYS, OF_VALUES } Payload;

/// A barrier. This work-item's digit has `count` keys from `start` in the tile, which go to `destination`.
CLKIT_INLINE Writer begin_writing(uint start, uint count, uint destination, uint length, local Stage* stage) {
    stage->shifts[item_id()] = destination - start;
    Writer writer = {.start = start, .count = count, .length = length};
    if (MAY_WRITE_RUNS) {
        writer.is_by_runs = !any_in_group(count > LONG_RUN || length != TILE);
    } else {
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return writer;
}

/// A run as lanes exchange it, counted from the start of its first sector: where it ends, the rank of that
/// sector's first element plus MAX_LEAD, and where it begins. The end is on top, so that comparing with it
/// takes one instruction.
typedef uint Run;
#define END_SHIFT 24
#define RANK_SHIFT 8
#define MAX_LEAD (SECTOR_BYTES / (int)sizeof(uint) - 1)

CLKIT_INLINE Run make_run(uint lead, uint start, uint count) {
    return (lead + count) << END_SHIFT | (start - lead + MAX_LEAD) << RANK_SHIFT | lead;
}

/// Of this lane's first element.
CLKIT_INLINE int rank_in(Run run) {
    return (int)(ushort)(run >> RANK_SHIFT) + (int)(lane_id() - MAX_LEAD);
}

CLKIT_INLINE bool has_element(Run run, int step) {
    return (run >= (lane_id() + step + 1) << END_SHIFT) & (step > 0 || lane_id() >= (run & MAX_LEAD));
}

/// How many elements before `destination` share its sector.
CLKIT_INLINE uint lead_of(uint destination, Payload payload, global const void* output) {
    const uint size = payload == OF_KEYS ? sizeof(KEY) : sizeof(VALUE);
    const bool fills_sectors = payload == OF_KEYS || (VALUE_WORDS == 1 && size >= sizeof(uint));
    return fills_sectors ? ((uint)(size_t)output / size + destination) % (SECTOR_BYTES / size) : 0;
}

/// A key, or a word of a value.
typedef struct {
    KEY key;
    VALUE value;
} Element;

CLKIT_INLINE Element staged(Run run, int step, Payload payload, local const Stage* stage) {
    return payload == OF_KEYS ? (Element){.key = (stage->keys + rank_in(run))[step]}
                              : (Element){.value = (stage->values + rank_in(run))[step]};
}

/// Of this lane's first element in a run.
CLKIT_INLINE global void* place_in(Run run, int shift, Payload payload, global void* output) {
    const long position = rank_in(run) + shift;
    global void* place = payload == OF_KEYS ? (global void*)((global KEY*)output + position)
                                            : (global void*)((global VALUE*)output + position * VALUE_WORDS);
    SETTLE_POINTER(place);
    return place;
}

CLKIT_INLINE void write_in_run(Element element, Run run, int step, Payload payload, global void* place) {
    if (has_element(run, step) && payload == OF_KEYS) {
        ((global KEY*)place)[step] = element.key;
    } else if (has_element(run, step)) {
        ((global VALUE*)place)[step * VALUE_WORDS] = element.value;
    }
}

/// For the whole warp. Writes the windows of the runs of RUN_BATCH lanes from `first`, without a branch.
CLKIT_INLINE void write_windows(uint first, Run own, local const int* shifts, Payload payload,
                                local const Stage* stage, global void* output) {
    Run runs[RUN_BATCH];
    global void* places[RUN_BATCH];
    Element held[RUN_BATCH][WINDOW / WARP_SIZE];
#pragma unroll
    for (uint i = 0; i < RUN_BATCH; ++i) {
        runs[i] = from_lane(own, first + i);
    }
#pragma unroll
    for (uint i = 0; i < RUN_BATCH; ++i) {
        places[i] = place_in(runs[i], shifts[first + i], payload, output);
#pragma unroll
        for (int step = 0; step < WINDOW; step += WARP_SIZE) {
            held[i][step / WARP_SIZE] = staged(runs[i], step, payload, stage);
        }
    }
    // Keeps the compiler from moving each read down to its write.
    warp_barrier();
#pragma unroll
    for (uint i = 0; i < RUN_BATCH; ++i) {
#pragma unroll
        for (int step = 0; step < WINDOW; step += WARP_SIZE) {
            write_in_run(held[i][step / WARP_SIZE], runs[i], step, payload, places[i]);
        }
    }
}

/// First the window of every run, and then the rest of the few that are longer.
CLKIT_INLINE void write_runs(private const Writer* writer, Payload payload, local const Stage* stage,
                             global void* output) {
    local const int* shifts = stage->shifts + warp_id() * WARP_SIZE;
    const uint lead = lead_of(writer->start + shifts[lane_id()], payload, output);
    const Run own = make_run(lead, writer->start, writer->count);
#pragma unroll
    for (uint first = 0; first < WARP_SIZE; first += RUN_BATCH) {
        write_windows(first, own, shifts, payload, stage, output);
    }
    for (uint owners = clkit_ballot(OWN_WARP, lead + writer->count > WINDOW); owners != 0;) {
        const uint owner = WARP_SIZE - 1 - clz(owners);
        owners ^= 1u << owner;
        const Run run = from_lane(own, owner);
        global void* place = place_in(run, shifts[owner], payload, output);
#pragma unroll
        for (int step = WINDOW; step < LONG_RUN + MAX_LEAD; step += WARP_SIZE) {
            if (has_element(run, step)) {
                write_in_run(staged(run, step, payload, stage), run, step, payload, place);
            }
        }
    }
}

CLKIT_INLINE void write_key_rows(local const Stage* stage, uint length, bool is_clamped, Swept swept,
                                 global KEY* output, uint digits[DIGIT_WORDS]) {
    global KEY* own = output + item_id();
    const int left = length - item_id();
#pragma unroll
    for (int i = 0; i < ITEMS; ++i) {
        const KEY key = (stage->keys + item_id())[i * GROUP_SIZE];
        const uint digit = swept_digit(key, is_clamped, swept);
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
CLKIT_INLINE void write_keys(private Writer* writer, local const Stage* stage, Swept swept,
                             global KEY* output) {
    if (writer->is_by_runs) {
        write_runs(writer, OF_KEYS, stage, output);
    } else if (writer->length == TILE && !swept.is_clamped) {
        write_key_rows(stage, TILE, false, swept, output, writer->digits);
    } else if (writer->length == TILE) {
        write_key_rows(stage, TILE, true, swept, output, writer->digits);
    } else {
        write_key_rows(stage, writer->length, swept.is_clamped, swept, output, writer->digits);
    }
}

/// After the keys. `output` is one word of the first value of all.
CLKIT_INLINE void write_value_words(private const Writer* writer, local const Stage* stage,
                                    global VALUE* output) {
    if (writer->is_by_runs) {
        write_runs(writer, OF_VALUES, stage, output);
    } else if (writer->length == TILE) {
        write_value_rows(stage, TILE, writer->digits, output);
    } else {
        write_value_rows(stage, writer->length, writer->digits, output);
    }
}
