// The curves that pixels are interpolated with.
#pragma once

#include <clkit/detail/common.cl>

// The values of the host's Interpolation, and a smooth curve that only the library uses.
#define NEAREST 0
#define BILINEAR 1
#define BICUBIC 2
#define LANCZOS 3
#define AREA 4
#define PHOTO 5
#define B_SPLINE 6

/// In pixels, for the methods that have a curve.
#define RADIUS_OF(method) ((method) == BILINEAR ? 1 : (method) == LANCZOS ? 3 : 2)

/// The area under the curve.
#define INTEGRAL_OF(method) ((method) == LANCZOS ? 0.99705535f : 1.0f)

// The curves take all taps of an axis in one vector, for a CPU's sake. A GPU drops the lanes that are not
// used.

CLKIT_INLINE float8 catmull_rom(float8 distance) {
    return distance < 1.0f ? (1.5f * distance - 2.5f) * distance * distance + 1.0f
                           : ((2.5f - 0.5f * distance) * distance - 4.0f) * distance + 2.0f;
}

/// The Taylor series of sinc, for |x| up to 1/2. A CPU's sinpi() costs more than the rest of a warp.
CLKIT_INLINE float8 sinc_near_zero(float8 x) {
    const float8 square = M_PI_F * M_PI_F * x * x;
    float8 sum = 1.0f;
#pragma unroll
    for (int n = 10; n > 0; n -= 2) {
        sum = 1.0f - sum * (square * (1.0f / (n * (n + 1))));
    }
    return sum;
}

/// For x of 0 or more.
CLKIT_INLINE float8 sinc(float8 x) {
    const int8 whole = convert_int8(x + 0.5f);
    const float8 rest = x - convert_float8(whole);
    return sinc_near_zero(rest) * (whole == 0 ? (float8)(1.0f) : ((whole & 1) == 0 ? rest : -rest) / x);
}

/// For distances from 0 to the radius.
CLKIT_INLINE float8 curve(int method, float8 distance) {
    return method == BILINEAR  ? 1.0f - distance
           : method == BICUBIC ? catmull_rom(distance)
                               : sinc(distance) * sinc(distance * (1.0f / 3));
}
