// Between an image's pixels and packed rows of samples. SAMPLE is uchar, ushort or float. FLOAT_SAMPLES tells
// floats apart, and HALF_SAMPLES those in a ushort. Integers go through tables from the host, which are exact
// and faster than pow(). STRAIGHT, PREMULTIPLIED and OPAQUE are the values of AlphaMode.
//
// SEARCHES is for a curve so steep that a guess can be several codes off, and SYSTEM_GAMMA is for HLG.
#include <clkit/image.cl>

#include "launch/parts.cl"

/// Mirrors the host's struct of this name.
typedef struct {
    long first_pixel;  // Where the first packed pixel is in the image, and
    long column_step;  // how far its neighbours to the right
    long row_step;     // and below are from there.
    uint width;
    uint groups_per_row;
    uint channels;
    uint red;  // Positions within a packed pixel. Alpha is the last.
    uint green;
    uint blue;
    uint has_alpha;
    uint alpha_mode;
    uint has_inks;  // Black follows the other three.
    uint is_raw;
    uint has_curve;  // For floats, it is sRGB's.
    uint has_three_curves;
    uint max_code;
    uint search_step;
    uint has_matrix;
    float system_gamma;
    float matrix[9];  // Flat, because rusticl miscounts the size of an array of arrays.
    float background[3];
} Packing;

typedef struct {
    bool inside;
    size_t pixel;
    size_t sample;
} Location;

Location location_of_work_item(const Packing* packing) {
    const uint row = (uint)get_group_id(0) / packing->groups_per_row;
    const uint first_column = ((uint)get_group_id(0) - row * packing->groups_per_row) * get_local_size(0);
    const uint column = first_column + get_local_id(0);
    const Location location = {column < packing->width,
                               packing->first_pixel + column * packing->column_step + row * packing->row_step,
                               ((size_t)row * packing->width + column) * packing->channels};
    return location;
}

/// Clamped to [0, 1]; NaN gives 0.
float saturated(float value) {
    return value > 0.0f ? (value < 1.0f ? value : 1.0f) : 0.0f;
}

/// Premultiplied colours as they go into `packing`'s channels.
float3 gray_if_needed(float3 colour, const Packing* packing) {
    const bool stays = packing->red != packing->green || (colour.x == colour.y && colour.y == colour.z);
    return stays ? colour : (float3)(clkit_luminance(colour));
}

float3 divided_by_alpha(float3 colour, float alpha) {
    return alpha == 1.0f ? colour : alpha > 0.0f ? colour / alpha : (float3)(0.0f);
}

float3 over_background(float3 colour, float alpha, const Packing* packing) {
    const float3 background =
        (float3)(packing->background[0], packing->background[1], packing->background[2]);
    return packing->alpha_mode == OPAQUE ? colour + (1.0f - saturated(alpha)) * background : colour;
}

/// A row has the weight of red, the sum of its three weights, and the weight of blue. So gray stays exactly
/// gray.
float through_row(float3 colour, const float* row) {
    return row[1] * colour.y + (row[0] * (colour.x - colour.y) + row[2] * (colour.z - colour.y));
}

float3 through_matrix(float3 colour, const Packing* packing) {
    return (float3)(through_row(colour, packing->matrix), through_row(colour, packing->matrix + 3),
                    through_row(colour, packing->matrix + 6));
}

/// So that one channel that is not finite does not turn the others into NaN. NaN gives 0.
float bounded(float value) {
    const float bound = 0x1p100f;
    return value > -bound ? (value < bound ? value : bound) : value < 0.0f ? -bound : 0.0f;
}

float3 all_bounded(float3 colour) {
    return (float3)(bounded(colour.x), bounded(colour.y), bounded(colour.z));
}

/// Raises the luminance of a straight colour to the power of `gamma`.
float3 with_system_gamma(float3 colour, float gamma) {
#if SYSTEM_GAMMA
    const float luminance = clkit_luminance(colour);
    return luminance > 0.0f ? colour * pow(luminance, gamma - 1.0f) : (float3)(0.0f);
#else
    return colour;
#endif
}

