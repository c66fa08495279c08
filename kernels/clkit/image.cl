// The library's own conventions for pixels, for users' kernels and expressions: sRGB, alpha and borders.
#pragma once

#include <clkit/detail/common.cl>

// The values of the host's clkit::Border.
#define CLKIT_BORDER_CLAMP 0
#define CLKIT_BORDER_MIRROR 1
#define CLKIT_BORDER_WRAP 2
#define CLKIT_BORDER_ZERO 3

/// The index in [0, length) that stands for `index`. It is safe to read even where clkit_is_blank().
CLKIT_INLINE int clkit_border_index(int _index, int _length, int _border) {
    if (_border == CLKIT_BORDER_CLAMP || _border == CLKIT_BORDER_ZERO) {
        return min(max(_index, 0), _length - 1);
    }
    if ((uint)_index < (uint)_length) {
        return _index;
    }
    const int _period = _border == CLKIT_BORDER_WRAP ? _length : 2 * _length;
    const int _remainder = _index % _period;
    const int _phase = _remainder < 0 ? _remainder + _period : _remainder;
    return _phase < _length ? _phase : 2 * _length - 1 - _phase;
}

/// Whether the border puts transparent black at `index`.
CLKIT_INLINE bool clkit_is_blank(int _index, int _length, int _border) {
    return _border == CLKIT_BORDER_ZERO && (uint)_index >= (uint)_length;
}

/// The pixel at any (x, y), inside or beyond an image that is not empty.
CLKIT_INLINE float4 clkit_pixel_at(__global const float4* _image, int _x, int _y, int _width, int _height,
                                   int _border) {
    __global const float4* const _row = _image + (size_t)clkit_border_index(_y, _height, _border) * _width;
    const float4 _pixel = _row[clkit_border_index(_x, _width, _border)];
    return clkit_is_blank(_x, _width, _border) || clkit_is_blank(_y, _height, _border) ? 0.0f : _pixel;
}

/// From straight colour and alpha to an image's pixel. An alpha of 0 hides any colour.
CLKIT_INLINE float4 clkit_premultiply(float4 _rgba) {
    return (float4)(_rgba.s3 > 0.0f ? _rgba.s012 * _rgba.s3 : (float3)(0.0f), _rgba.s3);
}

/// From an image's pixel to straight colour and alpha. It is black where nothing is visible.
CLKIT_INLINE float4 clkit_unpremultiply(float4 _pixel) {
    return (float4)(_pixel.s3 > 0.0f ? _pixel.s012 / _pixel.s3 : (float3)(0.0f), _pixel.s3);
}

/// Porter and Duff's "over", on premultiplied pixels.
CLKIT_INLINE float4 clkit_over(float4 _front, float4 _back) {
    return _front + (1.0f - _front.s3) * _back;
}

// Rec. 709's weights.
#define CLKIT_DETAIL_LUMINANCE(R, G, B) (0.2126f * (R) + 0.7152f * (G) + 0.0722f * (B))

CLKIT_INLINE float clkit_luminance(float3 _rgb) {
    return CLKIT_DETAIL_LUMINANCE(_rgb.s0, _rgb.s1, _rgb.s2);
}

// sRGB's curve is a line up to its knee, and a shifted power beyond that.
#define CLKIT_DETAIL_SRGB_KNEE 0.04045f
#define CLKIT_DETAIL_SRGB_LIGHT_AT_KNEE 0.0031308f
#define CLKIT_DETAIL_SRGB_SLOPE 12.92f
#define CLKIT_DETAIL_SRGB_OFFSET 0.055f
#define CLKIT_DETAIL_SRGB_GAMMA 2.4f

#define CLKIT_DETAIL_DEFINE_SRGB(T)                                                              \
    CLKIT_INLINE __attribute__((__overloadable__)) T clkit_srgb_to_linear(T _value) {            \
        const T _base = (_value + CLKIT_DETAIL_SRGB_OFFSET) / (1.0f + CLKIT_DETAIL_SRGB_OFFSET); \
        return _value <= CLKIT_DETAIL_SRGB_KNEE ? _value / CLKIT_DETAIL_SRGB_SLOPE               \
                                                : pow(_base, (T)(CLKIT_DETAIL_SRGB_GAMMA));      \
    }                                                                                            \
    CLKIT_INLINE __attribute__((__overloadable__)) T clkit_linear_to_srgb(T _light) {            \
        const T _power = pow(_light, (T)(1.0f / CLKIT_DETAIL_SRGB_GAMMA));                       \
        return _light <= CLKIT_DETAIL_SRGB_LIGHT_AT_KNEE                                         \
                   ? _light * CLKIT_DETAIL_SRGB_SLOPE                                            \
                   : (1.0f + CLKIT_DETAIL_SRGB_OFFSET) * _power - CLKIT_DETAIL_SRGB_OFFSET;      \
    }

// Both take straight colour as a float or a float3, and go on beyond [0, 1].
CLKIT_DETAIL_DEFINE_SRGB(float)
CLKIT_DETAIL_DEFINE_SRGB(float3)
