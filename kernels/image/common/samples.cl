// Between an image's pixels and packed rows of samples. SAMPLE is uchar, ushort or float, and FLOAT_SAMPLES
// tells the last apart. Integers go through tables from the host, which are exact and faster than pow().
// STRAIGHT, PREMULTIPLIED and OPAQUE are the values of AlphaMode.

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
    uint srgb;
    uint max_code;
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

/// Premultiplied colours as they go into `packing`'s channels.
float3 gray_if_needed(float3 colour, const Packing* packing) {
    const float3 luminance_weights = (float3)(0.2126f, 0.7152f, 0.0722f);
    const bool stays = packing->red != packing->green || (colour.x == colour.y && colour.y == colour.z);
    return stays ? colour : (float3)(dot(colour, luminance_weights));
}

float3 divided_by_alpha(float3 colour, float alpha) {
    return alpha == 1.0f ? colour : alpha > 0.0f ? colour / alpha : (float3)(0.0f);
}

#if FLOAT_SAMPLES

float3 srgb_to_linear(float3 value) {
    return value <= 0.04045f ? value / 12.92f : pow((value + 0.055f) / 1.055f, (float3)(2.4f));
}

float3 linear_to_srgb(float3 light) {
    return light <= 0.0031308f ? light * 12.92f : 1.055f * pow(light, (float3)(1.0f / 2.4f)) - 0.055f;
}

kernel void unpack(global const float* samples, global float4* pixels, Packing packing) {
    const Location location = location_of_work_item(&packing);
    if (!location.inside) {
        return;
    }
    samples += location.sample;
    float3 colour = (float3)(samples[packing.red], samples[packing.green], samples[packing.blue]);
    const float alpha = packing.alpha_mode == OPAQUE ? 1.0f : samples[packing.channels - 1];
    if (packing.srgb) {
        const float3 straight =
            packing.alpha_mode == PREMULTIPLIED ? divided_by_alpha(colour, alpha) : colour;
        colour = srgb_to_linear(straight) * alpha;
    } else if (packing.alpha_mode == STRAIGHT) {
        colour *= alpha;
    }
    pixels[location.pixel] = (float4)(colour, alpha);
}

kernel void pack(global const float4* pixels, global float* samples, Packing packing) {
    const Location location = location_of_work_item(&packing);
    if (!location.inside) {
        return;
    }
    const float4 pixel = pixels[location.pixel];
    float3 colour = gray_if_needed(pixel.xyz, &packing);
    const float alpha = packing.alpha_mode == OPAQUE ? 1.0f : pixel.w;
    if (packing.srgb) {
        colour = linear_to_srgb(divided_by_alpha(colour, alpha));
        colour *= packing.alpha_mode == PREMULTIPLIED ? alpha : 1.0f;
    } else if (packing.alpha_mode == STRAIGHT) {
        colour = divided_by_alpha(colour, alpha);
    }
    samples += location.sample;
    samples[packing.red] = colour.x;
    samples[packing.green] = colour.y;
    samples[packing.blue] = colour.z;
    if (packing.has_alpha) {
        samples[packing.channels - 1] = alpha;
    }
}

#else

/// `code * numerator / denominator`, rounded. Codes of 16 bits do not overflow.
uint3 rescaled(uint3 code, uint numerator, uint denominator) {
    return (code * numerator + denominator / 2) / denominator;
}

/// `fraction` and `light` give each code's value as alpha and as a colour.
kernel void unpack(global const SAMPLE* samples, global float4* pixels, Packing packing,
                   global const float* fraction, global const float* light) {
    const Location location = location_of_work_item(&packing);
    if (!location.inside) {
        return;
    }
    samples += location.sample;
    uint3 code = (uint3)(samples[packing.red], samples[packing.green], samples[packing.blue]);
    const uint alpha_code = packing.alpha_mode == OPAQUE ? packing.max_code : samples[packing.channels - 1];
    const bool straight_first = packing.alpha_mode == PREMULTIPLIED && packing.srgb;
    if (straight_first && alpha_code != packing.max_code) {
        code = min(rescaled(code, packing.max_code, max(alpha_code, 1u)), packing.max_code);
    }
    const float alpha = fraction[alpha_code];
    const float scale = packing.alpha_mode == STRAIGHT || straight_first ? alpha : 1.0f;
    pixels[location.pixel] =
        (float4)(light[code.x] * scale, light[code.y] * scale, light[code.z] * scale, alpha);
}

/// Clamped to [0, 1]; NaN gives 0.
float saturated(float value) {
    return value > 0.0f ? (value < 1.0f ? value : 1.0f) : 0.0f;
}

uint linear_code(float value, uint max_code) {
    // Adding a half before truncating would round twice.
    const float scaled = saturated(value) * max_code;
    const uint below = (uint)scaled;
    return below + (scaled - below >= 0.5f ? 1 : 0);
}

/// The guess is the nearest code or the one below, and `limit` says where each code ends.
uint srgb_code(float light, uint max_code, global const ushort* guess, global const float* limit) {
    light = saturated(light);
    const uint code = guess[(int)(sqrt(light) * (GUESSES_PER_CODE * max_code))];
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
    const bool straight_first = packing.alpha_mode == PREMULTIPLIED && packing.srgb;
    float3 colour = gray_if_needed(pixel.xyz, &packing);
    if (packing.alpha_mode == STRAIGHT || straight_first) {
        // Interpolation can push alpha past 1, and the colours with it.
        colour = divided_by_alpha(colour, pixel.w);
    } else if (packing.alpha_mode == PREMULTIPLIED && pixel.w > 1.0f) {
        colour /= pixel.w;
    }
    uint3 code;
    if (packing.srgb) {
        code =
            (uint3)(srgb_code(colour.x, max_code, guess, limit), srgb_code(colour.y, max_code, guess, limit),
                    srgb_code(colour.z, max_code, guess, limit));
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
