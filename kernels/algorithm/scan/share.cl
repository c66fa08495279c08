// A work-item's share of a whole stretch of GROUP_SIZE * SHARE numbers, for work in which their order is
// free.
#pragma once

#include "algorithm/streaming.cl"
#include "operand.cl"

// A quad is four neighbouring elements of one of the input's buffers, which a work-item loads at once.

/// Room for a quad of the widest numbers.
typedef uint8 QuadBits;

#define AND_HAS_QUADS(type, name, first, count) &&sizeof(ulong) % sizeof(type) == 0
#define LOADS_QUADS (SHARE % 4 == 0 && CAN_HOLD_LOADS(SHARE) FOR_EACH_BUFFER(input, AND_HAS_QUADS, 0, 0))

/// They rise with `i`, and do not depend on whether the stretch is aligned, so neither does a sum.
CLKIT_INLINE uint share_position(uint i) {
    return LOADS_QUADS ? striped(i / 4) * 4 + i % 4 : striped(i);
}

CLKIT_INLINE QuadBits load_quad(global const void* at, uint element_size, bool streams) {
    QuadBits bits = 0;
    if (element_size == sizeof(uchar)) {
        bits.s0 = *(global const uint*)at;
    } else if (element_size == sizeof(ushort)) {
        bits.s01 = *(global const uint2*)at;
    } else {
        global const uint4* parts = at;
        bits.lo = streams ? stream_uint4(parts) : parts[0];
        if (element_size == sizeof(ulong)) {
            bits.hi = streams ? stream_uint4(parts + 1) : parts[1];
        }
    }
    return bits;
}

#define LOAD_QUAD(type, name, first, index) \
    union {                                 \
        QuadBits bits;                      \
        type elements[4];                   \
    } name##_quad;                          \
    name##_quad.bits = load_quad(&BUFFER_ELEMENT(type, name, first, index), sizeof(type), streams);
#define QUAD_ELEMENT(type, name, first, index) name##_quad.elements[part]

CLKIT_INLINE void load_quads(PARAMETERS(input), ulong first, bool streams, input_type held[SHARE]) {
#pragma unroll
    for (uint i = 0; i + 4 <= SHARE; i += 4) {
        FOR_EACH_BUFFER(input, LOAD_QUAD, first, (ulong)item_id() * 4 + i * GROUP_SIZE)
#pragma unroll
        for (uint part = 0; part < 4; ++part) {
            held[i + part] = READ_WITH(QUAD_ELEMENT, input, first, share_position(i + part));
        }
    }
}

#define AND_IS_ALIGNED(type, name, first, count) \
    &&(size_t)&BUFFER_ELEMENT(type, name, first, 0) % (4 * sizeof(type)) == 0

/// `count` is that of the whole input.
CLKIT_INLINE void load_share(PARAMETERS(input), ulong count, ulong first, input_type held[SHARE]) {
    if (LOADS_QUADS FOR_EACH_BUFFER(input, AND_IS_ALIGNED, first, count)) {
        // One branch for all the loads, so that they overlap.
        if (input_streams(count)) {
            load_quads(ARGUMENTS(input), first, true, held);
        } else {
            load_quads(ARGUMENTS(input), first, false, held);
        }
        return;
    }
#pragma unroll
    for (uint i = 0; i < SHARE; ++i) {
        held[i] = READ(input, first, share_position(i));
    }
}

CLKIT_INLINE NUMBER reduce_share(const input_type held[SHARE]) {
    NUMBER result = OPERAND_IDENTITY;
#pragma unroll
    for (uint i = 0; i + 4 <= SHARE; i += 4) {
        result = combine_operands(result, combine_operands(combine_operands(held[i], held[i + 1]),
                                                           combine_operands(held[i + 2], held[i + 3])));
    }
#pragma unroll
    for (uint i = SHARE - SHARE % 4; i < SHARE; ++i) {
        result = combine_operands(result, held[i]);
    }
    return result;
}
