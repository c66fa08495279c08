// Decoding a scan's Huffman codes in parallel, after Weissenberger and Schmidt (arXiv 2111.09219).
//
// Each restart interval is cut into subsequences of SUBSEQUENCE_BYTES, one for each work-item. A work-item
// guesses the state in which the decoder enters its subsequence, and decodes again whenever the one before it
// exits in another state. A decoder that starts wrongly soon falls into step with the right one, so few
// rounds settle all states. A second decoding then knows which block it is in, and writes the coefficients.
//
// The stream may hold anything. Every symbol takes from 1 to 31 bits, so every loop over symbols ends, and
// none reads further than the padding after the stream. Only the host's tables and the layout bound the other
// indices.
#pragma once

#include "bit_reader.cl"

#define MAX_CODE_BITS 16
/// Each component has a table for DC and then one for AC.
#define TABLES (2 * MAX_COMPONENTS)
#define LOOKUP_SIZE (1 << LOOKUP_BITS)

/// Mirrors the host's JpegDecodingTables. A symbol is a ushort that is read by the functions below.
typedef struct {
    ushort short_codes[TABLES * LOOKUP_SIZE];  // By the next LOOKUP_BITS, or 0 if the code is longer.
    int long_code_origin[TABLES];  // Added to the next 16 bits, it gives an index of `long_codes`,
    int last_long_code[TABLES];    // up to this one, which is invalid.
    ushort quantization[MAX_COMPONENTS * BLOCK_AREA];
    uchar natural_order[BLOCK_AREA];
} DecodingTables;

/// The bits of the code and of the value that follows it.
CLKIT_INLINE uint symbol_bits(uint symbol) {
    return symbol & ((1 << ADVANCE_SHIFT) - 1);
}

/// The coefficients that the symbol covers. It is BLOCK_AREA for the end of a block, or else INVALID_ADVANCE.
CLKIT_INLINE uint symbol_advance(uint symbol) {
    return (symbol & ((1 << VALUE_BITS_SHIFT) - 1)) >> ADVANCE_SHIFT;
}

CLKIT_INLINE uint value_bits(uint symbol) {
    return symbol >> VALUE_BITS_SHIFT;
}

/// `window` starts with the symbol, which has a value. One that starts with a 0 is negative.
CLKIT_INLINE int symbol_value(uint symbol, uint window) {
    const int mask = (1 << value_bits(symbol)) - 1;
    const int bits = (window >> (WORD_BITS - symbol_bits(symbol))) & mask;
    return bits > mask / 2 ? bits : bits - mask;
}

/// Mirrors the host's RestartInterval. One more follows the last, and marks its end.
typedef struct {
    uint first_byte;
    uint first_subsequence;
} Interval;

/// Mirrors the host's ScanShape.
typedef struct {
    uint intervals;
    uint subsequences;
    uint table_period;   // The blocks after which the choice of tables repeats.
    uint flat_mcu_bits;  // Of an MCU that only repeats the DC values before it. Less than a subsequence.
    uint flat_window;    // The first 32 bits of a run of those.
} ScanShape;

typedef struct {
    uint interval;
    uint first_of_interval;
    bool ends_interval;
    uint begin;  // These three count bits.
    uint end;
    uint interval_end;
} Subsequence;

CLKIT_INLINE Subsequence find_subsequence(global const Interval* intervals, const ScanShape* shape,
                                          uint index) {
    uint low = 0;
    for (uint high = shape->intervals; high - low > 1;) {
        const uint middle = (low + high) / 2;
        if (intervals[middle].first_subsequence <= index) {
            low = middle;
        } else {
            high = middle;
        }
    }
    const Interval own = intervals[low];
    const Interval next = intervals[low + 1];
    const uint begin = own.first_byte + (index - own.first_subsequence) * SUBSEQUENCE_BYTES;
    const Subsequence subsequence = {.interval = low,
                                     .first_of_interval = own.first_subsequence,
                                     .ends_interval = index + 1 == next.first_subsequence,
                                     .begin = begin * CHAR_BIT,
                                     .end = min(begin + SUBSEQUENCE_BYTES, next.first_byte) * CHAR_BIT,
                                     .interval_end = next.first_byte * CHAR_BIT};
    return subsequence;
}

/// What stays the same while a work-item decodes.
typedef struct {
    global const uint* words;
    local const ushort* short_codes;
    global const DecodingTables* tables;
    global const ushort* long_codes;
    uint luma_blocks;
    uint table_period;
} Source;

