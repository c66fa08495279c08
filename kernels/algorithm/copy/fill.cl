// Filling memory with copies of one element.
#include "launch/parts.cl"

typedef union {
    uint4 word;
    uchar bytes[sizeof(uint4)];
} Pattern;

/// For elements whose size divides a word. The range is `head` bytes, `words` aligned words and `tail` bytes.
/// Each work-item stores `run` consecutive words.
kernel void fill_words(global uchar* destination, ulong offset, uint head, ulong words, uint tail, uint run,
                       uint4 word) {
    global uint4* to = (global uint4*)(destination + offset + head);
    const size_t item = get_global_id(0);
    const size_t end = min((ulong)(item + 1) * run, words);
    for (size_t i = item * run; i < end; ++i) {
        to[i] = word;
    }

    if (item < head + tail) {
        const Pattern pattern = {word};
        const size_t at = offset + (item < head ? item : item + words * sizeof(uint4));
        destination[at] = pattern.bytes[at % sizeof(uint4)];
    }
}

/// For any other element, which consists of `period` units of type UNIT.
kernel void fill_units(global uchar* destination, ulong offset, ulong units, global const uchar* element,
                       uint period) {
    const size_t i = get_global_id(0);
    if (i < units) {
        // A 64-bit division is several times slower on a GPU.
        const uint phase = i <= UINT_MAX ? (uint)i % period : i % period;
        ((global UNIT*)(destination + offset))[i] = ((global const UNIT*)element)[phase];
    }
}
