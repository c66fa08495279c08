// Float atomics made of OpenCL 1.2's integer atomics.
#pragma once

#include <clkit/detail/packed_halves.cl>

/// Replaces a word with COMBINE(word, value). It compares bits, so a NaN cannot keep it going.
/// The first round only guesses the word, because a plain load would race with the other work-items. Mesa's
/// llvmpipe miscompiles both an atomic read here and a guess of zero, so the guess is the value.
#define CLKIT_DETAIL_DEFINE_SWAP_LOOP(NAME, COMBINE, T, WORD, SWAP, SPACE)          \
    CLKIT_INLINE T NAME(volatile SPACE T* _address, T _value) {                     \
        volatile SPACE WORD* _word = (volatile SPACE WORD*)_address;                \
        WORD _expected;                                                             \
        WORD _found = as_##WORD(_value);                                            \
        do {                                                                        \
            _expected = _found;                                                     \
            _found = SWAP(_word, _expected, COMBINE(_expected, as_##WORD(_value))); \
        } while (_found != _expected);                                              \
        return as_##T(_found);                                                      \
    }

/// min or max in one integer atomic, with no retries under contention. A positive float compares with any
/// other as signed integers do, and a negative one as unsigned integers do in reverse. That order puts NaNs
/// at both ends, so NaNs that would win are left to SWAP_LOOP.
#define CLKIT_DETAIL_DEFINE_EXTREMUM(NAME, SWAP_LOOP, SAME, REVERSE, IS_MIN, T, BITS, INT, SPACE)         \
    CLKIT_INLINE T NAME(volatile SPACE T* _address, T _value) {                                           \
        const u##INT _bits = as_u##INT(_value);                                                           \
        if (!clkit_detail_is_nan_f##BITS(_bits)) {                                                        \
            const u##INT _old = clkit_detail_is_negative_f##BITS(_bits)                                   \
                                    ? REVERSE((volatile SPACE u##INT*)_address, _bits)                    \
                                    : (u##INT)SAME((volatile SPACE INT*)_address, (INT)_bits);            \
            if (!clkit_detail_is_nan_f##BITS(_old) || clkit_detail_is_negative_f##BITS(_old) != IS_MIN) { \
                return as_##T(_old);                                                                      \
            }                                                                                             \
        }                                                                                                 \
        return SWAP_LOOP(_address, _value);                                                               \
    }

/// min and max on a float of BITS bits, whose integer atomics start with ATOMIC.
#define CLKIT_DETAIL_DEFINE_INTEGER_EXTREMA(T, BITS, INT, ATOMIC, SPACE, SUFFIX)                             \
    CLKIT_DETAIL_DEFINE_SWAP_LOOP(clkit_detail_swap_min_f##BITS##SUFFIX, clkit_detail_min_f##BITS, T,        \
                                  u##INT, ATOMIC##_cmpxchg, SPACE)                                           \
    CLKIT_DETAIL_DEFINE_SWAP_LOOP(clkit_detail_swap_max_f##BITS##SUFFIX, clkit_detail_max_f##BITS, T,        \
                                  u##INT, ATOMIC##_cmpxchg, SPACE)                                           \
    CLKIT_DETAIL_DEFINE_EXTREMUM(clkit_detail_integer_min_f##BITS##SUFFIX,                                   \
                                 clkit_detail_swap_min_f##BITS##SUFFIX, ATOMIC##_min, ATOMIC##_max, true, T, \
                                 BITS, INT, SPACE)                                                           \
    CLKIT_DETAIL_DEFINE_EXTREMUM(clkit_detail_integer_max_f##BITS##SUFFIX,                                   \
                                 clkit_detail_swap_max_f##BITS##SUFFIX, ATOMIC##_max, ATOMIC##_min, false,   \
                                 T, BITS, INT, SPACE)

/// The atomic NAME as a swap loop around clkit_detail_NAME, in both address spaces.
#define CLKIT_DETAIL_DEFINE_INTEGER_LOOPS(NAME, T, WORD, SWAP)                                             \
    CLKIT_DETAIL_DEFINE_SWAP_LOOP(clkit_detail_integer_##NAME, clkit_detail_##NAME, T, WORD, SWAP, global) \
    CLKIT_DETAIL_DEFINE_SWAP_LOOP(clkit_detail_integer_##NAME##_local, clkit_detail_##NAME, T, WORD, SWAP, \
                                  local)

#define CLKIT_DETAIL_DEFINE_INTEGER_HALVES(PAIR, QUAD)                                                     \
    CLKIT_DETAIL_DEFINE_INTEGER_LOOPS(PAIR, uint, uint, atomic_cmpxchg)                                    \
    CLKIT_DETAIL_DEFINE_BY_PAIRS(clkit_detail_integer_##QUAD, clkit_detail_integer_##PAIR, global)         \
    CLKIT_DETAIL_DEFINE_BY_PAIRS(clkit_detail_integer_##QUAD##_local, clkit_detail_integer_##PAIR##_local, \
                                 local)

CLKIT_DETAIL_DEFINE_INTEGER_LOOPS(add_f32, float, uint, atomic_cmpxchg)
CLKIT_DETAIL_DEFINE_INTEGER_EXTREMA(float, 32, int, atomic, global, )
CLKIT_DETAIL_DEFINE_INTEGER_EXTREMA(float, 32, int, atomic, local, _local)

CLKIT_DETAIL_DEFINE_INTEGER_HALVES(add_f16x2, add_f16x4)
CLKIT_DETAIL_DEFINE_INTEGER_HALVES(min_f16x2, min_f16x4)
CLKIT_DETAIL_DEFINE_INTEGER_HALVES(max_f16x2, max_f16x4)

#if CLKIT_HAS_ATOMIC_F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

CLKIT_INLINE ulong clkit_detail_add_f64(ulong _a, ulong _b) {
    return as_ulong(as_double(_a) + as_double(_b));
}

CLKIT_DETAIL_DEFINE_INTEGER_LOOPS(add_f64, double, ulong, atom_cmpxchg)
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
CLKIT_DETAIL_DEFINE_INTEGER_EXTREMA(double, 64, long, atom, global, )
CLKIT_DETAIL_DEFINE_INTEGER_EXTREMA(double, 64, long, atom, local, _local)
#else
CLKIT_DETAIL_DEFINE_INTEGER_LOOPS(min_f64, double, ulong, atom_cmpxchg)
CLKIT_DETAIL_DEFINE_INTEGER_LOOPS(max_f64, double, ulong, atom_cmpxchg)
#endif
#endif