typedef struct {
    BitReader reader;
    uint coefficient;  // The next in zigzag order.
    uint phase;        // The block's position in the period of tables.
    uint block;
} Decoder;

/// A state has a byte each for the bits that the last symbol took of the next subsequence, the coefficient
/// and the phase.
#define START_STATE 0u
#define NO_STATE UINT_MAX

CLKIT_INLINE Decoder enter(const Source* source, const Subsequence* subsequence, uint state, uint block) {
    const uchar4 parts = as_uchar4(state);
    const Decoder decoder = {reader_at(source->words, subsequence->begin + parts.x), parts.y, parts.z, block};
    return decoder;
}

CLKIT_INLINE uint look_up(const Source* source, const Decoder* decoder, uint window) {
    const uint component = max(decoder->phase + 1, source->luma_blocks) - source->luma_blocks;
    const uint table = 2 * component + min(decoder->coefficient, 1u);
    // As one index, this would become a funnel shift, which Oclgrind lacks.
    local const ushort* short_codes = source->short_codes + table * LOOKUP_SIZE;
    const uint symbol = short_codes[window >> (WORD_BITS - LOOKUP_BITS)];
    if (symbol != 0) {
        return symbol;
    }
    const int index = source->tables->long_code_origin[table] + (int)(window >> (WORD_BITS - MAX_CODE_BITS));
    return source->long_codes[min(index, source->tables->last_long_code[table])];
}

CLKIT_INLINE void consume(const Source* source, Decoder* decoder, uint symbol) {
    skip(&decoder->reader, source->words, symbol_bits(symbol));
    decoder->coefficient += symbol_advance(symbol);
    if (decoder->coefficient >= BLOCK_AREA) {
        decoder->coefficient = 0;
        decoder->phase = decoder->phase + 1 == source->table_period ? 0 : decoder->phase + 1;
        ++decoder->block;
    }
}

/// Decodes the symbols that start before the bit `end`, and returns the state there.
CLKIT_INLINE uint pass_symbols(const Source* source, Decoder* decoder, uint end) {
    while (decoder->reader.position < end) {
        consume(source, decoder, look_up(source, decoder, peek(&decoder->reader)));
    }
    return as_uint(
        convert_uchar4((uint4)(decoder->reader.position - end, decoder->coefficient, decoder->phase, 0)));
}

/// For a subsequence that follows another. Any guess will do, except in a flat area such as a white sky. That
/// repeats the same few bits, and a decoder that is out of step stays so. Those bits show where an MCU
/// starts.
CLKIT_INLINE uint guess_entry(const Source* source, const ScanShape* shape, const Subsequence* subsequence) {
    Decoder decoder = {reader_at(source->words, subsequence->begin - shape->flat_mcu_bits), 0, 0, 0};
    while (decoder.reader.position < subsequence->begin && peek(&decoder.reader) != shape->flat_window) {
        skip(&decoder.reader, source->words, 1);
    }
    return pass_symbols(source, &decoder, subsequence->begin);
}

/// A barrier must follow.
CLKIT_INLINE void load_short_codes(global const DecodingTables* tables, const Layout* layout,
                                   local ushort* short_codes) {
    for (uint at = item_id(); at < 2 * layout->components * LOOKUP_SIZE; at += GROUP_SIZE) {
        short_codes[at] = tables->short_codes[at];
    }
}

/// Mirrors the host's SubsequenceStates.
typedef struct {
    uint entry;
    uint exit;
} States;

/// After so many rounds, the stream is one in which wrong states do not die out. Only the first work-item
/// that is unsettled then decodes, so the work does not grow with the square of the group's size.
#define PARALLEL_ROUNDS (8192 / SUBSEQUENCE_BYTES)

/// Asks for a round. The largest request is for the latest round, and from its first work-item.
CLKIT_INLINE uint request_for(uint round) {
    return round * GROUP_SIZE + (GROUP_SIZE - 1 - item_id());
}

