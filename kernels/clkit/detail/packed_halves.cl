// Halves packed into integers, for devices with or without cl_khr_fp16.
#pragma once

#include <clkit/detail/float_bits.cl>

/// The first lane goes into the low bits. Rounds to nearest even.
CLKIT_INLINE uint clkit_pack_f16x2(float2 _value) {
#if CLKIT_PTX_CAPABILITY
    uint _packed;
    __asm__(
        "{ .reg .b16 low, high; cvt.rn.f16.f32 low, %1; cvt.rn.f16.f32 high, %2; mov.b32 %0, {low, high}; }"
        : "=r"(_packed)
        : "f"(_value.s0), "f"(_value.s1));
    return _packed;
#else
    ushort _halves[2];
    vstore_half_rte(_value.s0, 0, (private half*)_halves);
    vstore_half_rte(_value.s1, 1, (private half*)_halves);
    return upsample(_halves[1], _halves[0]);
#endif
}

CLKIT_INLINE float2 clkit_unpack_f16x2(uint _packed) {
#if CLKIT_PTX_CAPABILITY
    float _low, _high;
    __asm__("{ .reg .b16 low, high; mov.b32 {low, high}, %2; cvt.f32.f16 %0, low; cvt.f32.f16 %1, high; }"
            : "=f"(_low), "=f"(_high)
            : "r"(_packed));
    return (float2)(_low, _high);
#else
    const ushort _halves[2] = {(ushort)_packed, (ushort)(_packed >> 16)};
    return (float2)(vload_half(0, (const private half*)_halves), vload_half(1, (const private half*)_halves));
#endif
}

CLKIT_INLINE uint2 clkit_pack_f16x4(float4 _value) {
    return (uint2)(clkit_pack_f16x2(_value.s01), clkit_pack_f16x2(_value.s23));
}

CLKIT_INLINE float4 clkit_unpack_f16x4(uint2 _packed) {
    return (float4)(clkit_unpack_f16x2(_packed.s0), clkit_unpack_f16x2(_packed.s1));
}

/// A float has over twice a half's precision, so rounding the sum twice equals rounding it once.
CLKIT_INLINE uint clkit_detail_add_f16x2(uint _a, uint _b) {
    return clkit_pack_f16x2(clkit_unpack_f16x2(_a) + clkit_unpack_f16x2(_b));
}

CLKIT_INLINE uint clkit_detail_min_f16x2(uint _a, uint _b) {
    return clkit_detail_min_f16(_a >> 16, _b >> 16) << 16 | clkit_detail_min_f16((ushort)_a, (ushort)_b);
}

CLKIT_INLINE uint clkit_detail_max_f16x2(uint _a, uint _b) {
    return clkit_detail_max_f16(_a >> 16, _b >> 16) << 16 | clkit_detail_max_f16((ushort)_a, (ushort)_b);
}

/// Defines the f16x4 atomic NAME as the f16x2 atomic PAIR on each of the two words.
#define CLKIT_DETAIL_DEFINE_BY_PAIRS(NAME, PAIR, SPACE)                       \
    CLKIT_INLINE uint2 NAME(volatile SPACE uint2* _address, uint2 _value) {   \
        volatile SPACE uint* _pairs = (volatile SPACE uint*)_address;         \
        return (uint2)(PAIR(_pairs, _value.s0), PAIR(_pairs + 1, _value.s1)); \
    }
