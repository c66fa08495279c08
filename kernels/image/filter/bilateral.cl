// The bilateral filter. A work-item makes RUN rows, so that one load serves many taps: of one pixel on a GPU,
// and of 16 on a CPU, with a vector for each channel.
#include "image/common/part.cl"
#define LANES COLUMNS
#include "image/common/planes.cl"

CLKIT_INLINE Planes planes_at(global const float4* image, int x, int y, int2 size) {
    PixelArray pixels;
#if LANES == 1
    pixels.pixel[0] = pixel_at(image, x, y, size);
#else
#pragma unroll
    for (int n = 0; n < LANES / QUAD; ++n) {
        pixels.quad[n] = quad_at(image, x + n * QUAD, y, size);
    }
#endif
    return deinterleaved(pixels);
}

CLKIT_INLINE void store_planes(Planes planes, global float4* output, int count) {
    const PixelArray pixels = interleaved(planes);
    for (int n = 0; n < LANES && n < count; ++n) {
        output[n] = pixels.pixel[n];
    }
}

#if LANES == 1
// OpenCL promises nothing about the accuracy or range of native_exp2, but PTX does.
#if CLKIT_PTX_CAPABILITY
#define power_of_two native_exp2
#else
#define power_of_two exp2
#endif
#else
/// For exponents up to 0, to about 3e-6, at a fraction of what CPU drivers' exp2 costs. Tiny results become
/// 0, since subnormal products are slow.
CLKIT_INLINE Lanes power_of_two(Lanes exponent) {
    const float least_exponent = -80.0f;
    const int mantissa_bits = 23;
    const Lanes rounded = exponent + ROUNDER;
    const Lanes x = (exponent - (rounded - ROUNDER)) * M_LN2_F;
    const Lanes series =
        1.0f + x * (1.0f + x * (1.0f / 2 + x * (1.0f / 6 + x * (1.0f / 24 + x * (1.0f / 120)))));
    return exponent > least_exponent ? as_float16(as_uint16(series) + (as_uint16(rounded) << mantissa_bits))
                                     : 0.0f;
}
#endif

typedef struct {
    Planes centre;
    Planes sum;
    Lanes weight;
} Mean;

CLKIT_INLINE void add_neighbour(Mean* mean, Planes pixel, float space_exponent, float color_falloff) {
    Lanes difference = fabs(pixel.alpha - mean->centre.alpha);
    FOR_COLORS(c) {
        difference += fabs(pixel.color[c] - mean->centre.color[c]);
    }
    const Lanes weight = power_of_two(difference * difference * color_falloff + space_exponent);
    FOR_COLORS(c) {
        mean->sum.color[c] += weight * pixel.color[c];
    }
    mean->sum.alpha += weight * pixel.alpha;
    mean->weight += weight;
}

/// Adds the neighbours in column `x` from `reach` rows above each pixel to `reach` rows below it.
CLKIT_INLINE void add_column(global const float4* source, int2 size, int x, int top, int offset_x, int reach,
                             float2 falloff, Mean* means) {
    Planes window[RUN];
#pragma unroll
    for (int n = 1; n < RUN; ++n) {
        window[n] = planes_at(source, x, top - reach + n - 1, size);
    }
    for (int offset_y = -reach; offset_y <= reach; ++offset_y) {
        const Planes next = planes_at(source, x, top + offset_y + RUN - 1, size);
        const float space_exponent = (offset_x * offset_x + offset_y * offset_y) * falloff.x;
#pragma unroll
        for (int n = 0; n < RUN; ++n) {
            window[n] = n + 1 < RUN ? window[n + 1] : next;
            add_neighbour(&means[n], window[n], space_exponent, falloff.y);
        }
    }
}

/// A weight is 2 to the power of `falloff.x` times the squared distance plus `falloff.y` times the squared
/// difference.
kernel void bilateral(global const float4* restrict source, global float4* restrict destination, int2 size,
                      int radius, float2 falloff) {
    const int x = get_global_id(0) * COLUMNS;
    const int top = get_global_id(1) * RUN;
    if (x >= size.x || top >= size.y) {
        return;
    }
    Mean means[RUN];
#pragma unroll
    for (int n = 0; n < RUN; ++n) {
        const Mean empty = {.centre = planes_at(source, x, top + n, size)};
        means[n] = empty;
    }
    for (int offset = -radius; offset <= radius; ++offset) {
        // The half keeps an inexact root of a square from falling short.
        const int reach = sqrt(radius * radius - offset * offset + 0.5f);
        add_column(source, size, x + offset, top, offset, reach, falloff, means);
    }
#pragma unroll
    for (int n = 0; n < RUN; ++n) {
        if (top + n < size.y) {
            const Planes sum = means[n].sum;
            const Lanes weight = means[n].weight;
            const Planes mean = make_planes(sum.color[0] / weight, sum.color[1] / weight,
                                            sum.color[2] / weight, sum.alpha / weight);
            store_planes(mean, destination + (size_t)(top + n) * size.x + x, size.x - x);
        }
    }
}