/// Settles the states within each group, and counts the blocks that end in each subsequence. Groups hand
/// their last exit on to the next pass. A pass that changes none of those has settled all states. One that
/// does writes its number to `last_unsettled_pass`.
TILE_KERNEL void synchronize(global const uint* words, global const Interval* intervals,
                             global const DecodingTables* tables, global const ushort* long_codes,
                             Layout layout, ScanShape shape, uint pass, global const uint* handed_in,
                             global uint* handed_on, global States* states, global uint* block_counts,
                             global uint* last_unsettled_pass) {
    local ushort short_codes[TABLES * LOOKUP_SIZE];
    local uint exits[GROUP_SIZE];
    local uint largest_request;
    load_short_codes(tables, &layout, short_codes);
    if (item_id() == 0) {
        largest_request = request_for(0);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const Source source = {words, short_codes, tables, long_codes, mcu_share(&layout, 0), shape.table_period};
    const uint group = get_group_id(0);
    const uint index = get_global_id(0);
    const bool exists = index < shape.subsequences;
    const Subsequence subsequence = find_subsequence(intervals, &shape, min(index, shape.subsequences - 1));
    const bool has_predecessor = exists && index != subsequence.first_of_interval;

    States own = {exists ? NO_STATE : START_STATE, START_STATE};
    uint entry = START_STATE;
    if (pass == 0 && has_predecessor) {
        entry = guess_entry(&source, &shape, &subsequence);
    } else if (pass > 0 && exists) {
        own = states[index];
        entry = item_id() == 0 && has_predecessor ? handed_in[group - 1] : own.entry;
    }
    // Each round settles at least one more work-item.
    for (uint round = 0; round < GROUP_SIZE && round <= largest_request / GROUP_SIZE; ++round) {
        if (entry != own.entry && (round < PARALLEL_ROUNDS || largest_request == request_for(round))) {
            Decoder decoder = enter(&source, &subsequence, entry, 0);
            const uint exit = pass_symbols(&source, &decoder, subsequence.end);
            own.entry = entry;
            own.exit = subsequence.ends_interval ? START_STATE : exit;
            block_counts[index] = decoder.block;
        }
        exits[item_id()] = own.exit;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item_id() > 0 && has_predecessor) {
            entry = exits[item_id() - 1];
        }
        if (entry != own.entry) {
            atomic_max(&largest_request, request_for(round + 1));
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (exists) {
        states[index] = own;
    }
    if (item_id() == GROUP_SIZE - 1) {
        handed_on[group] = own.exit;
        if (pass > 0 && own.exit != handed_in[group]) {
            atomic_max(last_unsettled_pass, pass);
        }
    }
}

/// `coefficients` start as zeros, and get each block in natural order, with the difference for its DC. As in
/// libjpeg, bits after an interval's last block are ignored. Anything else that is amiss sets `is_irregular`.
TILE_KERNEL void decode_coefficients(global const uint* words, global const Interval* intervals,
                                     global const DecodingTables* tables, global const ushort* long_codes,
                                     Layout layout, ScanShape shape, global const States* states,
                                     global const uint* earlier_blocks, global short* coefficients,
                                     global uint* is_irregular) {
    local ushort short_codes[TABLES * LOOKUP_SIZE];
    load_short_codes(tables, &layout, short_codes);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint index = get_global_id(0);
    if (index >= shape.subsequences) {
        return;
    }

    const Source source = {words, short_codes, tables, long_codes, mcu_share(&layout, 0), shape.table_period};
    const Subsequence subsequence = find_subsequence(intervals, &shape, index);
    const uint interval_blocks = layout.mcus_per_interval * layout.blocks_per_mcu;
    const uint interval_start = subsequence.interval * interval_blocks;
    const uint end_block = min(interval_start + interval_blocks, layout.blocks);
    Decoder decoder =
        enter(&source, &subsequence, states[index].entry,
              interval_start + earlier_blocks[index] - earlier_blocks[subsequence.first_of_interval]);
    if (decoder.block >= end_block) {
        return;
    }

    bool is_amiss = false;
    while (decoder.reader.position < subsequence.end && decoder.block < end_block) {
        const uint window = peek(&decoder.reader);
        const uint symbol = look_up(&source, &decoder, window);
        const uint coefficient = decoder.coefficient + symbol_advance(symbol) - 1;
        const bool has_value = value_bits(symbol) != 0;
        if (has_value && coefficient < BLOCK_AREA) {
            coefficients[(size_t)decoder.block * BLOCK_AREA + tables->natural_order[coefficient]] =
                (short)symbol_value(symbol, window);
        } else {
            is_amiss |= has_value || symbol_advance(symbol) == INVALID_ADVANCE;
        }
        consume(&source, &decoder, symbol);
    }

    const bool lacks_blocks = subsequence.ends_interval && decoder.block < end_block;
    if (is_amiss || lacks_blocks || decoder.reader.position > subsequence.interval_end) {
        atomic_or(is_irregular, 1);
    }
}
