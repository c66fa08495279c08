// Reading the input `input` when it is larger than the cache. Plain loads would push out its last part, which
// the kernel before may have just written, what this kernel has prefetched, and all else that later kernels
// could have used. The line that a streaming load brings is the first to leave the cache.
#pragma once

#include "input.cl"

/// With streaming or wide loads, the compiler loads a work-item's elements of all buffers before it computes
/// any. More bytes than this would spill from the registers.
#define MAX_HELD_BYTES 256
#define PLUS_ELEMENT_SIZE(type, name, first, count) +sizeof(type)
#define CAN_HOLD_LOADS(elements) \
    ((elements) * (0 FOR_EACH_BUFFER(input, PLUS_ELEMENT_SIZE, 0, 0)) <= MAX_HELD_BYTES)

#if LOOKS_BACK

#define CAN_STREAM(type) (sizeof(type) == sizeof(uint) || sizeof(type) == sizeof(ulong))
#define PLUS_STREAMED_BYTES(type, name, first, count) +(CAN_STREAM(type) ? (count) * sizeof(type) : 0)

/// `count` is that of the whole input.
CLKIT_INLINE bool input_streams(ulong count) {
    return CAN_HOLD_LOADS(ITEMS) && (0 FOR_EACH_BUFFER(input, PLUS_STREAMED_BYTES, 0, count)) > CACHED_BYTES;
}

CLKIT_INLINE uint4 stream_uint4(global const uint4* at) {
    uint x, y, z, w;
    __asm__ volatile("ld.global.cs.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                     : "l"(at));
    return (uint4)(x, y, z, w);
}

CLKIT_INLINE ulong stream_word(global const void* at, uint size) {
    if (size == sizeof(uint)) {
        uint word;
        __asm__ volatile("ld.global.cs.u32 %0, [%1];" : "=r"(word) : "l"(at));
        return word;
    }
    ulong word;
    __asm__ volatile("ld.global.cs.u64 %0, [%1];" : "=l"(word) : "l"(at));
    return word;
}

#define STREAM_ELEMENT(type, name, first, index)                                                     \
    union {                                                                                          \
        ulong bits;                                                                                  \
        type element;                                                                                \
    } name##_streamed;                                                                               \
    if (CAN_STREAM(type)) {                                                                          \
        name##_streamed.bits = stream_word(&BUFFER_ELEMENT(type, name, first, index), sizeof(type)); \
    }
#define STREAMED_ELEMENT(type, name, first, index) \
    (CAN_STREAM(type) ? name##_streamed.element : BUFFER_ELEMENT(type, name, first, index))

CLKIT_INLINE input_type stream_input(PARAMETERS(input), ulong first, uint index) {
    FOR_EACH_BUFFER(input, STREAM_ELEMENT, first, index)
    return READ_WITH(STREAMED_ELEMENT, input, first, index);
}

#else

CLKIT_INLINE bool input_streams(ulong count) {
    return false;
}

CLKIT_INLINE uint4 stream_uint4(global const uint4* at) {
    return *at;
}

CLKIT_INLINE input_type stream_input(PARAMETERS(input), ulong first, uint index) {
    return READ(input, first, index);
}

#endif
