// The 8-point DCT of Loeffler, Ligtenberg and Moschytz in fixed point. The constants and the rounding are
// those of libjpeg's accurate integer method, so the results are too.
#pragma once

#include "layout.cl"

#define CONSTANT_BITS 13
#define FIXED(value) ((int)((value) * (1 << CONSTANT_BITS) + 0.5f))
/// The fraction that values keep between the two passes.
#define GUARD_BITS 2
/// The two passes together multiply by 8.
#define GAIN_BITS 3

CLKIT_INLINE int8 descaled(int8 value, int bits) {
    return (value + (1 << (bits - 1))) >> bits;
}

/// The rotation that links frequencies 2 and 6. It is its own transpose.
CLKIT_INLINE int2 even_rotation(int second, int sixth) {
    const int shared = (second + sixth) * FIXED(0.541196100f);
    return (int2)(shared + second * FIXED(0.765366865f), shared - sixth * FIXED(1.847759065f));
}

/// The network that links frequencies 1, 3, 5 and 7. It is its own transpose too.
CLKIT_INLINE int4 odd_rotations(int4 in) {
    const int outer = (in.s0 + in.s3) * -FIXED(0.899976223f);
    const int inner = (in.s1 + in.s2) * -FIXED(2.562915447f);
    const int shared = (in.s0 + in.s1 + in.s2 + in.s3) * FIXED(1.175875602f);
    const int first_pair = shared - (in.s0 + in.s2) * FIXED(0.390180644f);
    const int second_pair = shared - (in.s1 + in.s3) * FIXED(1.961570560f);
    return (int4)(in.s0 * FIXED(1.501321110f) + outer + first_pair,
                  in.s1 * FIXED(3.072711026f) + inner + second_pair,
                  in.s2 * FIXED(2.053119869f) + inner + first_pair,
                  in.s3 * FIXED(0.298631336f) + outer + second_pair);
}

CLKIT_INLINE int8 load_line(const int* line, uint step) {
    return (int8)(line[0], line[step], line[2 * step], line[3 * step], line[4 * step], line[5 * step],
                  line[6 * step], line[7 * step]);
}

CLKIT_INLINE void store_line(int8 values, int* line, uint step) {
    line[0] = values.s0;
    line[step] = values.s1;
    line[2 * step] = values.s2;
    line[3 * step] = values.s3;
    line[4 * step] = values.s4;
    line[5 * step] = values.s5;
    line[6 * step] = values.s6;
    line[7 * step] = values.s7;
}

/// Transforms a row or a column of a block in place, and drops `bits` of the result.
CLKIT_INLINE void forward_dct_line(int* line, uint step, int bits) {
    const int8 in = load_line(line, step);
    const int4 sums = in.s0123 + in.s7654;
    const int outer = sums.s0 + sums.s3;
    const int inner = sums.s1 + sums.s2;
    int8 out;
    out.s04 = (int2)(outer + inner, outer - inner) * FIXED(1);
    out.s26 = even_rotation(sums.s0 - sums.s3, sums.s1 - sums.s2);
    out.s1357 = odd_rotations(in.s0123 - in.s7654);
    store_line(descaled(out, bits), line, step);
}

CLKIT_INLINE void inverse_dct_line(int* line, uint step, int bits) {
    const int8 in = load_line(line, step);
    const int2 level = (int2)(in.s0 + in.s4, in.s0 - in.s4) * FIXED(1);
    const int2 turned = even_rotation(in.s2, in.s6);
    const int4 even = (int4)(level + turned, (level - turned).s10);
    const int4 odd = odd_rotations(in.s1357);
    store_line(descaled((int8)(even + odd, (even - odd).s3210), bits), line, step);
}