/// From the light of the samples' own space to an image's.
float3 to_image_space(float3 colour, const Packing* packing) {
    return packing->has_matrix ? with_system_gamma(through_matrix(colour, packing), packing->system_gamma)
                               : colour;
}

float3 from_image_space(float3 colour, const Packing* packing) {
    if (!packing->has_matrix) {
        return colour;
    }
    colour = through_matrix(with_system_gamma(all_bounded(colour), 1.0f / packing->system_gamma), packing);
#if !FLOAT_SAMPLES
    // Two matrices leave a trace of the brightest channel in one that was 0, and a pure power would show it.
    const float brighter = colour.x > colour.y ? colour.x : colour.y;
    const float trace = 0x1p-22f * saturated(brighter > colour.z ? brighter : colour.z);
    colour = colour < trace ? (float3)(0.0f) : colour;
#endif
    return colour;
}

#if FLOAT_SAMPLES

#if HALF_SAMPLES
#define LARGEST_HALF 65504.0f

float load_sample(global const SAMPLE* samples, uint index) {
    return vload_half(index, (global const half*)samples);
}

/// A finite value stays finite.
void store_sample(float value, global SAMPLE* samples, uint index) {
    vstore_half_rte(isfinite(value) ? clamp(value, -LARGEST_HALF, LARGEST_HALF) : value, index,
                    (global half*)samples);
}
#else
float load_sample(global const SAMPLE* samples, uint index) {
    return samples[index];
}

void store_sample(float value, global SAMPLE* samples, uint index) {
    samples[index] = value;
}
#endif

kernel void unpack(global float4* pixels, global const SAMPLE* samples, Packing packing) {
    const Location location = location_of_work_item(&packing);
    if (!location.inside) {
        return;
    }
    samples += location.sample;
    float3 colour = (float3)(load_sample(samples, packing.red), load_sample(samples, packing.green),
                             load_sample(samples, packing.blue));
    const float alpha = packing.alpha_mode == OPAQUE ? 1.0f : load_sample(samples, packing.channels - 1);
    if (packing.has_matrix) {
        colour = to_image_space(all_bounded(colour), &packing);
    }
    if (packing.has_curve) {
        const float3 straight =
            packing.alpha_mode == PREMULTIPLIED ? divided_by_alpha(colour, alpha) : colour;
        colour = clkit_srgb_to_linear(straight) * alpha;
    } else if (packing.alpha_mode == STRAIGHT) {
        colour *= alpha;
    }
    pixels[location.pixel] = (float4)(colour, alpha);
}

kernel void pack(global const float4* pixels, global SAMPLE* samples, Packing packing) {
    const Location location = location_of_work_item(&packing);
    if (!location.inside) {
        return;
    }
    const float4 pixel = pixels[location.pixel];
    float3 colour = gray_if_needed(over_background(pixel.xyz, pixel.w, &packing), &packing);
    colour = from_image_space(colour, &packing);
    const float alpha = packing.alpha_mode == OPAQUE ? 1.0f : pixel.w;
    if (packing.has_curve) {
        colour = clkit_linear_to_srgb(divided_by_alpha(colour, alpha));
        colour *= packing.alpha_mode == PREMULTIPLIED ? alpha : 1.0f;
    } else if (packing.alpha_mode == STRAIGHT) {
        colour = divided_by_alpha(colour, alpha);
    }
    samples += location.sample;
    store_sample(colour.x, samples, packing.red);
    store_sample(colour.y, samples, packing.green);
    store_sample(colour.z, samples, packing.blue);
    if (packing.has_alpha) {
        store_sample(alpha, samples, packing.channels - 1);
    }
}

#else

/// `code * numerator / denominator`, rounded. Codes of 16 bits do not overflow.
uint3 rescaled(uint3 code, uint numerator, uint denominator) {
    return (code * numerator + denominator / 2) / denominator;
}

