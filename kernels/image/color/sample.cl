// What pixels contribute to measurements.
#pragma once

#include "pixels.cl"

typedef struct {
    Pixels value;   // Straight colour and alpha, or 0 where the weight is.
    Pixels weight;  // 0 for a colour that is not visible, and for a value that is not finite.
} Sample;

CLKIT_INLINE Sample sample_of(Pixels pixels) {
    const Pixels weight = with_alphas(ALPHAS(pixels), (Pixels)(1.0f));
    const Pixels value = pixels / weight;
    const Ints counts = (weight > 0.0f) & (weight <= FLT_MAX) & (value >= -FLT_MAX) & (value <= FLT_MAX);
    const Sample sample = {counts ? value : (Pixels)(0.0f), counts ? weight : (Pixels)(0.0f)};
    return sample;
}
