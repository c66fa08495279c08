// Counter-based random numbers: Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers:
// as easy as 1, 2, 3" (2011). There is no state, so a work-item asks for any block of a sequence directly.
#pragma once

#include <clkit/detail/common.cl>

#define CLKIT_DETAIL_PHILOX_ROUNDS 10
#define CLKIT_DETAIL_PHILOX_MULTIPLIER_0 0xD2511F53ul
#define CLKIT_DETAIL_PHILOX_MULTIPLIER_1 0xCD9E8D57ul
/// The fractions of the golden ratio and of the square root of 3.
#define CLKIT_DETAIL_PHILOX_KEY_STEP ((uint2)(0x9E3779B9u, 0xBB67AE85u))

/// 128 random bits for each counter and key.
CLKIT_INLINE uint4 clkit_philox(uint4 _counter, uint2 _key) {
#pragma unroll
    for (int _round = 0; _round < CLKIT_DETAIL_PHILOX_ROUNDS; ++_round) {
        const ulong _first = CLKIT_DETAIL_PHILOX_MULTIPLIER_0 * _counter.s0;
        const ulong _second = CLKIT_DETAIL_PHILOX_MULTIPLIER_1 * _counter.s2;
        _counter = (uint4)((uint)(_second >> 32) ^ _counter.s1 ^ _key.s0, (uint)_second,
                           (uint)(_first >> 32) ^ _counter.s3 ^ _key.s1, (uint)_first);
        _key += CLKIT_DETAIL_PHILOX_KEY_STEP;
    }
    return _counter;
}

/// Words 4 * block to 4 * block + 3 of the sequence that `clkit::fill_uniform` gives for the seed.
CLKIT_INLINE uint4 clkit_random_bits(ulong _seed, ulong _block) {
    return clkit_philox((uint4)((uint)_block, (uint)(_block >> 32), 0, 0),
                        (uint2)((uint)_seed, (uint)(_seed >> 32)));
}

/// Four floats in [0, 1). Nothing is rounded, so they are the same on every device.
CLKIT_INLINE float4 clkit_uniform(uint4 _bits) {
    return convert_float4(_bits >> (32 - FLT_MANT_DIG)) * (FLT_EPSILON / 2);
}

/// Four independent floats of the standard normal distribution, by the Box-Muller transform.
CLKIT_INLINE float4 clkit_normal(uint4 _bits) {
    // All 32 bits count near 0, where the tails come from, and the half keeps the logarithm finite.
    const float2 _above_zero = (convert_float2(_bits.s02) + 0.5f) * 0x1p-32f;
    // An inexact logarithm can be above 0 at 1.
    const float2 _radius = sqrt(fmax(-2.0f * log(_above_zero), 0.0f));
    const float2 _half_turns = 2.0f * clkit_uniform(_bits).s13;
    const float2 _x = _radius * cospi(_half_turns);
    const float2 _y = _radius * sinpi(_half_turns);
    return (float4)(_x.s0, _y.s0, _x.s1, _y.s1);
}
