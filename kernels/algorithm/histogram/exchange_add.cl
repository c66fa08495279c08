// Adding floats in global memory where the device has only integer atomics.
//
// A compare-and-swap loop lets one work-item through for each round of all that want the same sum, which on a
// GPU turns a crowded bin into hours. Here a work-item takes the sum out, and puts it back with its own
// value. Whatever another has put there meanwhile it takes on in turn, so each round merges values. There is
// no old value to return, and the sum is whole again only when all have finished.
#pragma once

#include <clkit/atomics.cl>

#define DEFINE_EXCHANGE_ADD(NAME, T, WORD, EXCHANGE)                         \
    CLKIT_INLINE void NAME(global T* sum, T value) {                         \
        volatile global WORD* word = (volatile global WORD*)sum;             \
        WORD held = as_##WORD(value);                                        \
        do {                                                                 \
            const T merged = as_##T(EXCHANGE(word, (WORD)0)) + as_##T(held); \
            held = EXCHANGE(word, as_##WORD(merged));                        \
        } while (held != 0);                                                 \
    }

#if CLKIT_ATOMIC_BACKEND(add_f32) == CLKIT_ATOMIC_INTEGER
DEFINE_EXCHANGE_ADD(scatter_f32, float, uint, atomic_xchg)
#else
#define scatter_f32 clkit_atomic_add_f32
#endif

#if CLKIT_ATOMIC_BACKEND(add_f64) == CLKIT_ATOMIC_INTEGER
DEFINE_EXCHANGE_ADD(scatter_f64, double, ulong, atom_xchg)
#else
#define scatter_f64 clkit_atomic_add_f64
#endif
