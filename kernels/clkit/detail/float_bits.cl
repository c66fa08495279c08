// Arithmetic on the bit patterns of floats. min and max use only integers, so no compiler flag changes what
// they do with NaN, zeros and subnormals.
#pragma once

#include <clkit/detail/common.cl>

#define CLKIT_DETAIL_INFINITY_F16 0x7c00u
#define CLKIT_DETAIL_INFINITY_F32 0x7f800000u
#define CLKIT_DETAIL_INFINITY_F64 0x7ff0000000000000ul

/// For a float of BITS bits, held in a WORD. min and max skip a NaN, and take -0 to be less than +0.
#define CLKIT_DETAIL_DEFINE_ORDER(BITS, WORD)                                           \
    CLKIT_INLINE bool clkit_detail_is_negative_f##BITS(WORD _a) {                       \
        return _a >> (BITS - 1) != 0;                                                   \
    }                                                                                   \
    CLKIT_INLINE bool clkit_detail_is_nan_f##BITS(WORD _a) {                            \
        return (_a & ~((WORD)1 << (BITS - 1))) > CLKIT_DETAIL_INFINITY_F##BITS;         \
    }                                                                                   \
    CLKIT_INLINE bool clkit_detail_is_less_f##BITS(WORD _a, WORD _b) {                  \
        return clkit_detail_is_negative_f##BITS(_a | _b) ? _a > _b : _a < _b;           \
    }                                                                                   \
    CLKIT_INLINE WORD clkit_detail_pick_f##BITS(WORD _a, WORD _b, bool _b_is_better) {  \
        const bool _replace = _b_is_better || clkit_detail_is_nan_f##BITS(_a);          \
        return _replace && !clkit_detail_is_nan_f##BITS(_b) ? _b : _a;                  \
    }                                                                                   \
    CLKIT_INLINE WORD clkit_detail_min_f##BITS(WORD _a, WORD _b) {                      \
        return clkit_detail_pick_f##BITS(_a, _b, clkit_detail_is_less_f##BITS(_b, _a)); \
    }                                                                                   \
    CLKIT_INLINE WORD clkit_detail_max_f##BITS(WORD _a, WORD _b) {                      \
        return clkit_detail_pick_f##BITS(_a, _b, clkit_detail_is_less_f##BITS(_a, _b)); \
    }

CLKIT_DETAIL_DEFINE_ORDER(16, uint)
CLKIT_DETAIL_DEFINE_ORDER(32, uint)
CLKIT_DETAIL_DEFINE_ORDER(64, ulong)

CLKIT_INLINE uint clkit_detail_add_f32(uint _a, uint _b) {
    return as_uint(as_float(_a) + as_float(_b));
}
