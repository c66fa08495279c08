// A work-item's share of a whole stretch of GROUP_SIZE * SHARE numbers, for work in which their order is
// free.
#pragma once

#include "algorithm/input.cl"
#include "block/read_once.cl"
#include "operand.cl"

#define LOADS_QUADS (SHARE % 4 == 0 && IS_STORED(input))

/// They rise with `i`, and do not depend on whether the stretch is aligned, so neither does a sum.
CLKIT_INLINE uint share_position(uint i) {
    return LOADS_QUADS ? striped(i / 4) * 4 + i % 4 : striped(i);
}

#if LOADS_QUADS
typedef CLKIT_DETAIL_JOIN(input_type, 4) Quad;

/// A streaming load takes a whole uint4, which is more than a quad of narrower numbers.
#define CAN_STREAM (sizeof(Quad) >= sizeof(uint4))

CLKIT_INLINE Quad load_quad(global const Quad* at, bool streams) {
    if (!CAN_STREAM || !streams) {
        return *at;
    }
    union {
        Quad quad;
        uint4 parts[(sizeof(Quad) + sizeof(uint4) - 1) / sizeof(uint4)];
    } loaded;
#pragma unroll
    for (uint part = 0; part < sizeof(Quad) / sizeof(uint4); ++part) {
        loaded.parts[part] = read_once((global const uint4*)at + part);
    }
    return loaded.quad;
}

CLKIT_INLINE void load_quads(global const Quad* stretch, bool streams, input_type held[SHARE]) {
#pragma unroll
    for (uint i = 0; i < SHARE; i += 4) {
        const Quad quad = load_quad(stretch + striped(i / 4), streams);
        held[i] = quad.s0;
        held[i + 1] = quad.s1;
        held[i + 2] = quad.s2;
        held[i + 3] = quad.s3;
    }
}
#endif

/// `count` is that of the whole input.
CLKIT_INLINE void load_share(PARAMETERS(input), ulong count, ulong first, input_type held[SHARE]) {
#if LOADS_QUADS
    global const input_type* stretch = &READ(input, first, 0);
    if ((size_t)stretch % sizeof(Quad) == 0) {
        // One branch for all the loads, so that they overlap.
        if (CAN_STREAM && outgrows_cache(count * sizeof(input_type))) {
            load_quads((global const Quad*)stretch, true, held);
        } else {
            load_quads((global const Quad*)stretch, false, held);
        }
        return;
    }
#endif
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
