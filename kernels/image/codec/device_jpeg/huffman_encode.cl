// Huffman coding in parallel, with a work-item for each block. One launch measures the blocks, a running sum
// places them, and another launch writes them. Coefficient k of block b, in zigzag order, is at
// `k * layout.blocks + b`, so that neighbouring work-items read neighbouring memory.
#pragma once

#include "layout.cl"

#define SYMBOLS 256
/// For DC and for AC of luma, and then the same for chroma.
#define TABLES 4

/// An AC symbol has the zeros before a value in its high half, and the value's bits in its low half.
#define RUN_SHIFT 4
#define MAX_RUN 15
#define SIXTEEN_ZEROS 0xF0
#define END_OF_BLOCK 0x00

/// Mirrors the host's JpegCode.
typedef struct {
    ushort bits;
    ushort length;
} Code;

typedef enum { TALLY, MEASURE, WRITE } Purpose;

/// Where a block's symbols go. Each purpose uses only some of the members.
typedef struct {
    local uint* tallies;
    global const Code* codes;
    uint length;  // Of the block so far, or of the bits in `pending` when writing.
    ulong pending;
    global uint* next_word;
} Sink;

/// Neighbouring blocks share words, which start as zeros.
CLKIT_INLINE void write_word(Sink* sink, uint word) {
    atomic_or(sink->next_word++, big_endian(word));
}

/// `symbol` counts through all tables.
CLKIT_INLINE void put_symbol(Purpose purpose, Sink* sink, uint symbol, uint value, uint value_bits) {
    if (purpose == TALLY) {
        atomic_inc(sink->tallies + symbol);
        return;
    }
    const Code code = sink->codes[symbol];
    sink->length += code.length + value_bits;
    if (purpose == WRITE) {
        sink->pending = sink->pending << (code.length + value_bits) | (uint)code.bits << value_bits | value;
        if (sink->length >= WORD_BITS) {
            sink->length -= WORD_BITS;
            write_word(sink, (uint)(sink->pending >> sink->length));
        }
    }
}

/// A negative value is written as the complement of its magnitude.
CLKIT_INLINE void put_value(Purpose purpose, Sink* sink, uint table, uint zeros, int value) {
    const uint bits = WORD_BITS - clz(abs(value));
    put_symbol(purpose, sink, table * SYMBOLS + (zeros << RUN_SHIFT) + bits,
               (value < 0 ? value - 1 : value) & ((1 << bits) - 1), bits);
}

/// The DC of the component's block before this one.
CLKIT_INLINE int predicted_dc(global const short* coefficients, const Layout* layout, const Block* block,
                              uint index) {
    if (block->in_mcu > 0) {
        return coefficients[index - 1];
    }
    return block->mcu > 0
               ? coefficients[index - layout->blocks_per_mcu + mcu_share(layout, block->component) - 1]
               : 0;
}

CLKIT_INLINE void put_block(Purpose purpose, Sink* sink, global const short* coefficients,
                            const Layout* layout, uint index) {
    const Block block = block_at(layout, index);
    const uint dc_table = block.component == 0 ? 0 : 2;
    const uint ac_table = dc_table + 1;
    put_value(purpose, sink, dc_table, 0,
              coefficients[index] - predicted_dc(coefficients, layout, &block, index));

    uint zeros = 0;
    for (uint at = 1; at < BLOCK_AREA; ++at) {
        const int value = coefficients[(size_t)at * layout->blocks + index];
        if (value == 0) {
            ++zeros;
            continue;
        }
        for (; zeros > MAX_RUN; zeros -= MAX_RUN + 1) {
            put_symbol(purpose, sink, ac_table * SYMBOLS + SIXTEEN_ZEROS, 0, 0);
        }
        put_value(purpose, sink, ac_table, zeros, value);
        zeros = 0;
    }
    if (zeros > 0) {
        put_symbol(purpose, sink, ac_table * SYMBOLS + END_OF_BLOCK, 0, 0);
    }
}

/// Adds to `tallies` how often each symbol occurs, for a file that gets tables of its own.
TILE_KERNEL void tally_symbols(global const short* coefficients, Layout layout, global uint* tallies) {
    local uint group_tallies[TABLES * SYMBOLS];
    for (uint symbol = item_id(); symbol < TABLES * SYMBOLS; symbol += GROUP_SIZE) {
        group_tallies[symbol] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (get_global_id(0) < layout.blocks) {
        Sink sink = {.tallies = group_tallies};
        put_block(TALLY, &sink, coefficients, &layout, get_global_id(0));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint symbol = item_id(); symbol < TABLES * SYMBOLS; symbol += GROUP_SIZE) {
        if (group_tallies[symbol] != 0) {
            atomic_add(tallies + symbol, group_tallies[symbol]);
        }
    }
}

TILE_KERNEL void measure_blocks(global const short* coefficients, global const Code* codes, Layout layout,
                                global ulong* lengths) {
    const uint index = get_global_id(0);
    if (index < layout.blocks) {
        Sink sink = {.codes = codes};
        put_block(MEASURE, &sink, coefficients, &layout, index);
        lengths[index] = sink.length;
    }
}

/// `ends` has the bit at which each block ends.
TILE_KERNEL void write_blocks(global const short* coefficients, global const Code* codes, Layout layout,
                              global const ulong* ends, global uint* words) {
    const uint index = get_global_id(0);
    if (index >= layout.blocks) {
        return;
    }
    const ulong start = index > 0 ? ends[index - 1] : 0;
    Sink sink = {.codes = codes, .length = start % WORD_BITS, .next_word = words + start / WORD_BITS};
    put_block(WRITE, &sink, coefficients, &layout, index);
    if (sink.length > 0) {
        write_word(&sink, (uint)sink.pending << (WORD_BITS - sink.length));
    }
}
