// One pass that applies a PixelChain. The host appends clkit_steps(), which reads PARAMETER_COUNT floats.
#include "run.cl"
#include "steps.cl"

// Parameters travel with the launch where they fit, which saves a buffer.
#if PARAMETERS_BY_VALUE
typedef struct {
    float values[PARAMETER_COUNT];
} ClkitParameters;
#define CLKIT_PARAMETERS const ClkitParameters parameters
#define CLKIT_PARAMETER(index) parameters.values[index]
#else
#define CLKIT_PARAMETERS global const float* restrict parameters
#define CLKIT_PARAMETER(index) parameters[index]
#endif

// Straight colour and alpha, for each type that a user's expression may have. Any other shows this name in
// the log.
CLKIT_INLINE __attribute__((overloadable)) float4 clkit_from_float_float3_or_float4(float alpha, float gray) {
    return (float4)(gray, gray, gray, alpha);
}

CLKIT_INLINE __attribute__((overloadable)) float4 clkit_from_float_float3_or_float4(float alpha,
                                                                                    float3 color) {
    return (float4)(color, alpha);
}

CLKIT_INLINE __attribute__((overloadable)) float4 clkit_from_float_float3_or_float4(float alpha,
                                                                                    float4 color) {
    return color;
}

/// A user's expression sees one pixel at a time. `expression` may use `rgba`, and `coordinates`: x, y, width
/// and height.
#define CLKIT_EVALUATE(expression)                                                             \
    {                                                                                          \
        PixelArray colors = {straight(pixels)};                                                \
        _Pragma("unroll") for (int n = 0; n < PIXELS; ++n) {                                   \
            const float4 rgba = colors.pixel[n];                                               \
            const int4 coordinates = (int4)((index + n) % size.x, (index + n) / size.x, size); \
            colors.pixel[n] = expression;                                                      \
        }                                                                                      \
        pixels = premultiplied(colors.all, colors.all);                                        \
    }

CLKIT_INLINE Pixels clkit_steps(Pixels pixels, size_t index, int2 size, CLKIT_PARAMETERS);

/// `destination` may be `source`.
kernel void apply_chain(global const float4* source, global float4* destination, int2 size,
                        CLKIT_PARAMETERS) {
    const size_t count = (size_t)size.x * size.y;
    FOR_RUN(index, count) {
        const Pixels pixels = load_pixels(source + index, count - index);
        store_pixels(clkit_steps(pixels, index, size, parameters), destination + index, count - index);
    }
}
