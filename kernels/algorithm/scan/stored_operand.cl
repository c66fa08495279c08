// An operand as a member of a struct beside a uint. As words it needs no padding, which would waste local
// memory, and the struct has members of one width, without which rusticl miscopies it.
#pragma once

#include "algorithm/input.cl"
#include "operand.cl"

#define OPERAND_WORDS ((sizeof(OPERAND) + sizeof(uint) - 1) / sizeof(uint))

typedef struct {
    uint words[OPERAND_WORDS];
} StoredOperand;

typedef union {
    OPERAND operand;
    uint words[OPERAND_WORDS];
} OperandBits;

CLKIT_INLINE StoredOperand store_operand(OPERAND operand) {
    OperandBits bits;
    bits.operand = operand;
    StoredOperand stored;
#pragma unroll
    for (uint i = 0; i < OPERAND_WORDS; ++i) {
        stored.words[i] = bits.words[i];
    }
    return stored;
}

CLKIT_INLINE OPERAND load_operand(StoredOperand stored) {
    OperandBits bits;
#pragma unroll
    for (uint i = 0; i < OPERAND_WORDS; ++i) {
        bits.words[i] = stored.words[i];
    }
    return bits.operand;
}
