// The weighted sum that makes a new pixel. With ANTI_RINGING, it stays within the range of the pixels that
// have a positive weight, so the negative weights steepen an edge but draw no halo beside it.
#pragma once

#include "image/common/part.cl"

typedef struct {
    Part low;
    Part high;
} Bounds;

CLKIT_INLINE Bounds no_bounds(void) {
    const Bounds bounds = {(Part)(INFINITY), (Part)(-INFINITY)};
    return bounds;
}

/// A NaN is left out.
CLKIT_INLINE Bounds widened(Bounds bounds, Part value, Part weight) {
#if CHANNELS == 4
    if (weight.x <= 0.0f) {
        return bounds;
    }
#else
    value = weight > 0.0f ? value : NAN;
#endif
    bounds.low = LESSER(bounds.low, value);
    bounds.high = GREATER(bounds.high, value);
    return bounds;
}

CLKIT_INLINE Part within(Part value, Part low, Part high) {
    return LESSER(GREATER(value, low), high);
}

CLKIT_INLINE bool alpha_varies(Bounds bounds) {
#if IS_OPAQUE
    return false;
#elif CHANNELS == 4
    return bounds.low.w != bounds.high.w;
#else
    // Some compilers make a slow call of any().
    const float4 spans = (bounds.high - bounds.low).s37bf;
    return (spans.x + spans.z) + (spans.y + spans.w) != 0.0f;
#endif
}

CLKIT_INLINE Part unpremultiplied(Part pixels) {
    return pixels * (1.0f / ALPHAS(pixels));
}

// A cubic's positive weights lie in the middle half of its taps, and the middle tap always has one.
#define MIDDLE(taps) (((taps)-1) / 2)
#define FIRST_CENTRAL(taps) ((taps) / 4)
#define END_OF_CENTRAL(taps) ((taps) - (taps) / 4)

#if ANTI_RINGING && TAPS != 0
#define FOR_TAPS(begin, end) _Pragma("unroll") for (int tap = (begin); tap < (end); ++tap)
#else
#define FOR_TAPS(begin, end) for (int tap = (begin); tap < (end); ++tap)
#endif

#define FOR_ROLLED_TAPS(begin, end) _Pragma("unroll 1") for (int tap = (begin); tap < (end); ++tap)

#define ADD_TAPS(sum, begin, end, WEIGHT, VALUE) \
    FOR_TAPS(begin, end) {                       \
        sum += (WEIGHT) * (VALUE);               \
    }

/// Where alpha varies, bounds on premultiplied colours would still let a faint pixel take any straight
/// colour, so the straight colours get bounds of their own, in a FOR_RARE_TAPS loop.
#define KEEP_WITHIN(sum, bounds, taps, WEIGHT, VALUE, FOR_RARE_TAPS)            \
    sum = within(sum, bounds.low, bounds.high);                                 \
    if (alpha_varies(bounds)) {                                                 \
        bounds = no_bounds();                                                   \
        FOR_RARE_TAPS(FIRST_CENTRAL(taps), END_OF_CENTRAL(taps)) {              \
            bounds = widened(bounds, unpremultiplied(VALUE), WEIGHT);           \
        }                                                                       \
        sum = within(sum, bounds.low * ALPHAS(sum), bounds.high * ALPHAS(sum)); \
    }

/// Takes a sum of the outer taps.
#define ADD_CENTRAL_TAPS(sum, taps, WEIGHT, VALUE, FOR_RARE_TAPS) \
    const int tap = MIDDLE(taps);                                 \
    const Part middle = (VALUE);                                  \
    Bounds bounds = {middle, middle};                             \
    sum += (WEIGHT)*middle;                                       \
    FOR_TAPS(FIRST_CENTRAL(taps), END_OF_CENTRAL(taps)) {         \
        if (tap != MIDDLE(taps)) {                                \
            const Part weight = (WEIGHT);                         \
            const Part value = (VALUE);                           \
            sum += weight * value;                                \
            bounds = widened(bounds, value, weight);              \
        }                                                         \
    }                                                             \
    KEEP_WITHIN(sum, bounds, taps, WEIGHT, VALUE, FOR_RARE_TAPS)

#define ADD_BOUNDED_TAPS(sum, taps, WEIGHT, VALUE, FOR_RARE_TAPS) \
    ADD_TAPS(sum, 0, FIRST_CENTRAL(taps), WEIGHT, VALUE)          \
    ADD_TAPS(sum, END_OF_CENTRAL(taps), taps, WEIGHT, VALUE)      \
    ADD_CENTRAL_TAPS(sum, taps, WEIGHT, VALUE, FOR_RARE_TAPS)

/// Adds all the taps of a new pixel to `sum`. WEIGHT and VALUE are expressions of `tap`. Values that are held
/// in registers need every loop unrolled.
#if ANTI_RINGING
#define WEIGH_TAPS(sum, taps, WEIGHT, VALUE) ADD_BOUNDED_TAPS(sum, taps, WEIGHT, VALUE, FOR_ROLLED_TAPS)
#define WEIGH_HELD_TAPS(sum, taps, WEIGHT, VALUE) ADD_BOUNDED_TAPS(sum, taps, WEIGHT, VALUE, FOR_TAPS)
#else
#define WEIGH_TAPS(sum, taps, WEIGHT, VALUE) ADD_TAPS(sum, 0, taps, WEIGHT, VALUE)
#endif
