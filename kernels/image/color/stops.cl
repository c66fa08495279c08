// Between light, from FLT_MIN up, and stops: log2 and exp2. A CPU driver's own are calls that take ten times
// as long as a copy.
#pragma once

#include "pixels.cl"

#if PIXELS == 1

CLKIT_INLINE Pixels to_stops(Pixels light) {
    return log2(light);
}

CLKIT_INLINE Pixels from_stops(Pixels stops) {
    return exp2(stops);
}

#else

#define MANTISSA_BITS (FLT_MANT_DIG - 1)
#define EXPONENT_BIAS (FLT_MAX_EXP - 1)

/// Splits off a power of two to leave a value near 1, whose logarithm is the series of 2 atanh((m - 1) / (m +
/// 1)).
CLKIT_INLINE Pixels to_stops(Pixels light) {
    const Ints exponent = (as_int16(light) - as_int(M_SQRT1_2_F)) >> MANTISSA_BITS;
    const Pixels mantissa = as_float16(as_int16(light) - (exponent << MANTISSA_BITS));
    const Pixels ratio = (mantissa - 1.0f) / (mantissa + 1.0f);
    Pixels sum = 0.0f;
#pragma unroll
    for (int n = 7; n > 0; n -= 2) {
        sum = sum * (ratio * ratio) + 2.0f * M_LOG2E_F / n;
    }
    const Pixels stops = convert_float16(exponent) + ratio * sum;
    return light <= FLT_MAX ? stops : light;
}

/// Whole stops go into the exponent, and the rest through the Taylor series of exp.
CLKIT_INLINE Pixels from_stops(Pixels stops) {
    const Ints biased = convert_int16(limited(stops, -EXPONENT_BIAS, EXPONENT_BIAS) + (EXPONENT_BIAS + 0.5f));
    const Pixels rest = stops - convert_float16(biased - EXPONENT_BIAS);
    Pixels sum = 1.0f;
#pragma unroll
    for (int n = 7; n > 0; --n) {
        sum = 1.0f + sum * (rest * (M_LN2_F / n));
    }
    return stops < -EXPONENT_BIAS ? (Pixels)(0.0f) : sum * as_float16(biased << MANTISSA_BITS);
}

#endif
