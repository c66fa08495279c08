// The built-in colour steps of a PixelChain. Each takes and gives premultiplied pixels. Those that are linear
// need no straight colour.
#pragma once

#include "curves.cl"

/// Gray keeps its exact value.
CLKIT_INLINE Lanes luminance(Planes pixels) {
    const Lanes red = pixels.color[0];
    const Lanes green = pixels.color[1];
    const Lanes blue = pixels.color[2];
    return IS_GRAY                              ? green
           : ((red == green) & (green == blue)) ? green
                                                : CLKIT_DETAIL_LUMINANCE(red, green, blue);
}

CLKIT_INLINE Planes clkit_grayscale(Planes pixels) {
    const Lanes gray = luminance(pixels);
    return make_planes(gray, gray, gray, pixels.alpha);
}

CLKIT_INLINE Planes clkit_invert(Planes pixels) {
    FOR_COLORS(c) {
        pixels.color[c] = pixels.alpha - pixels.color[c];
    }
    return pixels;
}

CLKIT_INLINE Planes clkit_exposure(Planes pixels, float gain) {
    FOR_COLORS(c) {
        pixels.color[c] *= gain;
    }
    return pixels;
}

CLKIT_INLINE Planes clkit_contrast(Planes pixels, float factor, float pivot_stops) {
    // One division is enough here, since the power rounds more than a second product does.
    const Lanes scale = reciprocal(pixels.alpha > FLT_MIN ? pixels.alpha : (Lanes)(FLT_MIN));
    FOR_COLORS(c) {
        const Lanes color = pixels.color[c] * scale;
        pixels.color[c] = color < FLT_MIN ? color : raised(color, factor, pivot_stops);
    }
    return premultiplied(pixels);
}

CLKIT_INLINE Planes clkit_saturation(Planes pixels, float factor) {
    const Lanes gray = (1.0f - factor) * luminance(pixels);
    FOR_COLORS(c) {
        pixels.color[c] = factor * pixels.color[c] + gray;
    }
    return pixels;
}

CLKIT_INLINE Lanes through_row(Planes colors, float red, float green, float blue, float alpha, float offset) {
    return offset + red * colors.color[0] + green * colors.color[1] + blue * colors.color[2] +
           alpha * colors.alpha;
}

/// The matrix comes row by row.
CLKIT_INLINE Planes clkit_color_matrix(Planes pixels, float rr, float rg, float rb, float ra, float r1,
                                       float gr, float gg, float gb, float ga, float g1, float br, float bg,
                                       float bb, float ba, float b1, float ar, float ag, float ab, float aa,
                                       float a1) {
    const Planes colors = straight(pixels);
    const Lanes alpha = IS_OPAQUE ? 1.0f : saturated(through_row(colors, ar, ag, ab, aa, a1));
    return premultiplied(make_planes(through_row(colors, rr, rg, rb, ra, r1),
                                     through_row(colors, gr, gg, gb, ga, g1),
                                     through_row(colors, br, bg, bb, ba, b1), alpha));
}

CLKIT_INLINE Planes clkit_threshold(Planes pixels, float level) {
    const Lanes gray = luminance(straight(pixels)) > level ? (Lanes)(1.0f) : (Lanes)(0.0f);
    return premultiplied(make_planes(gray, gray, gray, pixels.alpha));
}

/// The rational fit by Krzysztof Narkowicz.
CLKIT_INLINE Lanes aces_curve(Lanes light) {
    return saturated(light * (2.51f * light + 0.03f) / (light * (2.43f * light + 0.59f) + 0.14f));
}

CLKIT_INLINE Lanes largest_color(Planes colors) {
    const Lanes larger = colors.color[0] > colors.color[1] ? colors.color[0] : colors.color[1];
    return larger > colors.color[2] ? larger : colors.color[2];
}

CLKIT_INLINE Planes clkit_tone_map(Planes pixels, float is_aces) {
    // Both curves are flat long before this, and infinity would give NaN.
    const float brightest = 0x1p30f;
    Planes colors = straight(pixels);
    Planes light = colors;
    Planes mapped = colors;
    FOR_COLORS(c) {
        light.color[c] = limited(colors.color[c], 0.0f, brightest);
        mapped.color[c] =
            is_aces != 0.0f ? aces_curve(light.color[c]) : light.color[c] / (1.0f + light.color[c]);
    }
    // A negative channel holds a colour outside sRGB, so it keeps its ratio to the largest one.
    const Lanes largest = largest_color(light);
    const Lanes scale = 1.0f / largest;
    FOR_COLORS(c) {
        const Lanes outside = limited(colors.color[c] * scale, -1.0f, 0.0f) * largest_color(mapped);
        colors.color[c] = ((colors.color[c] < 0.0f) & (largest > 0.0f)) ? outside : mapped.color[c];
    }
    return premultiplied(colors);
}

CLKIT_INLINE Planes clkit_levels(Planes pixels, float black_r, float gain_r, float black_g, float gain_g,
                                 float black_b, float gain_b) {
    return make_planes((pixels.color[0] - pixels.alpha * black_r) * gain_r,
                       (pixels.color[1] - pixels.alpha * black_g) * gain_g,
                       (pixels.color[2] - pixels.alpha * black_b) * gain_b, pixels.alpha);
}

/// `front` counts where `is_covered`.
CLKIT_INLINE Planes composited(Planes front, LaneInts is_covered, float opacity, Planes back) {
    const Lanes rest = 1.0f - opacity * front.alpha;
    FOR_COLORS(c) {
        back.color[c] = is_covered ? opacity * front.color[c] + rest * back.color[c] : back.color[c];
    }
    back.alpha = IS_OPAQUE ? 1.0f : is_covered ? opacity * front.alpha + rest * back.alpha : back.alpha;
    return back;
}
