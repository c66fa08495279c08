// Logarithms, powers and sRGB's curve. A CPU driver's own are calls that take ten times as long as a copy.
#pragma once

#include <clkit/image.cl>

#include "image/common/planes.cl"

#define MAX_TERMS 9

/// For `count` coefficients from the constant term up. The even and the odd terms have a sum each, since one
/// long chain of products would keep a CPU waiting.
CLKIT_INLINE Lanes polynomial(const float* coefficients, int count, Lanes x) {
    Lanes sums[] = {coefficients[(count - 1) / 2 * 2], coefficients[count / 2 * 2 - 1]};
#pragma unroll
    for (int term = MAX_TERMS - 3; term >= 0; --term) {
        if (term < count - 2) {
            sums[term % 2] = sums[term % 2] * (x * x) + coefficients[term];
        }
    }
    return sums[1] * x + sums[0];
}

#define POLYNOMIAL(coefficients, x) polynomial(coefficients, sizeof(coefficients) / sizeof(float), x)

#if CLKIT_PTX_CAPABILITY

// OpenCL promises nothing about the accuracy of native_log2 and native_exp2, but PTX does.

CLKIT_INLINE Lanes to_stops(Lanes light) {
    __asm__("lg2.approx.ftz.f32 %0, %0;" : "+f"(light));
    return light;
}

CLKIT_INLINE Lanes from_stops(Lanes stops) {
    __asm__("ex2.approx.ftz.f32 %0, %0;" : "+f"(stops));
    return stops;
}

#elif LANES == 1

CLKIT_INLINE Lanes to_stops(Lanes light) {
    return log2(light);
}

CLKIT_INLINE Lanes from_stops(Lanes stops) {
    return exp2(stops);
}

#else

#define MANTISSA_BITS (FLT_MANT_DIG - 1)

// The coefficients here and below are minimax fits.

/// For a normal float above 0. It splits off a power of two to leave a value near 1.
CLKIT_INLINE Lanes to_stops(Lanes light) {
    const float fit[] = {1.44269477f,  -0.72135715f, 0.480939449f, -0.360087191f,
                         0.286707327f, -0.25006921f, 0.236891454f, -0.145745316f};
    const LaneInts exponent = (as_int16(light) - as_int(M_SQRT1_2_F)) >> MANTISSA_BITS;
    const Lanes above_one = as_float16(as_int16(light) - (exponent << MANTISSA_BITS)) - 1.0f;
    return above_one * POLYNOMIAL(fit, above_one) + convert_float16(exponent);
}

/// For a result that is a normal float. Whole stops go into the exponent.
CLKIT_INLINE Lanes from_stops(Lanes stops) {
    const float fit[] = {1.0f, 0.693146978f, 0.240222421f, 0.0555073378f, 0.00967151147f, 0.00132647088f};
    const Lanes rounded = stops + ROUNDER;
    const Lanes power = POLYNOMIAL(fit, stops - (rounded - ROUNDER));
    return as_float16(as_uint16(power) + (as_uint16(rounded) << MANTISSA_BITS));
}

#endif

/// A power that keeps the light at `pivot` stops where it is, for any light from FLT_MIN up.
CLKIT_INLINE Lanes raised(Lanes light, float factor, float pivot) {
#if LANES == 1
    return from_stops(factor * (to_stops(light) - pivot) + pivot);
#else
    const Lanes stops = factor * ((light <= FLT_MAX ? to_stops(light) : light) - pivot) + pivot;
    const Lanes normal = from_stops(stops);
    // The last product is infinite for too many stops, and NaN for NaN.
    return stops < FLT_MIN_EXP ? (Lanes)(0.0f) : stops < FLT_MAX_EXP ? normal : stops * INFINITY;
#endif
}

// sRGB's curve. Between black and white, a fitted function costs a CPU less than half of what a power does.
#define FITS_SRGB (LANES > 1)

/// For codes from 0 to `white` where `is_bounded`. It is within a millionth, and white gives exactly 1.
CLKIT_INLINE Lanes srgb_to_light(Lanes code, float white, bool is_bounded) {
    const float scale = 1.0f / (1.0f + CLKIT_DETAIL_SRGB_OFFSET);
    const Lanes base = code * (scale / white) + (1.0f - scale);
    Lanes power;
    if (!is_bounded) {
        power = raised(base, CLKIT_DETAIL_SRGB_GAMMA, 0.0f);
    } else if (FITS_SRGB) {
        // The slope of the line from the curve to white.
        const float fit[] = {0.999159217f, 0.963225067f, 0.488341331f,  -0.458211631f, 0.779134512f,
                             -1.13608742f, 1.12082219f,  -0.636936069f, 0.155507296f};
        const Lanes value = code * (1.0f / white);
        power = (value - 1.0f) * POLYNOMIAL(fit, value) + 1.0f;
    } else {
        power = from_stops(CLKIT_DETAIL_SRGB_GAMMA * to_stops(base));
    }
    return code <= CLKIT_DETAIL_SRGB_KNEE * white ? code * (1.0f / (CLKIT_DETAIL_SRGB_SLOPE * white)) : power;
}

/// From 0 for black to `white`. If that is the 8-bit code, the light must be in [0, 1], and the result is
/// within a thirtieth of a code.
CLKIT_INLINE Lanes light_to_srgb(Lanes light, float white) {
    Lanes curve;
    if (FITS_SRGB && white == UCHAR_MAX) {
        const float above[] = {-3.21406231e-06f, 0.00606287285f, 0.311438108f, 1.25919544f, 0.251165119f};
        const float below[] = {0.000291870067f / UCHAR_MAX, 0.0528236273f / UCHAR_MAX,
                               0.774527322f / UCHAR_MAX, 1.0f / UCHAR_MAX};
        curve = POLYNOMIAL(above, light) / POLYNOMIAL(below, light);
    } else {
        const Lanes power = from_stops(to_stops(light) * (1.0f / CLKIT_DETAIL_SRGB_GAMMA));
        curve = power * (white * (1.0f + CLKIT_DETAIL_SRGB_OFFSET)) - white * CLKIT_DETAIL_SRGB_OFFSET;
    }
    return light > CLKIT_DETAIL_SRGB_LIGHT_AT_KNEE ? curve : light * (white * CLKIT_DETAIL_SRGB_SLOPE);
}
