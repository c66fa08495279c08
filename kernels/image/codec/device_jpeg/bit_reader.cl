// Reading a stream of bits from any position. A reader loads up to two words beyond the one that it is in.
#pragma once

#include "layout.cl"

typedef struct {
    uint position;
    uint current;
    uint following;
    uint ahead;  // As it was loaded, so that nothing waits for the load until the word is needed.
} BitReader;

CLKIT_INLINE BitReader reader_at(global const uint* words, uint position) {
    words += position / WORD_BITS;
    const BitReader reader = {position, big_endian(words[0]), big_endian(words[1]), words[2]};
    return reader;
}

/// The next 32 bits.
CLKIT_INLINE uint peek(const BitReader* reader) {
    return (uint)((upsample(reader->current, reader->following) << reader->position % WORD_BITS) >>
                  WORD_BITS);
}

/// `bits` is below 32.
CLKIT_INLINE void skip(BitReader* reader, global const uint* words, uint bits) {
    const uint before = reader->position;
    reader->position += bits;
    if (((before ^ reader->position) & WORD_BITS) != 0) {
        reader->current = reader->following;
        reader->following = big_endian(reader->ahead);
        reader->ahead = words[reader->position / WORD_BITS + 2];
    }
}
