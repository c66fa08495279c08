// The type OPERAND that a scan or a reduction reads, how two combine, and the one that changes no result.
//
// Without NUMBER, they are those of a user's operator. Otherwise KEEPS is < for a minimum, > for a maximum
// and undefined for a sum, and NEUTRAL is the NUMBER that changes no result.
#pragma once

#include "algorithm/input.cl"

#ifdef NUMBER

#define OPERAND NUMBER
#define OPERAND_IDENTITY ((NUMBER)NEUTRAL)
#ifdef KEEPS
/// Any number replaces a NaN.
#define COMBINE_OPERANDS(a, b) ((b)KEEPS(a) || (a) != (a) ? (b) : (a))
#else
#define COMBINE_OPERANDS(a, b) ((a) + (b))
#endif

#else

#define OPERAND clkit_operand
#define OPERAND_IDENTITY clkit_identity()
#define COMBINE_OPERANDS(a, b) clkit_operator(a, b)

#endif

/// An input's element may be narrower than an operand, and is converted here.
CLKIT_INLINE OPERAND combine_operands(OPERAND a, OPERAND b) {
    return COMBINE_OPERANDS(a, b);
}
