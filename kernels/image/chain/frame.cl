// Between a frame's samples and premultiplied linear light.
#pragma once

#include "image/color/steps.cl"
#include "samples.cl"

// The values of the host's AlphaMode.
#define STRAIGHT 0
#define PREMULTIPLIED 1
#define OPAQUE 2

#define LARGEST_HALF 65504.0f

// The codes of Y'CbCr. Limited range leaves room below black and above white.
#define NEUTRAL_CHROMA 128.0f
#define LIMITED_BLACK 16.0f
#define LIMITED_LUMA_SPAN 219.0f
#define LIMITED_CHROMA_SPAN 224.0f

/// What the samples mean. The host writes it into the program, so that all branches on it fold away.
typedef struct {
    int format;
    int is_aligned;
    int alpha_mode;
    int is_srgb;
    int is_full_range;
    float red_weight;  // Of luma.
    float blue_weight;
} Coding;

typedef struct {
    Rows rows;
    Coding coding;
} Frame;

CLKIT_INLINE Frame frame_of(global const uchar* buffer, Surface surface, Coding coding) {
    const Frame frame = {{(global uchar*)buffer + surface.offset, surface.pitch, surface.chroma_offset,
                          surface.size, coding.format, coding.is_aligned},
                         coding};
    return frame;
}

CLKIT_INLINE bool has_floats(Coding coding) {
    return coding.format == GRAY32F || coding.format == RGBA16F || coding.format == RGBA32F;
}

CLKIT_INLINE bool has_one_channel(Coding coding) {
    return coding.format == GRAY8 || coding.format == GRAY16 || coding.format == GRAY32F;
}

CLKIT_INLINE float white_code(Coding coding) {
    return has_floats(coding) ? 1.0f : coding.format == GRAY16 ? USHRT_MAX : UCHAR_MAX;
}

CLKIT_INLINE bool is_multiplied_after_curve(Coding coding) {
    return coding.alpha_mode == PREMULTIPLIED && coding.is_srgb;
}

/// Which sample holds a colour.
CLKIT_INLINE int sample_of_color(int c, Coding coding) {
    return has_one_channel(coding) ? 0 : coding.format == BGRA8 ? COLORS - 1 - c : c;
}

/// The black of luma, and the spans of luma and chroma.
CLKIT_INLINE float3 video_range(Coding coding) {
    return coding.is_full_range ? (float3)(0.0f, UCHAR_MAX, UCHAR_MAX)
                                : (float3)(LIMITED_BLACK, LIMITED_LUMA_SPAN, LIMITED_CHROMA_SPAN);
}

// Reading

CLKIT_INLINE Lanes value_of(LaneInts sample, Coding coding) {
    return has_floats(coding) ? AS_LANES(sample) : CONVERT_LANES(sample) * (1.0f / white_code(coding));
}

CLKIT_INLINE Planes values_of_video(Samples samples, Coding coding) {
    const float3 range = video_range(coding);
    const float green_weight = 1.0f - coding.red_weight - coding.blue_weight;
    const float red_gain = 2.0f * (1.0f - coding.red_weight) / range.z;
    const float blue_gain = 2.0f * (1.0f - coding.blue_weight) / range.z;
    const Lanes luma = CONVERT_LANES(samples.sample[0]);
    const Lanes cb = CONVERT_LANES(samples.sample[1]) - NEUTRAL_CHROMA;
    const Lanes cr = CONVERT_LANES(samples.sample[2]) - NEUTRAL_CHROMA;
    // Neighbours share these three.
    const float black = range.x / range.y;
    const Lanes offsets[] = {cr * red_gain - black,
                             cr * (-red_gain * coding.red_weight / green_weight) +
                                 (cb * (-blue_gain * coding.blue_weight / green_weight) - black),
                             cb * blue_gain - black};
    Planes values;
    FOR_COLORS(c) {
        values.color[c] = saturated(luma * (1.0f / range.y) + offsets[c]);
    }
    values.alpha = 1.0f;
    return values;
}

CLKIT_INLINE Planes values_of(Samples samples, Coding coding) {
    if (coding.format == NV12) {
        return values_of_video(samples, coding);
    }
    Planes values;
    FOR_COLORS(c) {
        values.color[c] = value_of(samples.sample[sample_of_color(c, coding)], coding);
    }
    values.alpha = coding.alpha_mode == OPAQUE ? 1.0f : value_of(samples.sample[COLORS], coding);
    return values;
}

CLKIT_INLINE Planes decoded(Samples samples, Coding coding) {
    Planes pixels = values_of(samples, coding);
    const bool is_straight_first = is_multiplied_after_curve(coding);
    if (is_straight_first) {
        pixels = straight(pixels);
    }
    FOR_COLORS(c) {
        if (coding.is_srgb) {
            const bool is_bounded = !has_floats(coding);
            const Lanes value =
                is_straight_first && is_bounded ? saturated(pixels.color[c]) : pixels.color[c];
            // The curve's own products can scale a code.
            const bool takes_code = is_bounded && !is_straight_first && coding.format != NV12;
            pixels.color[c] =
                srgb_to_light(takes_code ? CONVERT_LANES(samples.sample[sample_of_color(c, coding)]) : value,
                              takes_code ? white_code(coding) : 1.0f, is_bounded);
        }
        if (coding.alpha_mode == STRAIGHT || is_straight_first) {
            pixels.color[c] *= pixels.alpha;
        }
    }
    return pixels;
}

