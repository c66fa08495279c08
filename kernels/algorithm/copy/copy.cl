// Copying bytes. WORD is the type that is moved, and WORDS_PER_ITEM how many of them each work-item moves.
// Words are only loaded and stored, so a float word keeps every bit of whatever it holds.
#include "launch/parts.cl"

/// The range is `head` bytes, `words` aligned words and `tail` bytes.
kernel void copy(global const uchar* source, ulong source_offset, global uchar* destination,
                 ulong destination_offset, uint head, ulong words, uint tail) {
    source += source_offset;
    destination += destination_offset;
    global const WORD* from = (global const WORD*)(source + head);
    global WORD* to = (global WORD*)(destination + head);

    // Neighbouring work-items take neighbouring words, and all loads are issued before the first store.
    const size_t stride = get_local_size(0);
    const size_t first = get_group_id(0) * stride * WORDS_PER_ITEM + get_local_id(0);
    WORD held[WORDS_PER_ITEM];
#pragma unroll
    for (int i = 0; i < WORDS_PER_ITEM; ++i) {
        if (first + i * stride < words) {
            held[i] = from[first + i * stride];
        }
    }
#pragma unroll
    for (int i = 0; i < WORDS_PER_ITEM; ++i) {
        if (first + i * stride < words) {
            to[first + i * stride] = held[i];
        }
    }

    const size_t item = get_global_id(0);
    if (item < head + tail) {
        const size_t at = item < head ? item : item + words * sizeof(WORD);
        destination[at] = source[at];
    }
}