/// `fraction` and `light` give each code's value as alpha and as a colour.
kernel void unpack(global float4* pixels, global const SAMPLE* samples, Packing packing,
                   global const float* fraction, global const float* light) {
    const Location location = location_of_work_item(&packing);
    if (!location.inside) {
        return;
    }
    samples += location.sample;
    const uint max_code = packing.max_code;
    uint3 code = (uint3)(samples[packing.red], samples[packing.green], samples[packing.blue]);
    const uint alpha_code = packing.alpha_mode == OPAQUE ? max_code : samples[packing.channels - 1];
    const bool straight_first = packing.alpha_mode == PREMULTIPLIED && packing.has_curve;
    if (straight_first && alpha_code != max_code) {
        code = min(rescaled(code, max_code, max(alpha_code, 1u)), max_code);
    }
    if (packing.has_inks) {
        code = rescaled(max_code - code, max_code - samples[packing.blue + 1], max_code);
    }
    const uint stride = packing.has_three_curves * (max_code + 1);
    const float3 colour = (float3)(light[code.x], light[stride + code.y], light[2 * stride + code.z]);
    const float alpha = fraction[alpha_code];
    const float scale = packing.alpha_mode == STRAIGHT || straight_first ? alpha : 1.0f;
    pixels[location.pixel] = (float4)(to_image_space(colour, &packing) * scale, alpha);
}

uint linear_code(float value, uint max_code) {
    // Adding a half before truncating would round twice.
    const float scaled = saturated(value) * max_code;
    const uint below = (uint)scaled;
    return below + (scaled - below >= 0.5f ? 1 : 0);
}

/// The guess is the nearest code or a lower one, and `limit` says where each code ends.
uint curve_code(float light, uint channel, const Packing* packing, global const ushort* guess,
                global const float* limit) {
    const uint max_code = packing->max_code;
    guess += channel * packing->has_three_curves * (GUESSES_PER_CODE * max_code + 1);
    limit += channel * packing->has_three_curves * (max_code + 1);
    light = saturated(light);
    uint code = guess[(int)(sqrt(light) * (GUESSES_PER_CODE * max_code))];
#if SEARCHES
    for (uint step = packing->search_step; step > 1; step /= 2) {
        code += light >= limit[min(code + step - 1, max_code)] ? step : 0;
    }
#endif
    return code + (light >= limit[code] ? 1 : 0);
}

kernel void pack(global const float4* pixels, global SAMPLE* samples, Packing packing,
                 global const ushort* guess, global const float* limit) {
    const Location location = location_of_work_item(&packing);
    if (!location.inside) {
        return;
    }
    const uint max_code = packing.max_code;
    const float4 pixel = pixels[location.pixel];
    const float alpha = packing.alpha_mode == OPAQUE ? 1.0f : saturated(pixel.w);
    const uint alpha_code = linear_code(alpha, max_code);
    const bool straight_first = packing.alpha_mode == PREMULTIPLIED && packing.has_curve;
    // A filter's overshoot takes alpha above 1 and the colour with it, so the colour is divided by all of it.
    const bool overshoots = !packing.is_raw && pixel.w > 1.0f && pixel.w <= FLT_MAX;
    float3 colour = gray_if_needed(over_background(pixel.xyz, pixel.w, &packing), &packing);
    if (packing.alpha_mode == STRAIGHT || straight_first || overshoots) {
        colour = divided_by_alpha(colour, overshoots ? pixel.w : alpha);
    }
    colour = from_image_space(colour, &packing);
    uint3 code;
    if (packing.has_curve) {
        code = (uint3)(curve_code(colour.x, 0, &packing, guess, limit),
                       curve_code(colour.y, 1, &packing, guess, limit),
                       curve_code(colour.z, 2, &packing, guess, limit));
    } else {
        code = (uint3)(linear_code(colour.x, max_code), linear_code(colour.y, max_code),
                       linear_code(colour.z, max_code));
    }
    if (straight_first && alpha_code != max_code) {
        code = rescaled(code, alpha_code, max_code);
    }
    samples += location.sample;
    samples[packing.red] = code.x;
    samples[packing.green] = code.y;
    samples[packing.blue] = code.z;
    if (packing.has_alpha) {
        samples[packing.channels - 1] = alpha_code;
    }
}

#endif
