// The offsets of segments as one flag for each position, which a tile can read without a search, however many
// segments are empty. segments.cl makes them.
#pragma once

#include "block/flags.cl"

/// The words of the marks. They are no struct, because rusticl loses the index of an array that follows one.
#define MARKS_ARE_BAD 0  // An offset falls, or lies past the end.
#define MARKS_BEGIN 1    // The first offset.
#define MARKS_END 2      // The last, which is marked too.
#define MARKS_FLAGS 3

/// With bad offsets, no position lies in a segment.
CLKIT_INLINE uint end_of_segments(global const uint* marks) {
    return marks[MARKS_ARE_BAD] ? 0 : marks[MARKS_END];
}

/// WORD_BITS flags. `end` is end_of_segments().
CLKIT_INLINE uint marks_from(global const uint* marks, ulong position, uint end) {
    return position <= end ? FLAGS_FROM(marks + MARKS_FLAGS, (uint)position) : 0;
}
