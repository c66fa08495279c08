// Reducing a stretch of operands in one work-item of a CPU.
#pragma once

#include "algorithm/input.cl"
#include "operand.cl"

#if GROUP_SIZE == 1

#ifdef NUMBER
#define LANES 16
typedef CLKIT_DETAIL_JOIN(NUMBER, LANES) Vector;

CLKIT_INLINE Vector vector_at(PARAMETERS(input), ulong first, uint index) {
#if IS_STORED(input)
    return CLKIT_DETAIL_JOIN(convert_,
                             CLKIT_DETAIL_JOIN(NUMBER, LANES))(vload16(index, &READ(input, first, 0)));
#else
    NUMBER elements[LANES];
#pragma unroll
    for (uint lane = 0; lane < LANES; ++lane) {
        elements[lane] = READ(input, first + index * LANES, lane);
    }
    return vload16(0, elements);
#endif
}

CLKIT_INLINE NUMBER reduce_vectors(PARAMETERS(input), ulong first, uint vectors) {
    Vector lanes = OPERAND_IDENTITY;
    for (uint i = 0; i < vectors; ++i) {
        const Vector next = vector_at(ARGUMENTS(input), first, i);
        lanes = COMBINE_OPERANDS(lanes, next);
    }
    const CLKIT_DETAIL_JOIN(NUMBER, 8) eight = COMBINE_OPERANDS(lanes.lo, lanes.hi);
    const CLKIT_DETAIL_JOIN(NUMBER, 4) four = COMBINE_OPERANDS(eight.lo, eight.hi);
    return combine_operands(combine_operands(four.s0, four.s1), combine_operands(four.s2, four.s3));
}
#endif

CLKIT_INLINE OPERAND reduce_serially(PARAMETERS(input), ulong first, uint length) {
    OPERAND result = OPERAND_IDENTITY;
    size_t next = 0;
#ifdef NUMBER
    if (length >= LANES) {
        result = reduce_vectors(ARGUMENTS(input), first, length / LANES);
        next = length - length % LANES;
    }
#endif
    for (; next < length; ++next) {
        result = combine_operands(result, READ(input, first, next));
    }
    return result;
}

#endif
