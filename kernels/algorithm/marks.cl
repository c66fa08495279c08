// The offsets of segments as one flag for each position, which a tile can read without a search, however many
// segments are empty. segments.cl makes them.
#pragma once

#include "block/flags.cl"

/// The host knows its size. The flags follow.
typedef struct {
    uint is_bad;  // An offset falls, or lies past the end.
    uint begin;   // The first offset.
    uint end;     // The last, which is marked too.
} Marks;

CLKIT_INLINE global uint* mark_words(global const Marks* marks) {
    return (global uint*)(marks + 1);
}

/// With bad offsets, no position lies in a segment.
CLKIT_INLINE uint end_of_segments(global const Marks* marks) {
    return marks->is_bad ? 0 : marks->end;
}

/// WORD_BITS flags. `end` is end_of_segments().
CLKIT_INLINE uint marks_from(global const Marks* marks, ulong position, uint end) {
    return position <= end ? FLAGS_FROM(mark_words(marks), (uint)position) : 0;
}

CLKIT_INLINE bool is_marked(global const Marks* marks, uint position) {
    return mark_words(marks)[position / WORD_BITS] >> position % WORD_BITS & 1;
}
