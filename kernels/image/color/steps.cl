// The built-in steps of a PixelChain. Each takes and gives premultiplied pixels. Those that are linear need
// no straight colour.
#pragma once

#include "pixels.cl"
#include "stops.cl"

/// Rec. 709. Gray keeps its exact value.
CLKIT_INLINE Pixels luminance(Pixels colors) {
    const Pixels weighted = 0.2126f * REDS(colors) + 0.7152f * GREENS(colors) + 0.0722f * BLUES(colors);
    return (REDS(colors) == GREENS(colors)) & (GREENS(colors) == BLUES(colors)) ? GREENS(colors) : weighted;
}

CLKIT_INLINE Pixels clkit_grayscale(Pixels pixels) {
    return with_alphas(luminance(pixels), pixels);
}

CLKIT_INLINE Pixels clkit_invert(Pixels pixels) {
    return with_alphas(ALPHAS(pixels) - pixels, pixels);
}

CLKIT_INLINE Pixels clkit_exposure(Pixels pixels, float gain) {
    return with_alphas(gain * pixels, pixels);
}

CLKIT_INLINE Pixels clkit_contrast(Pixels pixels, float factor, float pivot_stops) {
    const Pixels colors = straight(pixels);
    const Pixels light = from_stops(factor * (to_stops(colors) - pivot_stops) + pivot_stops);
    return premultiplied(colors < FLT_MIN ? colors : light, pixels);
}

CLKIT_INLINE Pixels clkit_saturation(Pixels pixels, float factor) {
    return with_alphas(factor * pixels + (1.0f - factor) * luminance(pixels), pixels);
}

/// The matrix comes column by column.
CLKIT_INLINE Pixels clkit_color_matrix(Pixels pixels, float rr, float gr, float br, float ar, float rg,
                                       float gg, float bg, float ag, float rb, float gb, float bb, float ab,
                                       float ra, float ga, float ba, float aa, float r1, float g1, float b1,
                                       float a1) {
    const Pixels colors = straight(pixels);
    const Pixels mixed = EACH_PIXEL(r1, g1, b1, a1) + EACH_PIXEL(rr, gr, br, ar) * REDS(colors) +
                         EACH_PIXEL(rg, gg, bg, ag) * GREENS(colors) +
                         EACH_PIXEL(rb, gb, bb, ab) * BLUES(colors) +
                         EACH_PIXEL(ra, ga, ba, aa) * ALPHAS(colors);
    return premultiplied(mixed, limited(mixed, 0.0f, 1.0f));
}

CLKIT_INLINE Pixels clkit_threshold(Pixels pixels, float level) {
    return premultiplied(luminance(straight(pixels)) > level ? (Pixels)(1.0f) : (Pixels)(0.0f), pixels);
}

/// The rational fit by Krzysztof Narkowicz.
CLKIT_INLINE Pixels aces_curve(Pixels light) {
    return limited(light * (2.51f * light + 0.03f) / (light * (2.43f * light + 0.59f) + 0.14f), 0.0f, 1.0f);
}

CLKIT_INLINE Pixels largest_color(Pixels colors) {
    const Pixels larger = REDS(colors) > GREENS(colors) ? REDS(colors) : GREENS(colors);
    return larger > BLUES(colors) ? larger : BLUES(colors);
}

CLKIT_INLINE Pixels clkit_tone_map(Pixels pixels, float is_aces) {
    // Both curves are flat long before this, and infinity would give NaN.
    const float brightest = 0x1p30f;
    const Pixels colors = straight(pixels);
    const Pixels light = limited(colors, 0.0f, brightest);
    const Pixels mapped = is_aces != 0.0f ? aces_curve(light) : light / (1.0f + light);
    // A negative channel holds a colour outside sRGB, so it keeps its ratio to the largest one.
    const Pixels largest = largest_color(light);
    const Pixels outside = limited(colors / largest, -1.0f, 0.0f) * largest_color(mapped);
    return premultiplied((colors < 0.0f) & (largest > 0.0f) ? outside : mapped, pixels);
}

CLKIT_INLINE Pixels clkit_levels(Pixels pixels, float black_r, float gain_r, float black_g, float gain_g,
                                 float black_b, float gain_b) {
    const Pixels above_black = pixels - ALPHAS(pixels) * EACH_PIXEL(black_r, black_g, black_b, 0.0f);
    return with_alphas(above_black * EACH_PIXEL(gain_r, gain_g, gain_b, 1.0f), pixels);
}