CLKIT_INLINE Planes read_pixels(Frame frame, Place place) {
    return decoded(fetch(frame.rows, place), frame.coding);
}

CLKIT_INLINE Lanes sums_of_pairs(Lanes left, Lanes right) {
#if LANES == 1
    return left + right;
#else
    return EVENS(left, right) + ODDS(left, right);
#endif
}

/// `place` is in an image of half the frame's size, whose pixels are each the mean of four.
CLKIT_INLINE Planes read_halved(Frame frame, Place place) {
    Planes sums[2];
#pragma unroll
    for (int column = 0; column < 2; ++column) {
        const Planes upper = read_pixels(frame, doubled(place, column, 0));
        const Planes lower = read_pixels(frame, doubled(place, column, 1));
        sums[column] = make_planes(upper.color[0] + lower.color[0], upper.color[1] + lower.color[1],
                                   upper.color[2] + lower.color[2], upper.alpha + lower.alpha);
    }
    Planes mean;
    FOR_COLORS(c) {
        mean.color[c] = 0.25f * sums_of_pairs(sums[0].color[c], sums[1].color[c]);
    }
    mean.alpha = 0.25f * sums_of_pairs(sums[0].alpha, sums[1].alpha);
    return mean;
}

// Writing

CLKIT_INLINE LaneInts rounded_code(Lanes code) {
    return AS_LANE_INTS(code + ROUNDER) - as_int(ROUNDER);
}

CLKIT_INLINE LaneInts sample_of(Lanes value, Coding coding) {
    if (coding.format == RGBA16F) {
        // A finite value stays finite.
        value = fabs(value) <= FLT_MAX ? limited(value, -LARGEST_HALF, LARGEST_HALF) : value;
    }
    return has_floats(coding) ? AS_LANE_INTS(value) : rounded_code(value);
}

/// The light that is stored, which the functions below take. Without alpha, that is the pixel over black.
CLKIT_INLINE Planes stored_light(Planes pixels, Coding coding) {
    const bool is_straight = coding.alpha_mode == STRAIGHT || is_multiplied_after_curve(coding);
    if (has_one_channel(coding)) {
        pixels = clkit_grayscale(pixels);
    }
    if (has_floats(coding)) {
        return is_straight ? straight(pixels) : pixels;
    }
    // A filter's overshoot takes alpha above 1 and the colour with it, so the colour is divided by all of it.
    const Lanes scale = is_straight ? (pixels.alpha >= FLT_MIN ? reciprocal(pixels.alpha) : (Lanes)(0.0f))
                                    : (pixels.alpha > 1.0f ? reciprocal(pixels.alpha) : (Lanes)(1.0f));
    FOR_COLORS(c) {
        pixels.color[c] = saturated(pixels.color[c] * scale);
    }
    pixels.alpha = saturated(pixels.alpha);
    return pixels;
}

/// Red, green, blue and alpha, from 0 to the code of white.
CLKIT_INLINE Planes codes_of(Planes pixels, Coding coding) {
    const float white = white_code(coding);
    FOR_COLORS(c) {
        pixels.color[c] = coding.is_srgb ? light_to_srgb(pixels.color[c], white) : pixels.color[c] * white;
        if (is_multiplied_after_curve(coding)) {
            pixels.color[c] *= pixels.alpha;
        }
    }
    pixels.alpha = coding.alpha_mode == OPAQUE ? white : pixels.alpha * white;
    return pixels;
}

/// Stores those of the LANES pixels from `at` on that lie inside the frame, of which there is at least one.
CLKIT_INLINE void write_pixels(Planes pixels, Frame frame, int2 at) {
    const Planes codes = codes_of(pixels, frame.coding);
    Samples samples = {{(LaneInts)(0)}};
    FOR_COLORS(c) {
        samples.sample[sample_of_color(c, frame.coding)] = sample_of(codes.color[c], frame.coding);
    }
    samples.sample[COLORS] = sample_of(codes.alpha, frame.coding);
    deposit(samples, frame.rows, at);
}

/// On the scale of `codes`.
CLKIT_INLINE Lanes luma_of(Planes codes, Coding coding) {
    return codes.color[1] + coding.red_weight * (codes.color[0] - codes.color[1]) +
           coding.blue_weight * (codes.color[2] - codes.color[1]);
}

CLKIT_INLINE void write_luma(Planes codes, Frame frame, int2 at) {
    const float3 range = video_range(frame.coding);
    const Samples samples = {{rounded_code(luma_of(codes, frame.coding) * (range.y / UCHAR_MAX) + range.x)}};
    deposit(samples, frame.rows, at);
}

/// Each lane has the mean codes of its 2x2 block. Even columns store its Cb, and odd ones its Cr.
CLKIT_INLINE void write_chroma(Planes codes, Frame frame, int2 at) {
    const Coding coding = frame.coding;
    const Lanes luma = luma_of(codes, coding);
    const float scale = 0.5f * video_range(coding).z / UCHAR_MAX;
    const Lanes chroma = ((at.x + LANE_NUMBERS) & 1) == 0
                             ? (codes.color[2] - luma) * (scale / (1.0f - coding.blue_weight))
                             : (codes.color[0] - luma) * (scale / (1.0f - coding.red_weight));
    const Samples samples = {{rounded_code(limited(chroma + NEUTRAL_CHROMA, 0.0f, UCHAR_MAX))}};
    frame.rows.bytes += frame.rows.chroma_offset;
    deposit(samples, frame.rows, (int2)(at.x, at.y / 2));
}
